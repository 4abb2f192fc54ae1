package dev.jisel.testkit;

import dev.jisel.calllowering.CallConv;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.Selector;
import dev.jisel.codegen.spi.Target;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.codegen.spi.Toolchain;
import dev.jisel.testkit.abi.ConventionProperties;
import dev.jisel.testkit.internal.SampleOperations;
import dev.jisel.testkit.internal.check.Commands;
import dev.jisel.testkit.internal.check.CompareError;
import dev.jisel.testkit.internal.conformance.Encodings;
import dev.jisel.testkit.internal.conformance.Ladder;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks a target. Its tables and its conventions need no outside tool; its encodings and its code are checked through its {@link Toolchain}. Each message names a fault and says what to do.
 */
public final class TargetCheck {
    /** What is checked. */
    public enum Subject {
        MISSING_PATTERNS("legal operations with no pattern"),
        SHADOWED_PATTERNS("shadowed patterns"),
        OPERANDS("operands that do not fit their instruction"),
        CONVENTION("broken properties of the calling convention");

        private final String title;

        Subject(String title) {
            this.title = title;
        }

        @Override
        public String toString() {
            return title;
        }
    }

    /** The rungs of the ladder of programs that are run, from the easiest up. */
    public enum Rung {
        CONSTANTS,
        ARITHMETIC,
        MEMORY,
        BRANCHES,
        CALLS,
        SPILLS,
        LARGE_FRAMES,
        FAR_BRANCHES,
        VARIADICS,
        BYVAL,
        DEMOTED_RESULTS,
        STACK_MAPS,
        RANDOM_FUNCTIONS;

        /** Whether no target can do without it, so that a refusal is a failure. */
        public boolean isEssential() {
            return compareTo(SPILLS) <= 0;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }

    /** What has become of a check that needs outside tools. */
    public enum Status {
        PASSED,
        FAILED,
        /** The target refuses some of the functions by name, and gets the others right. */
        REFUSED,
        /** A tool that the target names is not installed. */
        SKIPPED,
        /** The target names no tool for it. */
        UNCHECKED,
        /** A lower rung fails. */
        NOT_REACHED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }

    /** A status, and how much has been checked or why it is not {@code PASSED}. After a failure, further lines show the case. */
    public record Outcome(Status status, String detail) {}

    private static final int SIGNATURES = 40;

    private final CompileOptions options;
    private final List<Target> targets;
    private final TargetMachine machine;
    private @Nullable SampleOperations samples;
    private @Nullable Ladder ladder;

    /**
     * For the configuration that the options name.
     *
     * @throws InputError if none of the targets has it
     */
    public TargetCheck(CompileOptions options, List<Target> targets) {
        this.options = options;
        this.targets = targets;
        this.machine = new Jisel(options, targets).machine();
    }

    /** A message for each fault; none if all is well. */
    public List<String> faults(Subject subject) {
        return switch (subject) {
            case MISSING_PATTERNS -> samples().missing();
            case SHADOWED_PATTERNS -> machine.patterns().shadowed();
            case OPERANDS ->
                Stream.concat(machine.patterns().misfits().stream(), samples().misfits().stream())
                        .toList();
            case CONVENTION -> conventionFaults();
        };
    }

    /** Holds each row's bytes against the toolchain's assembler. */
    public Outcome encodings() {
        Toolchain toolchain = machine.toolchain();
        Toolchain.Tool assembler = toolchain == null ? null : toolchain.assembler();
        if (toolchain == null || assembler == null) {
            return new Outcome(Status.UNCHECKED, "the target names no assembler; see Toolchain.assembler");
        }
        try {
            Commands.installed(assembler);
        } catch (CompareError missing) {
            return new Outcome(Status.SKIPPED, String.valueOf(missing.getMessage()));
        }
        return Encodings.check(machine, assembler, toolchain.sampleOperands());
    }

    /** Runs the functions of a rung, and holds their results against the interpreter's. A failure shows the smallest that goes wrong. */
    public Outcome climb(Rung rung) {
        if (machine.toolchain() == null) {
            return new Outcome(
                    Status.UNCHECKED, "the target does not say how to run programs; see TargetMachine.toolchain");
        }
        try {
            if (ladder == null) {
                ladder = new Ladder(machine, options, targets, EnumSet.allOf(Rung.class));
            }
            return ladder.outcome(rung);
        } catch (CompareError missing) {
            return new Outcome(Status.SKIPPED, String.valueOf(missing.getMessage()));
        }
    }

    private SampleOperations samples() {
        if (samples == null) {
            samples = new SampleOperations(machine);
        }
        return samples;
    }

    private List<String> conventionFaults() {
        List<String> faults = new ArrayList<>();
        for (CallConv convention : machine.callLowering().conventions()) {
            for (Selector selector : convention.is(CallConv.Trait.HANDLER) ? new Selector[0] : Selector.values()) {
                boolean isC = convention == machine.callLowering().conventions().get(0);
                try {
                    new ConventionProperties(options.withSelector(selector), targets, convention.name())
                            .checkRandom(isC ? SIGNATURES : SIGNATURES / 5, selector.ordinal());
                } catch (AssertionError | RuntimeException fault) {
                    faults.add((isC ? "" : "in " + convention + " ") + "with "
                            + (selector == Selector.DAG ? "SelectionDAG, " : "GlobalISel, ") + fault.getMessage()
                            + "\n  'jisel abi explain' shows the plan for a signature");
                }
            }
        }
        return faults;
    }
}
