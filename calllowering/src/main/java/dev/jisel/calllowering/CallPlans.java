package dev.jisel.calllowering;

import dev.jisel.mir.LLT;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Remembers checked plans. A convention is a pure function of the signature, and a program has few signatures. */
final class CallPlans {
    private static final int PLACES = 1024;
    private static final int MOST_VALUES = 16;

    /** What a plan is for. */
    enum Use {
        ARGUMENTS,
        VARIADIC_ARGUMENTS,
        RESULTS
    }

    /** Immutable, so that threads can race to add one: the worst outcome is that a plan is made again. */
    private record Known(CallConv convention, Use use, LLT pointer, List<ArgValue> values, CallPlan plan) {}

    private final CallLowering lowering;
    private final @Nullable Known[] known = new Known[PLACES];

    CallPlans(CallLowering lowering) {
        this.lowering = lowering;
    }

    CallPlan forArguments(CallConv convention, List<ArgValue> arguments, boolean variadic, LLT pointer) {
        return plan(convention, variadic ? Use.VARIADIC_ARGUMENTS : Use.ARGUMENTS, arguments, pointer);
    }

    CallPlan forResults(CallConv convention, List<ArgValue> results, LLT pointer) {
        return plan(convention, Use.RESULTS, results, pointer);
    }

    private CallPlan plan(CallConv convention, Use use, List<ArgValue> values, LLT pointer) {
        int hash = use.ordinal();
        for (int i = 0; i < values.size(); i++) {
            hash = 37 * hash
                    + values.get(i).type().id()
                    + 7 * values.get(i).flags().extension().ordinal();
        }
        Known last = known[hash & (PLACES - 1)];
        if (last != null
                && last.convention == convention
                && last.use == use
                && last.pointer == pointer
                && areSame(last.values, values)) {
            return last.plan;
        }
        CallPlan plan = use == Use.RESULTS
                ? lowering.planResults(convention, values)
                : convention.rules().planArguments(values, use == Use.VARIADIC_ARGUMENTS);
        lowering.checkLocations(convention, plan, use == Use.RESULTS, pointer);
        if (values.size() <= MOST_VALUES) {
            known[hash & (PLACES - 1)] = new Known(convention, use, pointer, List.copyOf(values), plan);
        }
        return plan;
    }

    /** The usual flags are shared, and others are not worth comparing. */
    private static boolean areSame(List<ArgValue> known, List<ArgValue> values) {
        boolean same = known.size() == values.size();
        for (int i = 0; same && i < known.size(); i++) {
            ArgValue value = values.get(i);
            same = known.get(i).type() == value.type()
                    && known.get(i).offset() == value.offset()
                    && known.get(i).flags() == value.flags();
        }
        return same;
    }
}
