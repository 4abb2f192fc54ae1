package dev.jisel.x86;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.testkit.Workspace;
import dev.jisel.testkit.internal.RandomFunctions;
import java.util.List;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;

/** Random programs, with llc as the oracle. Each try is one module of many functions. */
@PropertyDefaults(tries = 3, shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
class RandomProgramsTest {
    private static final int COUNT = 30;
    /** Other values give other programs. */
    private static final long SALT = Long.getLong("jisel.seed", 0);

    @Property(seed = "1")
    void functionsComputeWhatTheyDoWithLlc(@ForAll long seed) {
        check(
                RandomFunctions.module(seed + SALT, COUNT, List.of(32, 64, 80, 128)),
                Build.O0,
                Build.O2,
                Build.DAG,
                Build.O2.with(Build.V3));
    }

    @Property(seed = "1")
    void soDoVectorFunctionsWithEachExtension(@ForAll long seed) {
        check(
                RandomFunctions.vectorModule(seed + SALT, COUNT),
                Build.O2,
                Build.DAG.with(Build.V2),
                Build.O2.with("+avx"),
                Build.O2.with(Build.V3),
                Build.O0.with(Build.V3),
                Build.DAG.with(Build.V3));
    }

    private static void check(String ir, Build... builds) {
        try (Workspace work = new Workspace()) {
            String driver = Build.driver(work, Build.RESOURCES.resolve("random/functions.c"));
            String expected = Build.O2.run(work, driver, Build.reference(work, "functions", ir));
            assertThat(expected).hasLineCount(COUNT);
            for (Build build : builds) {
                assertThat(build.run(work, driver, build.compile(work, "functions", ir))
                                .lines())
                        .as("%s", build)
                        .containsExactlyElementsOf(expected.lines().toList());
            }
        }
    }
}
