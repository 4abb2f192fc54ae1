package dev.jisel.irtranslator.internal;

import static dev.jisel.mir.Opcode.G_ADD;
import static dev.jisel.mir.Opcode.G_PTR_ADD;
import static dev.jisel.mir.Opcode.G_ZEXT;

import dev.jisel.ir.Attributes;
import dev.jisel.ir.Condition;
import dev.jisel.ir.Constant;
import dev.jisel.ir.Function;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.IntType;
import dev.jisel.ir.Value;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.VReg;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Translates {@code memcpy}, {@code memmove} and {@code memset}, and short comparisons. Their {@code inline} forms never call a function, and neither do those that reach beyond address space 0. */
final class MemoryCalls {
    /** An inline form of any other length becomes a loop. */
    private static final int LONGEST_UNROLLED = 4096;

    private static final int LONGEST_UNROLLED_ELSEWHERE = 4;

    private MemoryCalls() {}

    static void copy(IntrinsicCall call, boolean mayOverlap, boolean inline) {
        CodeBuilder b = call.builder();
        boolean isVolatile = call.constant(3) != 0;
        boolean toElsewhere = isElsewhere(call, 0);
        boolean elsewhere = isElsewhere(call, 1) || toElsewhere;
        if (isLoop(call, inline, elsewhere)) {
            VReg to = call.pointer(0).address();
            VReg from = call.pointer(1).address();
            // Two address spaces may be views of one memory.
            VReg backwards = !mayOverlap
                    ? null
                    : b.compare(
                            Condition.UGT,
                            to,
                            from.type() == to.type()
                                    ? from
                                    : call.values().environment().target().castAddress(b, to.type(), from));
            storeEachByte(call, backwards, index -> b.loadValue(LLT.S8, at(b, from, index), 1, isVolatile));
        } else {
            call.lowering()
                    .memory()
                    .copy(
                            b,
                            call.pointer(0),
                            call.pointer(1),
                            call.argument(2),
                            mayOverlap,
                            isVolatile,
                            inline || elsewhere);
        }
    }

    static void fill(IntrinsicCall call, boolean inline) {
        boolean elsewhere = isElsewhere(call, 0);
        if (isLoop(call, inline, elsewhere)) {
            storeEachByte(call, null, index -> call.argument(1));
        } else {
            call.lowering()
                    .memory()
                    .fill(
                            call.builder(),
                            call.pointer(0),
                            call.argument(1),
                            call.argument(2),
                            call.constant(3) != 0,
                            inline || elsewhere);
        }
    }

    /** Translates a call if it is one of the C library's {@code memcmp} or {@code bcmp}, on a few bytes. */
    static boolean compare(Instruction call, Function callee, Attributes caller, Values values) {
        boolean ordered = callee.name().equals("memcmp");
        if ((!ordered && !callee.name().equals("bcmp"))
                || !values.environment().optimize()
                || !callee.isDeclaration()
                || call.kind() != Instruction.Kind.CALL
                || call.detail(Instruction.Call.class).tail() == Instruction.Tail.MUSTTAIL
                || Calls.has(call, Attributes.Flag.NOBUILTIN)
                || caller.has(Attributes.Key.NO_BUILTINS)
                || caller.has(Attributes.Key.NO_BUILTIN_MEMCMP)
                || caller.has(Attributes.Key.NO_BUILTIN_BCMP)
                || !(call.type() instanceof IntType)
                || call.operandCount() != 4
                || !(call.operand(3) instanceof Constant.Int size)
                || !isPlainPointer(call.operand(1), values)
                || !isPlainPointer(call.operand(2), values)) {
            return false;
        }
        VReg result = values.environment()
                .calls()
                .memory()
                .compare(
                        values.builder(),
                        values.typeOf(call),
                        values.operand(call, 1),
                        values.operand(call, 2),
                        size.value(),
                        ordered);
        if (result != null) {
            values.define(call, result);
        }
        return result != null;
    }

    private static boolean isPlainPointer(Value value, Values values) {
        return !value.type().isAggregate()
                && values.typeOf(value) == values.builder().function().pointerType();
    }

    /** Whether a pointer is of an address space that the C library does not reach. */
    private static boolean isElsewhere(IntrinsicCall call, int argument) {
        LLT type = call.pointer(argument).address().type();
        call.require(type.isPointer());
        call.values().checkAddressSpace(call.instruction(), type);
        return type.addressSpace() != 0;
    }

    private static boolean isLoop(IntrinsicCall call, boolean inline, boolean elsewhere) {
        return (inline || elsewhere)
                && !(call.instruction().operand(3) instanceof Constant.Int size
                        && size.value() >= 0
                        && size.value() <= (elsewhere ? LONGEST_UNROLLED_ELSEWHERE : LONGEST_UNROLLED));
    }

    private static VReg at(CodeBuilder b, VReg start, VReg index) {
        return b.build(
                G_PTR_ADD, start.type(), start, b.resize(G_ZEXT, start.type().asScalar(), index));
    }

    private static void storeEachByte(IntrinsicCall call, @Nullable VReg backwards, UnaryOperator<VReg> byteAt) {
        CodeBuilder b = call.builder();
        VReg to = call.pointer(0).address();
        VReg size = b.resize(G_ZEXT, to.type().asScalar(), call.argument(2));
        VReg zero = b.constant(size.type(), 0);
        MachineBasicBlock loop = b.function().newBlock();
        MachineBasicBlock done = b.function().newBlock();
        b.branch(b.compare(Condition.NE, size, zero), loop, ControlFlow.LIKELY, done, 1);
        b.enter(loop);
        VReg index = b.phi(size.type());
        VReg offset = backwards == null ? index : b.select(backwards, b.add(size, b.not(index)), index);
        b.storeValue(byteAt.apply(offset), at(b, to, offset), 1, call.constant(3) != 0);
        VReg next = b.binary(G_ADD, index, 1);
        b.branch(b.compare(Condition.NE, next, size), loop, ControlFlow.LIKELY, done, 1);
        b.completePhi(loop, index, List.of(zero, next));
        b.enter(done);
    }
}
