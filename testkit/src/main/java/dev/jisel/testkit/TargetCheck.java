package dev.jisel.testkit;

import dev.jisel.calllowering.CallConv;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.Selector;
import dev.jisel.codegen.spi.Target;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.testkit.abi.ConventionProperties;
import dev.jisel.testkit.internal.SampleOperations;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks a target's tables and its convention, with no outside tool. Each message names a fault and says what to do.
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

    private static final int SIGNATURES = 40;

    private final CompileOptions options;
    private final List<Target> targets;
    private final TargetMachine machine;
    private @Nullable SampleOperations samples;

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
