package dev.jisel.calllowering;

import dev.jisel.mir.PhysReg;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.VReg;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The signature of the function that is being translated, and what call lowering has decided about it. */
public final class FunctionLoweringInfo {
    private final List<ArgValue> arguments;
    private final List<ArgValue> results;
    private final int resultAlignment;
    private final boolean variadic;
    private boolean canLowerReturn = true;
    private final Map<PhysReg, VReg> forwarded = new LinkedHashMap<>();
    private final Map<Integer, VReg> references = new HashMap<>();
    private final Map<PhysReg, VReg> preservedArguments = new HashMap<>();
    private final @Nullable CallConv convention;
    private boolean forwardsVariadics;
    private @Nullable SwiftError swiftError;
    private @Nullable VReg sretPointer;
    private @Nullable CallPlan argumentPlan;
    private @Nullable StackObject registerSaveArea;

    /** Where the function keeps its {@code swifterror} value, and the register that takes it back to the caller. */
    record SwiftError(StackObject slot, PhysReg register) {}

    /** A function of the C convention. */
    public FunctionLoweringInfo(
            List<ArgValue> arguments, List<ArgValue> results, int resultAlignment, boolean variadic) {
        this(null, arguments, results, resultAlignment, variadic);
    }

    public FunctionLoweringInfo(
            @Nullable CallConv convention,
            List<ArgValue> arguments,
            List<ArgValue> results,
            int resultAlignment,
            boolean variadic) {
        this.convention = convention;
        this.arguments = arguments;
        this.results = results;
        this.resultAlignment = resultAlignment;
        this.variadic = variadic;
    }

    /** Null for C's; {@link CallLowering#conventionOf} never is. */
    @Nullable
    CallConv convention() {
        return convention;
    }

    @Nullable
    SwiftError swiftError() {
        return swiftError;
    }

    void setSwiftError(SwiftError swiftError) {
        this.swiftError = swiftError;
    }

    /** The arguments that came in registers which the function has to preserve. */
    Map<PhysReg, VReg> preservedArguments() {
        return preservedArguments;
    }

    public List<ArgValue> arguments() {
        return arguments;
    }

    public List<ArgValue> results() {
        return results;
    }

    public int resultAlignment() {
        return resultAlignment;
    }

    public boolean isVariadic() {
        return variadic;
    }

    /** False if the result is demoted: stored through a hidden pointer, and not returned in registers. */
    public boolean canLowerReturn() {
        return canLowerReturn;
    }

    void setCanLowerReturn(boolean canLowerReturn) {
        this.canLowerReturn = canLowerReturn;
    }

    /** The pointer to the result, be it an {@code sret} argument or the hidden one. */
    public @Nullable VReg sretPointer() {
        return sretPointer;
    }

    void setSretPointer(VReg pointer) {
        sretPointer = pointer;
    }

    /** Where the formal arguments arrive, the hidden pointer included. */
    public CallPlan argumentPlan() {
        return Objects.requireNonNull(argumentPlan, "the formal arguments are not lowered yet");
    }

    void setArgumentPlan(CallPlan plan) {
        argumentPlan = plan;
    }

    /** Says, before the arguments are lowered, that a {@code musttail} call passes the variadic ones on. */
    public void setForwardsVariadics() {
        forwardsVariadics = true;
    }

    boolean forwardsVariadics() {
        return forwardsVariadics;
    }

    /** What the registers that may carry variadic arguments held at the start. */
    Map<PhysReg, VReg> forwarded() {
        return forwarded;
    }

    /** The addresses of the arguments that came by reference, by their places in the plan. */
    Map<Integer, VReg> references() {
        return references;
    }

    /** Where a variadic function keeps its argument registers. */
    public StackObject registerSaveArea() {
        return Objects.requireNonNull(registerSaveArea, "not a variadic function");
    }

    public void setRegisterSaveArea(StackObject area) {
        registerSaveArea = area;
    }
}
