package dev.jisel.irtranslator.internal;

import static dev.jisel.mir.Opcode.G_ADD;
import static dev.jisel.mir.Opcode.G_PTR_ADD;
import static dev.jisel.mir.Opcode.G_ZEXT;

import dev.jisel.ir.Condition;
import dev.jisel.ir.Constant;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.VReg;
import java.util.List;
import java.util.function.UnaryOperator;

/** Translates {@code memcpy}, {@code memmove} and {@code memset}. Their {@code inline} forms never call a function. */
final class MemoryCalls {
    /** An inline form of any other length becomes a loop. */
    private static final int LONGEST_UNROLLED = 4096;

    private MemoryCalls() {}

    static void copy(IntrinsicCall call, boolean mayOverlap, boolean inline) {
        CodeBuilder b = call.builder();
        boolean isVolatile = call.constant(3) != 0;
        if (inline && !isShort(call)) {
            VReg from = call.argument(1);
            storeEachByte(
                    call, index -> b.loadValue(LLT.S8, b.build(G_PTR_ADD, from.type(), from, index), 1, isVolatile));
        } else {
            call.lowering()
                    .memory()
                    .copy(b, call.pointer(0), call.pointer(1), call.argument(2), mayOverlap, isVolatile, inline);
        }
    }

    static void fill(IntrinsicCall call, boolean inline) {
        if (inline && !isShort(call)) {
            storeEachByte(call, index -> call.argument(1));
        } else {
            call.lowering()
                    .memory()
                    .fill(
                            call.builder(),
                            call.pointer(0),
                            call.argument(1),
                            call.argument(2),
                            call.constant(3) != 0,
                            inline);
        }
    }

    private static boolean isShort(IntrinsicCall call) {
        return call.instruction().operand(3) instanceof Constant.Int size
                && size.value() >= 0
                && size.value() <= LONGEST_UNROLLED;
    }

    private static void storeEachByte(IntrinsicCall call, UnaryOperator<VReg> byteAt) {
        CodeBuilder b = call.builder();
        VReg to = call.argument(0);
        VReg size = b.resize(G_ZEXT, to.type().asScalar(), call.argument(2));
        VReg zero = b.constant(size.type(), 0);
        MachineBasicBlock loop = b.function().newBlock();
        MachineBasicBlock done = b.function().newBlock();
        b.branch(b.compare(Condition.NE, size, zero), loop, ControlFlow.LIKELY, done, 1);
        b.enter(loop);
        VReg index = b.phi(size.type());
        b.storeValue(byteAt.apply(index), b.build(G_PTR_ADD, to.type(), to, index), 1, call.constant(3) != 0);
        VReg next = b.binary(G_ADD, index, 1);
        b.branch(b.compare(Condition.NE, next, size), loop, ControlFlow.LIKELY, done, 1);
        b.completePhi(loop, index, List.of(zero, next));
        b.enter(done);
    }
}
