package dev.jisel.x86;

import static dev.jisel.mir.InstrDesc.Trait.SIDE_EFFECTS;

import dev.jisel.calllowering.ArgValue;
import dev.jisel.calllowering.FunctionLoweringInfo;
import dev.jisel.ir.Attributes;
import dev.jisel.ir.InputError;
import dev.jisel.mir.CallEffects;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.LLT;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.VReg;
import java.util.List;
import java.util.Set;

/**
 * Functions of {@code x86_intrcc}. In place of a return address the processor pushes the interrupted state, and below that,
 * for some exceptions, an error code. A handler takes the address of the first, and the second if there is one.
 */
final class InterruptHandlers {
    static final X86Row IRET = X86Row.sequence("IRET64", "iretq", "48cf", X86Instructions.LEAVE, List.of());
    private static final X86Row CLD = X86Row.sequence("CLD", "cld", "fc", Set.of(SIDE_EFFECTS), List.of());

    private InterruptHandlers() {}

    static List<VReg> enter(CodeBuilder builder, FunctionLoweringInfo info, X86Subtarget subtarget) {
        List<ArgValue> arguments = info.arguments();
        boolean hasCode = arguments.size() == 2 && arguments.get(1).type() == LLT.S64;
        if ((arguments.size() != 1 && !hasCode) || arguments.get(0).flags().byval() == null) {
            throw new InputError("a function of 'x86_intrcc' takes a byval pointer, and may take an i64 after it");
        }
        // These bring registers that would not be saved, or another way to return.
        for (String feature : List.of("avx512f", "egpr", "uintr")) {
            if (subtarget.features().contains(feature)) {
                throw new InputError("'x86_intrcc' is not supported with the feature '" + feature + "'");
            }
        }
        if (subtarget.features().contains("sse") && !subtarget.sse()) {
            throw new InputError("'x86_intrcc' is not supported where SSE is on and its registers are not used");
        }
        FrameInfo frame = builder.function().frame();
        if (!builder.function().origin().attributes().has(Attributes.Flag.NAKED)) {
            // The interrupted code may have been copying backwards.
            builder.emit(CLD);
        }
        VReg lowest = builder.frameIndex(frame.add(StackObject.Kind.INCOMING, hasCode ? 48 : 40, 8, -8));
        if (!hasCode) {
            return List.of(lowest);
        }
        // With an error code, the stack pointer is a word off from where a call leaves it.
        frame.requireCallAlignment(32);
        return List.of(builder.offset(lowest, 8), builder.loadValue(LLT.S64, lowest, 8, false));
    }

    /** The epilogue drops the error code. */
    static void leave(CodeBuilder builder, FunctionLoweringInfo info) {
        builder.emit(IRET).setCallEffects(info.arguments().size() == 2 ? new CallEffects(null, 8) : null);
    }
}
