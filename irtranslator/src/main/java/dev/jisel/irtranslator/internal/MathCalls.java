package dev.jisel.irtranslator.internal;

import static dev.jisel.mir.Opcode.*;

import dev.jisel.ir.InputError;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.IntType;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The math intrinsics that no target has an instruction for. They become calls to libm and libgcc at once. */
final class MathCalls {
    private MathCalls() {}

    /** Calls the C function for each lane. An integer argument is an {@code int}, an integer result a {@code long long}. */
    static void lanewise(IntrinsicCall call, String name) {
        String suffix = switch (working(call).format()) {
            case DOUBLE -> "";
            case X86_FP80, FP128 ->
                working(call) == call.lowering().longDouble()
                        ? "l"
                        : "f" + working(call).bits();
            default -> "f";
        };
        callEachLane(call, name + suffix);
    }

    static void integerPower(IntrinsicCall call) {
        Instruction instruction = call.instruction();
        if (call.argumentCount() != 2
                || !instruction.operand(1).type().equals(instruction.type())
                || !(instruction.operand(2).type() instanceof IntType)) {
            throw new InputError("llvm.powi takes a float and an integer");
        }
        String mode = switch (working(call).format()) {
            case DOUBLE -> "df";
            case X86_FP80 -> "xf";
            case FP128 -> "tf";
            default -> "sf";
        };
        callEachLane(call, "__powi" + mode + "2");
    }

    /** The float type of the C function: the 16-bit formats go through {@code float}. */
    private static LLT working(IntrinsicCall call) {
        LLT type = call.values().typeOf(call.instruction().operand(1)).element();
        return type.bits() < 32 ? LLT.F32 : type;
    }

    private static void callEachLane(IntrinsicCall call, String function) {
        CodeBuilder builder = call.builder();
        LLT working = working(call);
        LLT element = call.type().element();
        LLT integer = call.lowering().intType();
        List<VReg[]> columns = new ArrayList<>();
        for (VReg argument : call.arguments()) {
            columns.add(builder.unmerge(argument.type().element(), argument));
        }
        VReg[] lanes = new VReg[call.type().length()];
        for (int lane = 0; lane < lanes.length; lane++) {
            VReg[] arguments = new VReg[columns.size()];
            for (int i = 0; i < arguments.length; i++) {
                VReg value = columns.get(i)[Math.min(lane, columns.get(i).length - 1)];
                if (value.type().isScalar() && value.type().bits() > integer.bits()) {
                    throw new InputError("an exponent wider than " + integer.bits() + " bits is not supported");
                }
                arguments[i] = value.type().isScalar()
                        ? builder.resize(G_SEXT, integer, value)
                        : value.type() == working ? value : builder.build(G_FPEXT, working, value);
            }
            VReg result = Objects.requireNonNull(call.lowering()
                    .lowerLibcall(builder, function, element.isScalar() ? LLT.S64 : working, true, arguments));
            lanes[lane] = element.isScalar()
                    ? builder.resize(G_SEXT, element, result)
                    : element == working ? result : builder.build(G_FPTRUNC, element, result);
        }
        call.define(builder.merge(call.type(), lanes));
    }
}
