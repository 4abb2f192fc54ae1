package dev.jisel.testkit;

import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.testkit.internal.RandomFunctions;
import dev.jisel.testkit.internal.Repertoire;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/** Random functions for jqwik, the same that {@code jisel fuzz} makes. */
public final class Functions {
    private Functions() {}

    /**
     * Modules of IR text for a target. Each defines one function, {@code @f0}, whose first two arguments must point to
     * 4096 bytes each. Its floats are {@code float} and {@code double}.
     */
    public static Arbitrary<String> modules(TargetMachine machine) {
        Repertoire repertoire = Repertoire.of(machine, List.of(32, 64));
        return Arbitraries.longs().map(seed -> RandomFunctions.withSignatures(seed, 0, 1, repertoire));
    }
}
