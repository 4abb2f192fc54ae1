package dev.jisel.compare.internal;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.interp.internal.Inconclusive;
import dev.jisel.interp.internal.Program;
import dev.jisel.ir.IRPrinter;
import dev.jisel.testkit.internal.check.Behaviour;
import dev.jisel.testkit.internal.check.CompareError;
import dev.jisel.testkit.internal.check.Contestant;
import dev.jisel.testkit.internal.check.Finding;
import dev.jisel.testkit.internal.check.Input;
import dev.jisel.testkit.internal.check.Reducer;
import dev.jisel.testkit.internal.check.Referee;
import dev.jisel.testkit.internal.check.Runner;
import dev.jisel.testkit.internal.check.Subject;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Says which side is wrong when two runs of a program differ: by the interpreter, or else by llc. */
public final class Arbiter {
    private static final long STEPS = 20_000_000;

    private final TargetMachine machine;
    private final CompileOptions options;
    private final Runner runner;
    private final List<Contestant> sides;

    /** The sides are the left and the right one. */
    public Arbiter(TargetMachine machine, CompileOptions options, Runner runner, List<Contestant> sides) {
        this.machine = machine;
        this.options = options;
        this.runner = runner;
        this.sides = sides;
    }

    /** The trial with the wrong side added to its finding, and the pass if a check of the function at fault finds it. */
    public Trial judge(Input input, Trial trial) throws CompareError {
        if (trial.matches()) {
            return trial;
        }
        Behaviour right;
        StringBuilder text = new StringBuilder(trial.finding());
        try {
            right = interpret(input);
            text.append("\nThe interpreter " + right.ending() + ".");
        } catch (Inconclusive reason) {
            text.append("\nThe interpreter cannot tell: " + Referee.explain(reason) + ".");
            if (reason.kind() == Inconclusive.Kind.UNDEFINED
                    || !sides.stream().allMatch(side -> side.backend() instanceof JiselBackend)) {
                return with(trial, text);
            }
            try {
                right = runner.run(List.of(
                        new LlcBackend(Side.LLC, "", machine, options).object(IRPrinter.print(input.module()))));
            } catch (CompareError error) {
                return with(trial, text.append(" Nor can llc: " + error.getMessage()));
            }
            text.append(" llc's build " + right.ending() + ".");
        }
        for (int i = 0; i < sides.size(); i++) {
            if (!right.equals(i == 0 ? trial.left() : trial.right())) {
                text.append(accuse(input, sides.get(i), right, trial.culprit()));
            }
        }
        return with(trial, text);
    }

    private String accuse(Input input, Contestant side, Behaviour right, @Nullable String culprit) throws CompareError {
        if (!(side.backend() instanceof JiselBackend)) {
            return right.equals(plainRun(input, side))
                    ? "\n" + side.name()
                            + " differs only with promises that the interpreter does not see, such as fast-math flags."
                    : "\nwrong: " + side.name();
        }
        Input suspect = new Input(
                input.source(),
                input.module(),
                Pattern.compile(culprit == null ? "" : "^" + Pattern.quote(culprit) + "$"));
        return "\nwrong: " + side.name() + "\npass: "
                + new Referee(machine, options)
                        .check(suspect, List.of(side)).faults().stream()
                                .map(Finding::pass)
                                .filter(pass -> !pass.isEmpty())
                                .findFirst()
                                .orElse("not known, since no made-up call goes wrong");
    }

    private Behaviour plainRun(Input input, Contestant side) throws CompareError {
        return runner.run(List.of(side.backend().object(IRPrinter.print(input.module()))));
    }

    private static Trial with(Trial trial, StringBuilder finding) {
        return new Trial(trial.left(), trial.right(), trial.culprit(), finding.toString());
    }

    private Behaviour interpret(Input input) {
        Program.Ending ending =
                Program.run(input.module(), Subject.layout(input.module(), machine.dataLayout()), STEPS);
        return new Behaviour(ending.status(), ending.output());
    }

    /** A side runs otherwise than the interpreter; null if that is not so for this module. */
    public Reducer.@Nullable Symptom symptom(Input input) throws CompareError {
        for (Contestant side : sides) {
            Reducer.Symptom symptom = candidate -> {
                try {
                    return !interpret(candidate).equals(plainRun(candidate, side));
                } catch (Inconclusive | CompareError unjudged) {
                    return false;
                }
            };
            if (symptom.showsIn(input)) {
                return symptom;
            }
        }
        return null;
    }
}
