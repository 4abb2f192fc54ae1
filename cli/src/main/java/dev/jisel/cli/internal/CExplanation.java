package dev.jisel.cli.internal;

import dev.jisel.calllowering.ArgValue;
import dev.jisel.calllowering.CallPlan.Assignment;
import dev.jisel.calllowering.Location;
import dev.jisel.calllowering.abi.CAbi;
import dev.jisel.calllowering.abi.CLayout;
import dev.jisel.calllowering.abi.CType;
import dev.jisel.calllowering.abi.Passing;
import dev.jisel.calllowering.abi.Signature;
import dev.jisel.calllowering.abi.SignaturePlan;
import dev.jisel.ir.InputError;
import dev.jisel.mir.LLT;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** For {@code jisel abi explain}: the class and the place of each field of a C signature. */
final class CExplanation {
    private static final int LARGEST_VALUE = 1 << 12;

    /** Some bytes of a value, and where they travel. */
    private record Stretch(long start, long end, String kind, Location place) {}

    private final CLayout layout;
    private final StringBuilder text = new StringBuilder();

    private CExplanation(CLayout layout) {
        this.layout = layout;
    }

    /** Refuses what is too large to list, and classifies the rest. */
    static Signature<Passing> classify(Signature<CType> signature, CAbi abi) {
        if (signature.values().stream().anyMatch(type -> count(type) > LARGEST_VALUE)) {
            throw new InputError("a value of more than " + LARGEST_VALUE + " fields is too large to explain");
        }
        if (signature.values().stream()
                .anyMatch(type -> type.hasMember(member -> member.isBitField()
                        && member.width()
                                > abi.layout().dataLayout().bits(abi.layout().typeOf((CType.Scalar) member.type()))))) {
            throw new InputError("a bit-field is wider than its type");
        }
        return abi.classify(signature);
    }

    private static double count(CType type) {
        return type instanceof CType.Array array
                ? Math.max(1, array.length()) * count(array.element())
                : type instanceof CType.Composite whole
                        ? 1
                                + whole.members().stream()
                                        .mapToDouble(member -> count(member.type()))
                                        .sum()
                        : 1;
    }

    static String of(Signature<CType> signature, Signature<Passing> passing, SignaturePlan plan, CLayout layout) {
        CExplanation explanation = new CExplanation(layout);
        Iterator<Assignment> arguments = plan.arguments().assignments().iterator();
        for (int i = 0; i < signature.values().size(); i++) {
            CType type = signature.values().get(i);
            Passing way = passing.values().get(i);
            explanation.text.append((i == 0 ? "C result" : "C argument " + i) + ": " + type + "\n");
            if (way.byReference() || way.isSret() || (i == 0 && plan.demoted())) {
                explanation.text.append("  in memory, with its address in "
                        + arguments.next().locations().stream()
                                .map(Location::toString)
                                .collect(Collectors.joining(", "))
                        + "\n");
            } else {
                explanation.fields(
                        "",
                        CType.Member.of(type),
                        0,
                        explanation.stretches(
                                way, i == 0 ? plan.results().assignments().iterator() : arguments));
            }
        }
        return explanation.text.toString();
    }

    private List<Stretch> stretches(Passing way, Iterator<Assignment> assignments) {
        List<Stretch> stretches = new ArrayList<>();
        for (Passing.Piece piece : way.pieces()) {
            List<ArgValue> values = new ArrayList<>();
            ArgValue.split(piece.param().type(), piece.param().attributes(), false, layout.dataLayout(), values);
            for (ArgValue value : values) {
                Assignment assignment = assignments.next();
                LLT part = assignment.breakdown().part();
                long step = piece.param().isByval()
                        ? layout.dataLayout().allocSize(piece.param().content())
                        : assignment.locations().size() == 1 ? value.type().bytes() : part.bytes();
                long start = piece.offset() + value.offset();
                for (Location place : assignment.locations()) {
                    String kind = place.register() == null
                            ? "memory"
                            : part.isVector() ? "vector" : part.isFloat() ? "float" : "integer";
                    stretches.add(
                            new Stretch(start, start + step, assignment.byReference() ? "by reference" : kind, place));
                    start += step;
                }
            }
        }
        return stretches;
    }

    private void fields(String path, CType.Member member, long bitOffset, List<Stretch> stretches) {
        CType type = member.type();
        if (type instanceof CType.Scalar || type instanceof CType.Vector) {
            if (type != CType.Scalar.VOID && member.named()) {
                long end = (bitOffset + (member.isBitField() ? member.width() : 8 * layout.size(type)) + 7) / 8;
                row(path.isEmpty() ? "" : path + " at offset " + bitOffset / 8 + ": ", bitOffset / 8, end, stretches);
            }
            return;
        }
        List<CLayout.Field> fields = layout.fields(type);
        for (int i = 0; i < fields.size(); i++) {
            String step = type instanceof CType.Array
                    ? "[" + i + "]"
                    : (path.isEmpty() ? "" : ".")
                            + (type instanceof CType.Composite ? "m" + i : i == 0 ? "real" : "imag");
            fields(
                    path + step,
                    fields.get(i).member(),
                    bitOffset + fields.get(i).bitOffset(),
                    stretches);
        }
    }

    private void row(String field, long start, long end, List<Stretch> stretches) {
        Set<String> kinds = new LinkedHashSet<>();
        StringJoiner places = new StringJoiner(", ");
        for (Stretch stretch : stretches) {
            if (stretch.start < end && start < stretch.end) {
                long within = Math.max(0, start - stretch.start);
                kinds.add(stretch.kind);
                places.add(
                        stretch.place.register() == null
                                ? "stack+" + (stretch.place.offset() + within)
                                : stretch.place + (within == 0 ? "" : " from its byte " + within));
            }
        }
        text.append(
                "  " + field + (kinds.isEmpty() ? "not passed" : String.join(" and ", kinds) + ", " + places) + "\n");
    }
}
