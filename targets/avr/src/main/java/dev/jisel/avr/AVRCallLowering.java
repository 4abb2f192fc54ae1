package dev.jisel.avr;

import dev.jisel.calllowering.ArgValue;
import dev.jisel.calllowering.CallConv;
import dev.jisel.calllowering.CallLowering;
import dev.jisel.calllowering.CallingConvention;
import dev.jisel.calllowering.FunctionLoweringInfo;
import dev.jisel.ir.Attributes;
import dev.jisel.ir.CallAttributes;
import dev.jisel.mir.ClobberSet;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.VReg;
import java.util.List;

/**
 * What AVR adds to plain calls: a 16-bit {@code int}, a 32-bit {@code double}, and interrupt handlers.
 */
final class AVRCallLowering extends CallLowering {
    /** A handler that lets further interrupts in, and one that does not. */
    static final String INTERRUPT = "avr_intrcc";

    static final String SIGNAL = "avr_signalcc";

    AVRCallLowering() {
        super(table(), 1, List.of(LLT.S8), true);
    }

    private static List<CallConv> table() {
        CallingConvention rules = new AVRCallingConvention();
        return List.of(
                new CallConv(ClobberSet.ofC(AVRRegisters.INFO), rules),
                new CallConv(
                        new ClobberSet(INTERRUPT, AVRRegisters.INFO, AVRRegisters.GPR.registers()),
                        rules,
                        CallConv.Trait.HANDLER),
                new CallConv(
                        new ClobberSet(SIGNAL, AVRRegisters.INFO, AVRRegisters.GPR.registers()),
                        rules,
                        CallConv.Trait.HANDLER));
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
    public CallConv conventionOfDefinition(CallAttributes signature) {
        Attributes function = signature.function();
        return convention(
                function.get(Attributes.Key.INTERRUPT) != null
                        ? INTERRUPT
                        : function.get(Attributes.Key.SIGNAL) != null ? SIGNAL : signature.convention());
    }

    @Override
    public void lowerReturn(CodeBuilder builder, FunctionLoweringInfo info, List<VReg> values) {
        if (conventionOf(info).is(CallConv.Trait.HANDLER)) {
            builder.emit(AVRInstructions.RETI);
        } else {
            super.lowerReturn(builder, info, values);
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
}
