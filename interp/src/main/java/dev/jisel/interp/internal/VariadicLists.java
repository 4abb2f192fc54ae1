package dev.jisel.interp.internal;

import dev.jisel.ir.CallAttributes;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The {@code va_list}s of a run. Their layout is the target's, so a list holds only a token for its next argument, and
 * code that looks into one finds open bits.
 */
final class VariadicLists {
    /** The size of the largest {@code va_list}, in pointers. */
    private static final int WORDS = 4;

    /** An argument. It has no type if it lies in memory as a copy. */
    record Extra(@Nullable Type type, Datum value) {}

    private final Interpreter interpreter;
    private final Map<Region, List<Extra>> lists = new HashMap<>();

    VariadicLists(Interpreter interpreter) {
        this.interpreter = interpreter;
    }

    /** The arguments of a call from one on. */
    static List<Extra> extras(Instruction call, List<Datum> arguments, int first) {
        CallAttributes attributes = call.detail(Instruction.Call.class).attributes();
        return IntStream.range(first, arguments.size())
                .mapToObj(i -> new Extra(
                        attributes.parameter(i).pointeeType() == null
                                ? call.operand(i + 1).type()
                                : null,
                        arguments.get(i)))
                .toList();
    }

    void start(Scalar list, List<Extra> extras) {
        Region token = interpreter.memory().allocate("a va_list", 0, 1);
        token.seal();
        lists.put(token, extras);
        set(list, interpreter.pointer(token, 0));
    }

    void copy(Scalar to, Scalar from) {
        set(to, get(from));
    }

    Datum next(Scalar list, Type type) {
        Scalar token = get(list);
        List<Extra> extras = lists.get(token.base());
        if (extras == null || token.bits().signum() != 0) {
            throw Inconclusive.unsupported("a va_list that no va_start has made");
        }
        if (extras.isEmpty() || !type.equals(extras.get(0).type)) {
            throw Inconclusive.unspecified("a va_arg of another type than was passed");
        }
        start(list, extras.subList(1, extras.size()));
        return extras.get(0).value;
    }

    private Scalar get(Scalar list) {
        return interpreter.memory().load(PointerType.PTR, list, 1).lane(0);
    }

    private void set(Scalar list, Scalar token) {
        int word = token.width() / 8;
        Region region = Memory.reach(list, word, 1, true);
        int offset = list.bits().intValue();
        region.forget(offset, Math.min(WORDS * word, region.size() - offset));
        region.write(offset, token);
    }
}
