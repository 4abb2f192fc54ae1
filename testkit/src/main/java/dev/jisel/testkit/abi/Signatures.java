package dev.jisel.testkit.abi;

import dev.jisel.calllowering.CallConv;
import dev.jisel.calllowering.abi.CType;
import dev.jisel.calllowering.abi.Param;
import dev.jisel.calllowering.abi.Signature;
import dev.jisel.codegen.spi.TargetMachine;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Shrinkable;
import net.jqwik.api.ShrinkingDistance;

/**
 * Random signatures for a target, for jqwik properties. They lean to the edges: the last free register, results that
 * just overflow theirs, over-aligned types and empty members. They shrink by dropping and simplifying values.
 */
public final class Signatures {
    private Signatures() {}

    /**
     * Integers of any width, floats, pointers, vectors, nested aggregates, the attributes of {@link Param}, and
     * variadics.
     */
    public static Arbitrary<Signature<Param>> ir(TargetMachine machine) {
        return ir(machine, machine.callLowering().conventions().get(0));
    }

    /** The same for any of the target's conventions, at the edges of its registers. */
    public static Arbitrary<Signature<Param>> ir(TargetMachine machine, CallConv convention) {
        return of(new IRLanguage(machine, convention));
    }

    /**
     * Scalars, complex numbers, vectors, nested structs and unions with arrays and bit-fields, packed and aligned
     * types, and variadics.
     */
    public static Arbitrary<Signature<CType>> c(TargetMachine machine) {
        return of(new CLanguage(machine));
    }

    private static <T> Arbitrary<Signature<T>> of(Language<T> language) {
        return Arbitraries.fromGenerator(random -> new Shrinking<>(language, language.random(random)));
    }

    private record Shrinking<T>(Language<T> language, Signature<T> value) implements Shrinkable<Signature<T>> {
        @Override
        public Stream<Shrinkable<Signature<T>>> shrink() {
            return language.simpler(value, -1).stream().map(simpler -> new Shrinking<>(language, simpler));
        }

        @Override
        public ShrinkingDistance distance() {
            return ShrinkingDistance.of(language.weight(value));
        }
    }
}
