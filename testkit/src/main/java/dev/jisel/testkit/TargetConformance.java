package dev.jisel.testkit;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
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
            tests.add(DynamicTest.dynamicTest(
                    options.triple() + " encodes as its assembler does", () -> require(check.encodings())));
            for (TargetCheck.Rung rung : TargetCheck.Rung.values()) {
                tests.add(
                        DynamicTest.dynamicTest(options.triple() + " runs " + rung, () -> require(check.climb(rung))));
            }
        }
        return tests;
    }

    /** Only a pass is a success. A missing tool is for {@link Tools} to judge, and the rest are skipped with their reasons. */
    private static void require(TargetCheck.Outcome outcome) {
        switch (outcome.status()) {
            case PASSED -> {}
            case FAILED -> throw new AssertionError(outcome.detail());
            case SKIPPED -> Tools.require(false, outcome.detail());
            case REFUSED, UNCHECKED, NOT_REACHED -> Assumptions.abort(outcome.status() + ": " + outcome.detail());
        }
    }
}
