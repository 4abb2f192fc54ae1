package dev.jisel.interp.internal;

import dev.jisel.ir.ArrayType;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.FloatType;
import dev.jisel.ir.GlobalVariable;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.StructType;
import dev.jisel.ir.Type;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** The instructions that only compute a value from their operands. */
final class Operations {
    private final DataLayout layout;

    Operations(DataLayout layout) {
        this.layout = layout;
    }

    Datum compute(Instruction instruction, List<Datum> in) {
        Type type = instruction.type();
        Datum first = in.get(0);
        return switch (instruction.kind()) {
            case BITCAST -> Casts.reinterpret(first, type);
            case FREEZE -> freeze(first);
            case SELECT ->
                first instanceof Scalar condition
                        ? Integers.select(condition, in.get(1), in.get(2))
                        : Datum.ofLanes(
                                type,
                                i -> Integers.select(
                                        first.lane(i),
                                        in.get(1).lane(i),
                                        in.get(2).lane(i)));
            case EXTRACTVALUE -> {
                Datum member = first;
                for (int index : instruction.detail(Instruction.Path.class).indices()) {
                    member = member.members().get(index);
                }
                yield member;
            }
            case INSERTVALUE ->
                insert(first, instruction.detail(Instruction.Path.class).indices(), in.get(1));
            case EXTRACTELEMENT ->
                isLane(first, in.get(1)) ? first.lane(in.get(1).lane(0).bits().intValue()) : poison(type);
            case INSERTELEMENT ->
                isLane(first, in.get(2))
                        ? insert(first, List.of(in.get(2).lane(0).bits().intValue()), in.get(1))
                        : poison(type);
            case SHUFFLEVECTOR ->
                Datum.ofLanes(type, i -> {
                    int index = in.get(2).lane(i).bits().intValue();
                    int length = first.members().size();
                    return in.get(2).lane(i).isKnown()
                            ? in.get(index / length).lane(index % length)
                            : poison(type.scalar());
                });
            default -> Datum.ofLanes(type, i -> onScalars(instruction, lanes(in, i)));
        };
    }

    /** One lane of each operand. A scalar stands for all lanes. */
    static Scalar[] lanes(List<Datum> operands, int lane) {
        Scalar[] lanes = new Scalar[operands.size()];
        for (int i = 0; i < lanes.length; i++) {
            lanes[i] = operands.get(i) instanceof Scalar scalar
                    ? scalar
                    : operands.get(i).lane(lane);
        }
        return lanes;
    }

    private Scalar onScalars(Instruction instruction, Scalar[] in) {
        Type from = instruction.operand(0).type().scalar();
        Instruction.Kind kind = instruction.kind();
        return switch (kind) {
            case ADD, SUB, MUL, UDIV, SDIV, UREM, SREM, SHL, LSHR, ASHR, AND, OR, XOR ->
                Integers.apply(instruction, in[0], in[1]);
            case FADD, FSUB, FMUL, FDIV, FREM -> Floats.apply(kind, (FloatType) from, in[0], in[1]);
            case FNEG -> Integers.apply(Instruction.Kind.XOR, in[0], Floats.signBit(in[0].width()));
            case ICMP ->
                Integers.compare(
                        instruction.detail(Instruction.Comparison.class).condition(), in[0], in[1]);
            case FCMP ->
                Floats.compare(
                        instruction.detail(Instruction.Comparison.class).condition(), (FloatType) from, in[0], in[1]);
            case GETELEMENTPTR -> elementAddress(instruction, in);
            default ->
                Casts.convert(instruction, in[0], width(instruction.type().scalar()));
        };
    }

    int width(Type scalar) {
        return (int) layout.bits(scalar);
    }

    Datum poison(Type type) {
        return Datum.of(type, leaf -> Scalar.poison(width(leaf)));
    }

    private static boolean isLane(Datum vector, Datum index) {
        return index.lane(0).isKnown()
                && index.lane(0)
                                .bits()
                                .compareTo(BigInteger.valueOf(vector.members().size()))
                        < 0;
    }

    private static Datum freeze(Datum value) {
        if (value instanceof Scalar scalar) {
            return scalar.poison() ? Scalar.anything(scalar.width()) : scalar;
        }
        return new Datum.Group(value.members().stream().map(Operations::freeze).toList());
    }

    private static Datum insert(Datum whole, List<Integer> path, Datum member) {
        if (path.isEmpty()) {
            return member;
        }
        List<Datum> members = new ArrayList<>(whole.members());
        members.set(path.get(0), insert(members.get(path.get(0)), path.subList(1, path.size()), member));
        return new Datum.Group(members);
    }

    private Scalar elementAddress(Instruction instruction, Scalar[] in) {
        Type walked = instruction.detail(Instruction.Indexing.class).sourceType();
        Scalar address = in[0];
        int width = address.width();
        for (int i = 1; i < in.length; i++) {
            Scalar step;
            if (i > 1 && walked instanceof StructType struct) {
                step = Scalar.of(
                        width, layout.layout(struct).offset(in[i].bits().intValue()));
                walked = struct.members().get(in[i].bits().intValue());
            } else {
                walked = i == 1 ? walked : walked instanceof ArrayType array ? array.element() : walked.scalar();
                step = Integers.apply(
                        Instruction.Kind.MUL,
                        Casts.resize(in[i], width, true),
                        Scalar.of(width, layout.allocSize(walked)));
            }
            Scalar next = Integers.apply(Instruction.Kind.ADD, address, step);
            boolean leaves = instruction.has(Instruction.Flag.INBOUNDS)
                    && !next.equals(address)
                    && !(isInBounds(address) && isInBounds(next));
            address = leaves ? Scalar.poison(width) : next;
        }
        return address;
    }

    /** The size of a sealed region, or of another module's variable, is not known. */
    private static boolean isInBounds(Scalar address) {
        Region base = address.base();
        return Integers.isWithin(address, 1)
                || (base != null && base.isSealed())
                || (base != null && base.origin() instanceof GlobalVariable variable && variable.initializer() == null);
    }
}
