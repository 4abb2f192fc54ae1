package dev.jisel.compare.internal;

import dev.jisel.ir.Function;
import dev.jisel.ir.Names;
import dev.jisel.testkit.internal.check.Behaviour;
import dev.jisel.testkit.internal.check.CompareError;
import dev.jisel.testkit.internal.check.Input;
import dev.jisel.testkit.internal.check.Runner;
import java.util.List;

/**
 * Runs both builds, and after a mismatch looks for the function at fault. Each side compiles the module once more with
 * weak symbols; a step then links both objects, and lets some of the right one's functions override.
 */
public final class Bisection {
    private final Input input;
    private final Runner runner;
    private final Backend left;
    private final Backend right;

    /** The two objects, and how the left one runs by itself. */
    private record Mixture(Runner runner, ElfObject left, ElfObject right, Behaviour expected) {
        boolean differs(List<Function> fromRight) throws CompareError {
            byte[] overrides = right.overriding(
                    fromRight.stream().map(IrEdits::mixableSymbol).toList());
            return !runner.run(List.of(left.bytes(), overrides)).equals(expected);
        }
    }

    public Bisection(Input input, Runner runner, Backend left, Backend right) {
        this.input = input;
        this.runner = runner;
        this.left = left;
        this.right = right;
    }

    public Trial trial(Build leftBuild, Build rightBuild) throws CompareError {
        byte[] leftObject = leftBuild.object();
        byte[] rightObject = rightBuild.object();
        Behaviour l = runner.run(List.of(leftObject));
        Behaviour r = runner.run(List.of(rightObject));
        if (l.status() == null && r.status() == null) {
            throw new CompareError("neither ends in time; allow more with --timeout");
        }
        if (l.equals(r)) {
            return new Trial(l, r, null, "");
        }
        try {
            // The search needs one run that ends and can be repeated.
            boolean swap = l.status() == null;
            Build base = swap ? rightBuild : leftBuild;
            if (!runner.run(List.of(base.object())).equals(swap ? r : l)) {
                throw new CompareError("two runs of the same build differ too");
            }
            String text = IrEdits.mixable(input);
            Mixture mixture = new Mixture(
                    runner,
                    new ElfObject((swap ? right : left).object(text)),
                    new ElfObject((swap ? left : right).object(text)),
                    swap ? r : l);
            int culprit = search(mixture);
            Function function = input.definitions().get(culprit);
            boolean alone = culprit == 0 || mixture.differs(List.of(function));
            String name = Names.display(function.name());
            return new Trial(
                    l,
                    r,
                    name,
                    "The function at fault is @" + name + ": taking it from " + (swap ? leftBuild : rightBuild).side()
                            + (alone
                                    ? ", and all else from " + base.side() + ","
                                    : ", together with the functions before it,")
                            + " changes the run.");
        } catch (CompareError error) {
            return new Trial(l, r, null, "No function can be blamed: " + error.getMessage() + ".");
        }
    }

    /** The place of a function that changes the run when it is added to those before it. */
    private int search(Mixture mixture) throws CompareError {
        List<Function> functions = input.definitions();
        if (mixture.differs(List.of())) {
            throw new CompareError("the run changes once all symbols are weak and all calls follow the C convention");
        }
        if (!mixture.differs(functions)) {
            throw new CompareError(
                    "the difference is in the data, or goes away once all symbols are weak and all calls follow the C convention");
        }
        int agreeing = 0;
        int differing = functions.size();
        while (differing - agreeing > 1) {
            int middle = (agreeing + differing) / 2;
            if (mixture.differs(functions.subList(0, middle))) {
                differing = middle;
            } else {
                agreeing = middle;
            }
        }
        return agreeing;
    }
}
