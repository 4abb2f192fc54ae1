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
import dev.jisel.testkit.internal.check.ObjectCompiler;
import dev.jisel.testkit.internal.check.Reducer;
import dev.jisel.testkit.internal.check.Referee;
import dev.jisel.testkit.internal.check.Runner;
import dev.jisel.testkit.internal.check.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Says which sides run a program wrongly: by the interpreter, or else by llc. Two that agree may both be wrong. */
public final class Arbiter {
    private static final long STEPS = 20_000_000;

    /** Nothing is suspect when the runs agree, so that is worth only a second or two. */
    private static final long STEPS_AFTER_AGREEMENT = 2_000_000;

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

    /** The trial with the wrong sides, and with the pass if a check of the function at fault finds it. */
    public Trial judge(Input input, Trial trial) throws CompareError {
        Behaviour right;
        try {
            right = interpret(input, trial.matches() ? STEPS_AFTER_AGREEMENT : STEPS);
        } catch (Inconclusive reason) {
            int line = input.line(reason.position());
            String doubt = "The interpreter cannot tell: " + Referee.explain(reason)
                    + (line == 0 ? "." : ", in line " + line + ".");
            return trial.matches()
                            || reason.kind() == Inconclusive.Kind.UNDEFINED
                            || !sides.stream().allMatch(side -> side.backend() instanceof JiselBackend)
                    ? trial.judged(doubt, false, List.of())
                    : askLlc(input, trial, doubt);
        }
        return trial.matches() && right.equals(trial.left())
                ? trial.judged("So does the interpreter.", true, List.of())
                : rule(input, trial, right, "The interpreter", true);
    }

    private Trial askLlc(Input input, Trial trial, String doubt) throws CompareError {
        Behaviour right;
        try {
            right = plainRun(input, new LlcBackend(Side.LLC, "", machine, options));
        } catch (CompareError error) {
            return trial.judged(doubt + " Nor can llc: " + error.getMessage(), false, List.of());
        }
        return rule(input, trial, right, doubt + " llc's build", false);
    }

    private Trial rule(Input input, Trial trial, Behaviour right, String witness, boolean interpreted)
            throws CompareError {
        boolean printsOtherwise = !right.output().equals(trial.left().output())
                && !right.output().equals(trial.right().output());
        StringBuilder text = new StringBuilder(
                witness + " " + right.ending() + (printsOtherwise ? " and prints something else." : "."));
        List<String> wrong = new ArrayList<>();
        for (int i = 0; i < sides.size(); i++) {
            Contestant side = sides.get(i);
            if (right.equals(i == 0 ? trial.left() : trial.right())) {
                continue;
            }
            boolean own = side.backend() instanceof JiselBackend;
            if (!own && right.equals(plainRun(input, side.backend()))) {
                text.append("\n" + side.name()
                        + " differs only with promises that the interpreter does not see, such as fast-math flags.");
            } else {
                wrong.add(side.name());
                text.append("\nwrong: " + side.name() + (own ? "\npass: " + pass(input, side, trial.culprit()) : ""));
            }
        }
        return trial.judged(text.toString(), interpreted, wrong);
    }

    private String pass(Input input, Contestant side, @Nullable String culprit) throws CompareError {
        Input suspect = new Input(
                input.source(),
                input.module(),
                Pattern.compile(culprit == null ? "" : "^" + Pattern.quote(culprit) + "$"));
        return new Referee(machine, options)
                .check(suspect, List.of(side)).faults().stream()
                        .map(Finding::pass)
                        .filter(pass -> !pass.isEmpty())
                        .findFirst()
                        .orElse("not known, since no made-up call goes wrong");
    }

    private Behaviour plainRun(Input input, ObjectCompiler compiler) throws CompareError {
        return runner.run(List.of(compiler.object(IRPrinter.print(input.module()))));
    }

    private Behaviour interpret(Input input, long steps) {
        Program.Ending ending =
                Program.run(input.module(), Subject.layout(input.module(), machine.dataLayout()), steps);
        return new Behaviour(ending.status(), ending.output());
    }

    /** A side runs otherwise than the interpreter; null if that is not so for this module. */
    public Reducer.@Nullable Symptom symptom(Input input) throws CompareError {
        for (Contestant side : sides) {
            Reducer.Symptom symptom = candidate -> {
                try {
                    return !interpret(candidate, STEPS).equals(plainRun(candidate, side.backend()));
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
