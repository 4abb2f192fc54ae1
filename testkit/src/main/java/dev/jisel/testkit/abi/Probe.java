package dev.jisel.testkit.abi;

import dev.jisel.calllowering.CallPlan;
import dev.jisel.calllowering.Location;
import dev.jisel.calllowering.abi.Param;
import dev.jisel.calllowering.abi.Signature;
import dev.jisel.calllowering.abi.SignaturePlan;
import dev.jisel.codegen.spi.Toolchain;
import dev.jisel.ir.FloatType;
import dev.jisel.ir.IntType;
import dev.jisel.ir.StructType;
import dev.jisel.ir.Type;
import dev.jisel.ir.VectorType;
import dev.jisel.mir.PhysReg;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds where a compiler really takes a value from. Its partner in a series of calls fills every register and stack slot,
 * each byte with all ones or all zeros. Over the series, those spell the byte's own number, so what arrives tells its place.
 */
final class Probe {
    static final Party PARTY = new Party("probe", Peer.JISEL, List.of());

    private static final int BITS = 10;
    /** A series has one call for each bit of a number and one for its complement, which leftovers do not follow. */
    private static final int CALLS = 2 * BITS;

    /** One byte of a register, or of the stack. */
    private record Place(@Nullable PhysReg register, long offset) {
        boolean follows(Place other) {
            return register == other.register && offset == other.offset + 1;
        }
    }

    private final Compilers compilers;
    private final Call call;
    private final Call.Value value;
    private final boolean returned;
    /** The types that the partner passes or returns, for each series. Not all result registers can be filled at once. */
    private final List<List<Type>> series = new ArrayList<>();

    Probe(Compilers compilers, Call call, Call.Value value, long stackBytes) {
        this.compilers = compilers;
        this.call = call;
        this.value = value;
        this.returned = Call.isReturned(value);
        List<Type> words = filling(IntType.of(compilers.machine.dataLayout().pointerBits(0)), List.of());
        int widest = compilers.shim.arguments().stream()
                .mapToInt(Toolchain.Slot::bytes)
                .reduce(16, Math::max);
        List<Type> floats = Stream.<Type>of(new VectorType(widest / 8, IntType.I64), FloatType.DOUBLE, FloatType.FLOAT)
                .map(type -> filling(type, plan(words).registers()))
                .filter(types -> !types.isEmpty())
                .findFirst()
                .orElse(List.of());
        // A register for doubles may spoil a float whose upper half is not as the processor wants it.
        List<List<Type>> kinds = floats.contains(FloatType.DOUBLE)
                ? List.of(floats, Collections.nCopies(floats.size(), FloatType.FLOAT))
                : List.of(floats);
        for (List<Type> kind : kinds) {
            List<Type> all = new ArrayList<>(kind);
            while (!returned && plan(all).stackBytes() < stackBytes) {
                all.add(words.get(0));
            }
            series.add(all);
        }
        if (returned) {
            series.add(words);
            series.removeIf(List::isEmpty);
        }
    }

    /** As many values of a type as get registers other than the given ones. */
    private List<Type> filling(Type type, List<PhysReg> taken) {
        for (int count = 1; ; count++) {
            CallPlan plan = plan(Collections.nCopies(count, type));
            if (plan.assignments().size() != count
                    || plan.stackBytes() > 0
                    || !Collections.disjoint(plan.registers(), taken)) {
                return Collections.nCopies(count - 1, type);
            }
        }
    }

    private CallPlan plan(List<Type> types) {
        Signature<Param> signature = returned
                ? Signature.of(Param.of(StructType.literal(types, true)), List.of())
                : Signature.of(Param.VOID, types.stream().map(Param::of).toList());
        SignaturePlan plan =
                SignaturePlan.of(signature, compilers.machine.callLowering(), compilers.machine.dataLayout());
        return returned ? plan.results() : plan.arguments();
    }

    /** The place of each byte that the partner sends in a series. */
    private List<Place> places(List<Type> types) {
        List<Place> places = new ArrayList<>();
        for (CallPlan.Assignment assignment : plan(types).assignments()) {
            for (Location location : assignment.locations()) {
                for (int i = 0;
                        i
                                < assignment.value().type().bytes()
                                        / assignment.locations().size();
                        i++) {
                    places.add(
                            new Place(location.register(), i + (location.register() == null ? location.offset() : 0)));
                }
            }
        }
        return places;
    }

    /** The partner's caller and callee, which take their bytes from behind the call's own. Aligned loads leave no copies in other registers. */
    String text(int number) {
        List<Type> types = series.get(number / CALLS);
        String from = "ptr getelementptr (i8, ptr @abi_in, i32 " + call.end() + "), align 16";
        Type all = StructType.literal(types, true);
        StringBuilder body = new StringBuilder("  %all = load " + all + ", " + from + "\n");
        StringJoiner arguments = new StringJoiner(", ");
        for (int i = 0; i < types.size() && !returned; i++) {
            body.append("  %a" + i + " = extractvalue " + all + " %all, " + i + "\n");
            arguments.add(types.get(i) + " %a" + i);
        }
        body.append(returned ? "  ret " + all + " %all" : "  call void @abi_shim(" + arguments + ")\n  ret void");
        return "define " + (returned ? all : "void") + " @" + PARTY.symbol(returned ? "callee" : "caller", number)
                + "() nounwind {\n" + body + "\n}\n" + "define void @"
                + PARTY.symbol(returned ? "caller" : "callee", number) + "() nounwind { ret void }\n";
    }

    /** Null if the compiler follows a pointer that it is given, or takes some byte from no single place. */
    @Nullable
    String find(Party reader) {
        List<Call> calls = new ArrayList<>();
        for (int number = 0; number < CALLS * series.size(); number++) {
            byte[] bytes = new byte[places(series.get(number / CALLS)).size()];
            for (int i = 0; i < bytes.length; i++) {
                bytes[i] = (byte) -(code(i) >> (number % CALLS) & 1);
            }
            calls.add(call.followedBy(bytes));
        }
        IntFunction<Run> run = number -> returned ? new Run(number, reader, PARTY) : new Run(number, PARTY, reader);
        try (Program program = new Program(new Sources(calls, compilers, List.of(PARTY, reader), this))) {
            if (program.build() != null) {
                return null;
            }
            program.execute(each -> each.equals(run.apply(each.number())));
            return program.observations.size() < calls.size()
                    ? null
                    : describe(number -> Objects.requireNonNull(program.observations.get(run.apply(number))).received);
        }
    }

    private static int code(int index) {
        return index | ((1 << BITS) - 1 - index) << BITS;
    }

    private @Nullable String describe(IntFunction<byte[]> received) {
        Place[] sources = new Place[value.shape().size()];
        for (int at = 0; at < sources.length; at++) {
            int bit = Integer.lowestOneBit(call.mask[value.offset() + at] & 0xff);
            for (int i = 0; i < series.size() && bit != 0; i++) {
                int number = 0;
                for (int place = 0; place < CALLS; place++) {
                    number |= (received.apply(CALLS * i + place)[value.offset() + at] & bit) == 0 ? 0 : 1 << place;
                }
                List<Place> places = places(series.get(i));
                int index = number % (1 << BITS);
                if (index < places.size() && number == code(index)) {
                    if (sources[at] != null && !sources[at].equals(places.get(index))) {
                        return null;
                    }
                    sources[at] = places.get(index);
                }
            }
            if (bit != 0 && sources[at] == null) {
                return null;
            }
        }
        StringJoiner text = new StringJoiner(", ");
        for (int at = 0, last = 0; at < sources.length; at = last + 1) {
            Place first = sources[at];
            last = at;
            while (first != null
                    && last + 1 < sources.length
                    && sources[last + 1] != null
                    && sources[last + 1].follows(sources[last])) {
                last++;
            }
            if (first != null) {
                text.add((at == last ? "byte " + at : "bytes " + at + "-" + last)
                        + (first.register == null
                                ? " at stack+" + first.offset
                                : " in " + first.register.name()
                                        + (first.offset == 0 ? "" : " from its byte " + first.offset)));
            }
        }
        return text.toString();
    }
}
