package dev.jisel.calllowering;

import dev.jisel.mir.LLT;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A pure function from values to locations. */
public interface CallingConvention {
    /** A value with its register-sized parts. */
    record Parts(ArgValue value, Breakdown breakdown) {}

    /** How a value is cut into register-sized parts. */
    Breakdown breakDown(ArgValue value);

    /** Assigns a location to each part of an argument. */
    void assignArgument(ArgValue value, Breakdown breakdown, CCState state);

    /** Assigns a register to the next part of a result; false if there is none for it. */
    boolean assignResult(LLT part, CCState state);

    default CallPlan planArguments(List<ArgValue> arguments) {
        CCState state = new CCState();
        for (ArgValue value : arguments) {
            Breakdown breakdown = breakDown(value);
            assignArgument(value, breakdown, state);
            state.endValue(value, breakdown);
        }
        return state.plan();
    }

    /** The plan for a result, or null if it does not fit the return registers. */
    default @Nullable CallPlan planResults(List<Parts> results) {
        CCState state = new CCState();
        for (Parts result : results) {
            for (int i = 0; i < result.breakdown().partCount(); i++) {
                if (!assignResult(result.breakdown().part(), state)) {
                    return null;
                }
            }
            state.endValue(result.value(), result.breakdown());
        }
        return state.plan();
    }
}
