package dev.jisel.avr;

import dev.jisel.calllowering.ArgValue;
import dev.jisel.calllowering.CallLowering;
import dev.jisel.calllowering.CallPlan;
import dev.jisel.calllowering.FunctionLoweringInfo;
import dev.jisel.ir.Attributes;
import dev.jisel.ir.InputError;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import java.util.Collections;
import java.util.List;

/**
 * What AVR adds to plain calls: a 16-bit {@code int}, a 32-bit {@code double}, and arguments in preserved registers.
 */
final class AVRCallLowering extends CallLowering {
    AVRCallLowering() {
        super(new AVRCallingConvention(), 1, List.of(LLT.S8), true);
    }

    @Override
    public int vaListSize() {
        return 2;
    }

    @Override
    public LLT intType() {
        return LLT.S16;
    }

    @Override
    public LLT longDouble() {
        return LLT.F32;
    }

    @Override
    public void checkSignature(Attributes function, List<ArgValue> values) {
        if (function.string("interrupt") != null || function.string("signal") != null) {
            throw new InputError("interrupt handlers are not supported");
        }
    }

    /**
     * The plain names of libm take 32-bit floats, and avr-libc has no others. Where there are 64-bit ones, they end in
     * l.
     */
    @Override
    protected String libcallName(String name, List<ArgValue> arguments) {
        if (name.startsWith("__") || arguments.isEmpty()) {
            return name;
        }
        LLT type = arguments.get(0).type();
        return type == LLT.F32 ? name.substring(0, name.length() - 1) : type == LLT.F64 ? name + "l" : name;
    }

    @Override
    protected boolean mayTailCall(FunctionLoweringInfo caller, CallPlan arguments, CallPlan results) {
        return survivesEpilogue(arguments.registers());
    }

    /** An epilogue gives r8 to r17 their old values back, even if they carry arguments. */
    static boolean survivesEpilogue(List<? extends MachineOperand> operands) {
        return Collections.disjoint(operands, AVRRegisters.INFO.calleeSaved());
    }
}
