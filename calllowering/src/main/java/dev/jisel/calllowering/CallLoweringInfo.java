package dev.jisel.calllowering;

import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A call to lower.
 *
 * @param values a register for each of {@code arguments}
 * @param tailOf the calling function, if the call is in tail position and may become a jump
 * @param mustTail whether it has to
 * @param site if not empty, the uses of a patch point that stands in the place of the call instruction
 * @param convention null for C's
 * @param unwinds whether the call may unwind to a landing pad of the calling function
 * @param statepoint if not empty, the uses of a stack map for the place that the call returns to
 */
public record CallLoweringInfo(
        VReg callee,
        List<ArgValue> arguments,
        List<VReg> values,
        List<ArgValue> results,
        int resultAlignment,
        boolean variadic,
        @Nullable FunctionLoweringInfo tailOf,
        boolean mustTail,
        List<MachineOperand> site,
        @Nullable CallConv convention,
        boolean unwinds,
        List<MachineOperand> statepoint) {
    /** A call that is no statepoint. */
    public CallLoweringInfo(
            VReg callee,
            List<ArgValue> arguments,
            List<VReg> values,
            List<ArgValue> results,
            int resultAlignment,
            boolean variadic,
            @Nullable FunctionLoweringInfo tailOf,
            boolean mustTail,
            List<MachineOperand> site,
            @Nullable CallConv convention,
            boolean unwinds) {
        this(
                callee,
                arguments,
                values,
                results,
                resultAlignment,
                variadic,
                tailOf,
                mustTail,
                site,
                convention,
                unwinds,
                List.of());
    }

    /** A call in the C convention. */
    public CallLoweringInfo(
            VReg callee,
            List<ArgValue> arguments,
            List<VReg> values,
            List<ArgValue> results,
            int resultAlignment,
            boolean variadic,
            @Nullable FunctionLoweringInfo tailOf,
            boolean mustTail,
            List<MachineOperand> site) {
        this(callee, arguments, values, results, resultAlignment, variadic, tailOf, mustTail, site, null, false);
    }

    /** The same call with the hidden pointer as its first argument, and no result. */
    CallLoweringInfo demoted(VReg pointer, @Nullable FunctionLoweringInfo tail) {
        List<ArgValue> allArguments = new ArrayList<>(arguments);
        List<VReg> allValues = new ArrayList<>(values);
        allArguments.add(0, new ArgValue(pointer.type(), 0, ArgFlags.SRET));
        allValues.add(0, pointer);
        return new CallLoweringInfo(
                callee,
                allArguments,
                allValues,
                List.of(),
                1,
                variadic,
                tail,
                mustTail,
                site,
                convention,
                unwinds,
                statepoint);
    }

    CallLoweringInfo notInTailPosition() {
        return new CallLoweringInfo(
                callee,
                arguments,
                values,
                results,
                resultAlignment,
                variadic,
                null,
                false,
                site,
                convention,
                unwinds,
                statepoint);
    }
}
