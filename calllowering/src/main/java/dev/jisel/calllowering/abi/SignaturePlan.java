package dev.jisel.calllowering.abi;

import dev.jisel.calllowering.ArgFlags;
import dev.jisel.calllowering.ArgValue;
import dev.jisel.calllowering.CallConv;
import dev.jisel.calllowering.CallLowering;
import dev.jisel.calllowering.CallPlan;
import dev.jisel.calllowering.CallingConvention;
import dev.jisel.ir.Attributes;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.PointerType;
import dev.jisel.mir.LLT;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Where a target's convention puts the values of an IR signature.
 *
 * @param results empty if the result is demoted
 * @param arguments these begin with the hidden pointer if the result is demoted
 * @param starts for each argument, the index of its first assignment; and at the end, the number of assignments
 */
public record SignaturePlan(
        List<CallingConvention.Parts> resultParts,
        boolean demoted,
        CallPlan results,
        CallPlan arguments,
        List<Integer> starts) {
    /** Plans a call in the C convention, or throws {@link InputError} if the target refuses it. */
    public static SignaturePlan of(Signature<Param> signature, CallLowering lowering, DataLayout layout) {
        return of(signature, lowering, lowering.conventions().get(0), layout);
    }

    /** Plans a call, or throws {@link InputError} if the target refuses it. */
    public static SignaturePlan of(
            Signature<Param> signature, CallLowering lowering, CallConv convention, DataLayout layout) {
        List<ArgValue> results = new ArrayList<>();
        ArgValue.split(signature.result().type(), signature.result().attributes(), false, layout, results);
        lowering.checkSignature(Attributes.NONE, results);
        List<CallingConvention.Parts> parts = lowering.getReturnInfo(convention, results);
        boolean demoted = lowering.isDemoted(convention, parts);
        List<ArgValue> values = new ArrayList<>();
        if (demoted) {
            values.add(new ArgValue(LLT.of(PointerType.PTR, layout), 0, ArgFlags.SRET));
        }
        List<Integer> starts = new ArrayList<>(List.of(values.size()));
        for (Param argument : signature.arguments()) {
            ArgValue.split(argument.type(), argument.attributes(), starts.size() > signature.named(), layout, values);
            starts.add(values.size());
        }
        lowering.checkSignature(Attributes.NONE, values);
        convention.check(values, results, signature.variadic());
        CallPlan returned = convention.rules().planResults(demoted ? List.of() : parts);
        return new SignaturePlan(
                parts,
                demoted,
                Objects.requireNonNull(returned, "canLowerReturn accepts what the convention does not"),
                convention.rules().planArguments(values, signature.variadic()),
                List.copyOf(starts));
    }

    /** The assignments of an argument: one for each scalar or vector in it. */
    public List<CallPlan.Assignment> argument(int index) {
        return arguments.assignments().subList(starts.get(index), starts.get(index + 1));
    }

    /**
     * Checks that lowering can carry this plan out.
     *
     * @throws InputError if it cannot
     */
    public void check(CallLowering lowering, CallConv convention, DataLayout layout) {
        LLT pointer = LLT.of(PointerType.PTR, layout);
        lowering.checkPlan(convention, arguments, false, pointer);
        lowering.checkPlan(convention, results, true, pointer);
    }
}
