package dev.jisel.calllowering;

import dev.jisel.ir.InputError;
import dev.jisel.mir.CallEffects;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.Site;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Emits one call whose result, if any, comes back in registers: as a call, a patch point or a jump. */
final class OutgoingCall {
    private final CallLowering lowering;
    private final CodeBuilder builder;
    private final CallLoweringInfo call;
    private final CallConv convention;
    private final CallPlan plan;
    private final CallPlan results;

    /** Which argument is {@code swifterror}, or -1. */
    private final int error;

    OutgoingCall(CallLowering lowering, CodeBuilder builder, CallLoweringInfo call) {
        this.lowering = lowering;
        this.builder = builder;
        this.call = call;
        this.convention = lowering.conventionOf(call);
        LLT pointer = builder.function().pointerType();
        this.plan = lowering.plans().forArguments(convention, call.arguments(), call.variadic(), pointer);
        this.results = lowering.plans().forResults(convention, call.results(), pointer);
        this.error = swiftErrorAmong(call.arguments());
    }

    static int swiftErrorAmong(List<ArgValue> arguments) {
        for (int i = 0; i < arguments.size(); i++) {
            if (arguments.get(i).flags().role() == ArgFlags.Role.SWIFTERROR) {
                return i;
            }
        }
        return -1;
    }

    static PhysReg registerOf(CallPlan plan, int value) {
        PhysReg register = plan.assignments().get(value).locations().get(0).register();
        if (register == null) {
            throw new InputError("a swifterror argument on the stack is not supported");
        }
        return register;
    }

    /** Returns a register for each result, or null if the call has become a jump. */
    @Nullable
    List<VReg> emit() {
        FunctionLoweringInfo caller = call.tailOf();
        if (caller != null) {
            boolean guaranteed = call.mustTail()
                    || (convention.is(CallConv.Trait.CALLEE_POPS) && convention == lowering.conventionOf(caller));
            String obstacle = obstacleToJump(caller);
            if (obstacle != null && guaranteed) {
                throw new InputError("a guaranteed tail call is not supported here: " + obstacle);
            }
            if (obstacle == null
                    && (guaranteed || (plan.fitsRegisters() && lowering.mayTailCall(caller, plan, results)))) {
                jump(caller);
                return null;
            }
        }
        return call();
    }

    /** Why the callee cannot return to the caller's caller; null if it can. */
    private @Nullable String obstacleToJump(FunctionLoweringInfo caller) {
        CallConv own = lowering.conventionOf(caller);
        if (own.is(CallConv.Trait.HANDLER)
                || own.is(CallConv.Trait.CALLEE_POPS) != convention.is(CallConv.Trait.CALLEE_POPS)
                || !convention.preservesAsMuchAs(own)) {
            return "'" + convention + "' does not return as '" + own + "' does";
        }
        if (error >= 0 || caller.swiftError() != null) {
            return "a swifterror value has to be passed back";
        }
        if (own != convention
                && !caller.results().isEmpty()
                && caller.canLowerReturn()
                && !lowering.planResults(own, caller.results()).registers().equals(results.registers())) {
            return "the result would be in other registers";
        }
        // The epilogue puts such a register back, which does no harm only if it is passed on as it came.
        for (int i = 0; i < plan.assignments().size(); i++) {
            for (Location location : plan.assignments().get(i).locations()) {
                PhysReg register = location.register();
                if (register != null
                        && own.preserves(register)
                        && caller.preservedArguments().get(register)
                                != call.values().get(i)) {
                    return "it passes an argument in " + register.name() + ", which the caller has to preserve";
                }
            }
        }
        return null;
    }

    private void jump(FunctionLoweringInfo caller) {
        long popped = lowering.poppedBytes(lowering.conventionOf(caller), caller.argumentPlan())
                - lowering.poppedBytes(convention, plan);
        // The arguments move with the stack pointer, and so does a return address below them.
        boolean movesReturnAddress = popped != 0 && lowering.returnAddressBytes() > 0;
        LLT pointer = builder.function().pointerType();
        VReg returnAddress =
                movesReturnAddress ? builder.loadValue(pointer, returnAddressSlot(0), pointer.bytes(), true) : null;
        List<VReg> parts = lowering.marshaller().prepare(builder, plan, call.values(), caller, popped);
        if (returnAddress != null) {
            builder.storeValue(returnAddress, returnAddressSlot(popped), pointer.bytes(), true);
        }
        transfer(Opcode.G_TAIL_CALL, List.of(), parts, convention.effects(popped));
    }

    private VReg returnAddressSlot(long shift) {
        int bytes = lowering.returnAddressBytes();
        return builder.frameIndex(
                builder.function().frame().add(StackObject.Kind.INCOMING, bytes, bytes, shift - bytes));
    }

    private List<VReg> call() {
        FrameInfo frame = builder.function().frame();
        long popped = lowering.poppedBytes(convention, plan);
        if (popped != 0) {
            // The callee's tail calls move the stack pointer, so only a frame pointer lets an unwinder through.
            frame.set(FrameInfo.Flag.FRAME_POINTER);
        }
        LLT pointer = builder.function().pointerType();
        List<VReg> values = call.values();
        List<PhysReg> defs = results.registers();
        if (error >= 0) {
            values = new ArrayList<>(values);
            values.set(error, builder.loadValue(pointer, values.get(error), pointer.bytes(), false));
            defs.add(registerOf(plan, error));
        }
        MachineOperand area = MachineOperand.Imm.of(Math.max(popped, plan.stackBytes()));
        frame.requireCallAlignment(Math.max(lowering.stackAlignment(), plan.stackAlignment()));
        builder.emit(Opcode.ADJCALLSTACKDOWN, area);
        transfer(
                call.site().isEmpty() ? Opcode.G_CALL : Opcode.G_PATCHPOINT,
                defs,
                lowering.marshaller().prepare(builder, plan, values, null, 0),
                effects(popped));
        if (!call.statepoint().isEmpty()) {
            // Inside the call sequence, no other call can come between the two.
            builder.emit(Opcode.G_STACKMAP, call.statepoint().toArray(new MachineOperand[0]));
        }
        builder.emit(Opcode.ADJCALLSTACKUP, area);
        VReg thrown = error < 0 ? null : lowering.copyFromRegister(builder, pointer, registerOf(plan, error));
        List<VReg> received = lowering.marshaller().receive(builder, results, new HashMap<>());
        if (thrown != null) {
            builder.storeValue(thrown, call.values().get(error), pointer.bytes(), false);
        }
        return received;
    }

    /** An unwinder puts back only the registers that C preserves, and does not know what a callee has popped. */
    private @Nullable CallEffects effects(long popped) {
        CallConv c = lowering.conventions().get(0);
        if (!call.unwinds() || (popped == 0 && c.preservesAsMuchAs(convention))) {
            return convention.effects(popped);
        }
        if (popped != 0 || !convention.preservesAsMuchAs(c)) {
            throw convention.refusal("an invoke");
        }
        return c.effects(0);
    }

    private void transfer(Opcode opcode, List<PhysReg> defs, List<VReg> parts, @Nullable CallEffects effects) {
        List<PhysReg> uses = plan.registers();
        for (int i = 0; i < parts.size(); i++) {
            lowering.copyToRegister(builder, uses.get(i), parts.get(i));
        }
        FunctionLoweringInfo caller = call.tailOf();
        if (call.mustTail() && caller != null) {
            for (Map.Entry<PhysReg, VReg> forwarded : caller.forwarded().entrySet()) {
                lowering.copyToRegister(builder, forwarded.getKey(), forwarded.getValue());
                uses.add(forwarded.getKey());
            }
        } else {
            lowering.passExtraRegisters(builder, call, plan, uses);
        }
        builder.insert(opcode.desc(), defs.size(), null, operands(defs, uses)).setCallEffects(effects);
    }

    private MachineOperand[] operands(List<PhysReg> defs, List<PhysReg> uses) {
        if (!call.site().isEmpty()) {
            List<MachineOperand> operands = new ArrayList<>(defs);
            operands.addAll(call.site());
            uses.forEach(register -> Site.addEntry(operands, Site.Kind.ARGUMENT, 0, register, 0));
            return operands.toArray(new MachineOperand[0]);
        }
        int callee = defs.size();
        MachineOperand[] operands = new MachineOperand[callee + 1 + uses.size()];
        for (int i = 0; i < operands.length; i++) {
            operands[i] = i < callee ? defs.get(i) : i == callee ? call.callee() : uses.get(i - callee - 1);
        }
        return operands;
    }
}
