package dev.jisel.examples.sprout;

import dev.jisel.examples.sprout.Routine.Op;
import dev.jisel.examples.sprout.Routine.Step;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** The meaning of the language. It can take up a routine at any step. */
final class Interpreter {
    /** How deeply calls may nest. */
    static final int DEEPEST = 200;

    private final Sprout sprout;

    Interpreter(Sprout sprout) {
        this.sprout = sprout;
    }

    /** The state is the values of the locals, and after them the stack. */
    Object run(Routine routine, int start, List<Object> state, long depth) {
        if (depth > DEEPEST) {
            throw new SproutError("calls nest too deeply");
        }
        List<Object> values = new ArrayList<>(state);
        while (values.size() < routine.locals.size()) {
            values.add(BigInteger.ZERO);
        }
        for (int next = start; ; ) {
            Step step = routine.steps.get(next++);
            int operand = step.operand();
            switch (step.op()) {
                case CONSTANT -> values.add(routine.constants.get(operand));
                case LOAD -> values.add(values.get(operand));
                case STORE -> values.set(operand, values.removeLast());
                case JUMP -> next = operand;
                case JUMP_IF_ZERO -> next = values.removeLast().equals(BigInteger.ZERO) ? operand : next;
                case CALL -> {
                    List<Object> top = values.subList(values.size() - operand, values.size());
                    List<Object> arguments = List.copyOf(top);
                    top.clear();
                    values.add(sprout.call(values.removeLast(), arguments, depth + 1));
                }
                case PRINT -> sprout.print(values.removeLast());
                case DROP -> values.removeLast();
                case RETURN -> {
                    return values.removeLast();
                }
                default -> {
                    Object right = values.removeLast();
                    values.add(compute(step.op(), values.removeLast(), right));
                }
            }
        }
    }

    private static Object compute(Op op, Object left, Object right) {
        if (op == Op.EQUAL) {
            return truth(left.equals(right));
        }
        if (op == Op.ADD && (left instanceof String || right instanceof String)) {
            return left.toString() + right;
        }
        if (!(left instanceof BigInteger a && right instanceof BigInteger b)) {
            throw new SproutError(op + " needs integers, not " + left + " and " + right);
        }
        if ((op == Op.DIVIDE || op == Op.REMAINDER) && b.signum() == 0) {
            throw new SproutError("division by zero");
        }
        return switch (op) {
            case ADD -> a.add(b);
            case SUBTRACT -> a.subtract(b);
            case MULTIPLY -> a.multiply(b);
            case DIVIDE -> a.divide(b);
            case REMAINDER -> a.remainder(b);
            default -> truth(a.compareTo(b) < 0);
        };
    }

    private static BigInteger truth(boolean holds) {
        return holds ? BigInteger.ONE : BigInteger.ZERO;
    }
}
