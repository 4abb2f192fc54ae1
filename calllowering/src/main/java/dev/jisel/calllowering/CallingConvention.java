package dev.jisel.calllowering;

import dev.jisel.mir.LLT;
import java.util.ArrayList;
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

    /** Whether {@link #assignArgument} knows where a value with this role goes. The others are refused. */
    default boolean knows(ArgFlags.Role role) {
        return false;
    }

    /** How many bytes at the start of the argument area belong to the callee, whatever is passed. */
    default int homeBytes() {
        return 0;
    }

    /** The plan for the arguments of a function, which may be a variadic one. */
    default CallPlan planArguments(List<ArgValue> arguments, boolean variadic) {
        List<Parts> values = new ArrayList<>(arguments.size());
        for (ArgValue value : arguments) {
            values.add(new Parts(value, breakDown(value)));
        }
        CCState state = new CCState(variadic, homeBytes());
        for (int i = 0; i < values.size(); i++) {
            state.startValue(values, i);
            assignArgument(arguments.get(i), values.get(i).breakdown(), state);
            state.endValue(arguments.get(i), values.get(i).breakdown());
        }
        return state.plan();
    }

    /** The plan for a result, or null if the return registers run out. {@link CallLowering#canLowerReturn} has the last word. */
    default @Nullable CallPlan planResults(List<Parts> results) {
        CCState state = new CCState(false, 0);
        for (int index = 0; index < results.size(); index++) {
            Parts result = results.get(index);
            state.startValue(results, index);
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
