package dev.jisel.testkit.abi;

import dev.jisel.calllowering.ArgFlags;
import dev.jisel.calllowering.ArgValue;
import dev.jisel.calllowering.CallConv;
import dev.jisel.calllowering.abi.CAbi;
import dev.jisel.calllowering.abi.Passing;
import dev.jisel.calllowering.abi.Signature;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.codegen.spi.Toolchain;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.FloatType;
import dev.jisel.ir.InputError;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.Type;
import dev.jisel.mir.LLT;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes random signatures with the types of C or of IR, and simpler ones from a given one. */
abstract class Language<T> {
    /** Bounds the size of a value, so that a batch stays small. */
    static final int LARGEST_VALUE = 96;

    /** The place of a value in a signature. */
    enum Role {
        RESULT,
        FIRST,
        NAMED,
        VARIADIC
    }

    final TargetMachine machine;
    final CallConv convention;
    final DataLayout layout;
    private final int integerRegisters;
    private final int floatRegisters;

    Language(TargetMachine machine, CallConv convention) {
        this.convention = convention;
        this.machine = machine;
        this.layout = machine.dataLayout();
        this.integerRegisters = registersFor(PointerType.PTR);
        this.floatRegisters = registersFor(FloatType.DOUBLE);
    }

    /** {@code void}. */
    abstract T nothing();

    /** The simplest type, which any role allows. */
    abstract T plain();

    /** A type that takes one integer register, or one float register. */
    abstract T filler(boolean floating);

    abstract T random(Random random, Role role);

    abstract boolean allows(Role role, T type);

    /** Types to try in place of this one. Only those of less {@link #weight} are used, so shrinking ends. */
    abstract List<T> simpler(T type);

    abstract int weight(T type);

    /** The kind of type, by which faults are told apart. */
    abstract String category(T type);

    abstract Signature<Passing> classify(Signature<T> signature);

    abstract Call.Shape shape(T type);

    /** Why a compiler is known to pass this type wrongly, or null. */
    abstract @Nullable String knownDifference(Toolchain toolchain, Peer peer, T type);

    /** The same for what shows only in the named arguments of a variadic call. */
    abstract @Nullable String knownVariadicDifference(Toolchain toolchain, Peer peer, T type);

    /** Why a compiler is known to pass the value at an index wrongly, where 0 is the result; or null. */
    @Nullable
    String knownDifference(Toolchain toolchain, Peer peer, Signature<T> signature, int index) {
        T type = signature.values().get(index);
        String reason = knownDifference(toolchain, peer, type);
        return reason == null && index > 0 && index <= signature.named() && signature.variadic()
                ? knownVariadicDifference(toolchain, peer, type)
                : reason;
    }

    /** Whether C has vectors of 32 bytes here. */
    final boolean hasWideVectors() {
        CAbi abi = machine.cAbi();
        return abi != null && abi.layout().widestVector() >= 32;
    }

    final Call call(Signature<T> signature) {
        return Call.of(
                signature,
                classify(signature),
                signature.values().stream().map(this::shape).toList());
    }

    /** How many values of a type the convention passes before it turns to the stack, or gives up. */
    private int registersFor(Type type) {
        ArgValue value = new ArgValue(LLT.of(type, layout), 0, ArgFlags.PLAIN);
        int count = 0;
        try {
            while (count < 32
                    && convention
                                    .rules()
                                    .planArguments(Collections.nCopies(count + 1, value), false)
                                    .assignments()
                                    .get(count)
                                    .locations()
                                    .get(0)
                                    .register()
                            != null) {
                count++;
            }
        } catch (InputError refused) {
            return count;
        }
        return count;
    }

    /** Most signatures first use up nearly all the registers of a kind, since conventions go wrong at that edge. */
    final Signature<T> random(Random random) {
        List<T> arguments = new ArrayList<>();
        for (boolean floating : new boolean[] {false, true}) {
            if (random.nextInt(floating ? 4 : 2) == 0) {
                int count = (floating ? floatRegisters : integerRegisters) + pick(random, -3, -2, -1, -1, -1, 0, 1);
                arguments.addAll(Collections.nCopies(Math.max(0, count), filler(floating)));
            }
        }
        Collections.shuffle(arguments, random);
        for (int i = pick(random, 0, 1, 1, 2, 2, 3, 4, 5, 7); i > 0; i--) {
            arguments.add(draw(random, arguments.isEmpty() ? Role.FIRST : Role.NAMED));
        }
        int named = arguments.size();
        boolean variadic = named > 0 && random.nextInt(5) == 0 && hasVariadics();
        for (int i = variadic ? random.nextInt(10) : 0; i > 0 && allows(Role.VARIADIC, plain()); i--) {
            arguments.add(draw(random, Role.VARIADIC));
        }
        Signature<T> signature = new Signature<>(
                random.nextInt(8) == 0 || convention.is(CallConv.Trait.RETURNS_NOTHING)
                        ? nothing()
                        : draw(random, Role.RESULT),
                arguments,
                named,
                variadic);
        return isValid(signature) ? signature : with(signature, 0, nothing());
    }

    /** Variadic arguments are read by C code, which knows only C's convention. */
    boolean hasVariadics() {
        return convention == machine.callLowering().conventions().get(0);
    }

    private T draw(Random random, Role role) {
        while (true) {
            T type = random(random, role);
            if (allows(role, type) && shape(type).size() <= LARGEST_VALUE) {
                return type;
            }
        }
    }

    boolean isValid(Signature<T> signature) {
        for (int i = 0; i < signature.arguments().size(); i++) {
            if (!allows(
                    i >= signature.named() ? Role.VARIADIC : i == 0 ? Role.FIRST : Role.NAMED,
                    signature.arguments().get(i))) {
                return false;
            }
        }
        return (!signature.variadic() || signature.named() > 0)
                && (signature.result().equals(nothing()) || allows(Role.RESULT, signature.result()));
    }

    final int weight(Signature<T> signature) {
        return signature.values().stream().mapToInt(type -> weight(type) + 4).sum() + (signature.variadic() ? 1 : 0);
    }

    /**
     * Simpler signatures, the boldest steps first. The suspect is the value at fault: 0 for the result, -1 if unknown.
     */
    final List<Signature<T>> simpler(Signature<T> signature, int suspect) {
        int count = signature.arguments().size();
        Set<Signature<T>> found = new LinkedHashSet<>();
        Signature<T> noResult = with(signature, 0, nothing());
        if (suspect > 0) {
            found.add(without(without(noResult, suspect, count), 0, suspect - 1));
            found.add(without(noResult, suspect, count));
            found.add(without(signature, suspect, count));
        }
        found.add(without(signature, 0, count));
        found.add(noResult);
        found.add(Signature.of(signature.result(), signature.arguments()));
        Signature<T> plain = signature;
        for (int i = 1; i <= count; i++) {
            plain = i == suspect ? plain : with(plain, i, plain());
        }
        found.add(plain);
        for (int length = Integer.highestOneBit(count); length > 0; length /= 2) {
            for (int from = 0; from < count; from += length) {
                found.add(without(signature, from, Math.min(count, from + length)));
            }
        }
        List<T> values = signature.values();
        for (int i = count; i >= 0; i--) {
            found.add(with(signature, i, plain()));
            for (T type : simpler(values.get(i))) {
                found.add(with(signature, i, type));
            }
        }
        int weight = weight(signature);
        return found.stream()
                .filter(other -> weight(other) < weight && isValid(other))
                .toList();
    }

    /** A signature with another value at an index, where 0 is the result. */
    static <T> Signature<T> with(Signature<T> signature, int index, T type) {
        List<T> values = replaced(signature.values(), index, List.of(type));
        return new Signature<>(
                values.get(0), values.subList(1, values.size()), signature.named(), signature.variadic());
    }

    private static <T> Signature<T> without(Signature<T> signature, int from, int to) {
        List<T> arguments = new ArrayList<>(signature.arguments());
        arguments.subList(from, to).clear();
        int named = signature.named() - Math.max(0, Math.min(to, signature.named()) - from);
        return new Signature<>(signature.result(), arguments, named, signature.variadic() && !arguments.isEmpty());
    }

    /** A list with one element replaced by any number of others. */
    static <E> List<E> replaced(List<E> list, int index, List<E> others) {
        List<E> copy = new ArrayList<>(list);
        copy.remove(index);
        copy.addAll(index, others);
        return copy;
    }

    static int pick(Random random, int... choices) {
        return choices[random.nextInt(choices.length)];
    }

    static <E> E pick(Random random, List<E> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
