package dev.jisel.testkit;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * The checks of {@code jisel targets --check} as JUnit tests. A target's test class extends this and names its triples.
 */
public abstract class TargetConformance {
    private final List<CompileOptions> configurations;

    protected TargetConformance(String... triples) {
        this(Stream.of(triples).map(CompileOptions.DEFAULT::withTriple).toList());
    }

    protected TargetConformance(List<CompileOptions> configurations) {
        this.configurations = List.copyOf(configurations);
    }

    @TestFactory
    public final List<DynamicTest> conforms() {
        List<DynamicTest> tests = new ArrayList<>();
        for (CompileOptions options : configurations) {
            TargetCheck check = new TargetCheck(options, Jisel.targets());
            for (TargetCheck.Subject subject : TargetCheck.Subject.values()) {
                tests.add(DynamicTest.dynamicTest(options.triple() + " has no " + subject, () -> {
                    List<String> faults = check.faults(subject);
                    if (!faults.isEmpty()) {
                        throw new AssertionError(String.join("\n", faults));
                    }
                }));
            }
        }
        return tests;
    }
}
