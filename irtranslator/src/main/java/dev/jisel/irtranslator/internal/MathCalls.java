package dev.jisel.irtranslator.internal;

import static dev.jisel.mir.Opcode.*;
import static dev.jisel.mir.Opcode.G_FMUL;

import dev.jisel.ir.DataLayout;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.IntType;
import dev.jisel.irtranslator.internal.Intrinsics.Rule;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The math intrinsics that no target has an instruction for. They become calls to libm and libgcc at once. */
final class MathCalls {
    private MathCalls() {}

    static @Nullable Rule rule(String name) {
        return switch (name) {
            case "sin",
                    "cos",
                    "tan",
                    "asin",
                    "acos",
                    "atan",
                    "sinh",
                    "cosh",
                    "tanh",
                    "exp",
                    "exp2",
                    "exp10",
                    "log",
                    "log2",
                    "log10" -> new Rule("F=F", call -> lanewise(call, name));
            case "pow", "atan2" -> new Rule("F=FF", call -> lanewise(call, name));
            case "ldexp" -> new Rule("F=Fi", call -> lanewise(call, name));
            case "frexp", "modf" -> new Rule("*=F", call -> withSecondResult(call, name));
            case "sincos" -> new Rule("*=F", MathCalls::sineAndCosine);
            case "powi" -> new Rule("F=*", MathCalls::integerPower);
            case "lround", "llround", "lrint", "llrint" ->
                new Rule("i=F", call -> lanewise(call, name.startsWith("ll") ? name : "l" + name));

            default -> null;
        };
    }

    /**
     * Calls the C function for each lane. An integer argument is an {@code int}, an integer result a {@code long long}.
     */
    static void lanewise(IntrinsicCall call, String name) {
        call.define(callEachLane(call, call.type(), name + suffix(call)));
    }

    private static void sineAndCosine(IntrinsicCall call) {
        LLT type = call.values().typeOf(call.instruction().operand(1));
        call.define(callEachLane(call, type, "sin" + suffix(call)), callEachLane(call, type, "cos" + suffix(call)));
    }

    /** Calls {@code frexp} or {@code modf}, which give their second result through a pointer. */
    private static void withSecondResult(IntrinsicCall call, String name) {
        CodeBuilder builder = call.builder();
        List<LLT> types = call.values().leafTypes(call.instruction());
        call.require(types.size() == 2 && types.get(0).length() == types.get(1).length());
        LLT second = types.get(1).element().isScalar() ? call.lowering().intType() : working(call);
        int alignment = Math.min(
                Integer.highestOneBit(2 * second.bytes() - 1), call.lowering().stackAlignment());
        StackObject slot =
                builder.function().frame().addLocal(DataLayout.alignTo(second.bytes(), alignment), alignment);
        VReg[] firsts = builder.unmerge(types.get(0).element(), call.argument(0));
        VReg[] seconds = new VReg[firsts.length];
        for (int i = 0; i < firsts.length; i++) {
            VReg result = call.lowering()
                    .lowerLibcall(
                            builder,
                            name + suffix(call),
                            working(call),
                            true,
                            convert(builder, working(call), firsts[i]),
                            builder.frameIndex(slot));
            firsts[i] = convert(builder, types.get(0).element(), Objects.requireNonNull(result));
            seconds[i] = convert(
                    builder,
                    types.get(1).element(),
                    builder.loadValue(second, builder.frameIndex(slot), alignment, false));
        }
        call.define(builder.merge(types.get(0), firsts), builder.merge(types.get(1), seconds));
    }

    static void canonicalize(IntrinsicCall call) {
        call.define(quiet(call.builder(), call.argument(0)));
    }

    /** A product with one changes nothing but a signalling NaN. */
    private static VReg quiet(CodeBuilder builder, VReg value) {
        VReg one = convert(builder, value.type().element(), builder.constant(LLT.F32, Float.floatToIntBits(1)));
        return builder.binary(G_FMUL, value, builder.splat(value.type(), one));
    }

    /** A minimum or a maximum that passes over a signalling NaN too, which a processor's own instruction may not. */
    static void ignoringNaNs(IntrinsicCall call, Opcode opcode) {
        CodeBuilder builder = call.builder();
        VReg[] operands = call.arguments();
        if (call.values().environment().isLegal().test(opcode, call.type().element())) {
            Arrays.setAll(operands, i -> quiet(builder, operands[i]));
        }
        call.define(builder.build(opcode, call.type(), operands));
    }

    /** An integer as an integer of another width, or a float as a float. */
    private static VReg convert(CodeBuilder builder, LLT type, VReg value) {
        return type.isScalar() || type == value.type()
                ? builder.resize(G_SEXT, type, value)
                : builder.build(type.bits() < value.type().bits() ? G_FPTRUNC : G_FPEXT, type, value);
    }

    private static String suffix(IntrinsicCall call) {
        return switch (working(call).format()) {
            case DOUBLE -> "";
            case X86_FP80, FP128 ->
                working(call) == call.lowering().longDouble()
                        ? "l"
                        : "f" + working(call).bits();
            default -> "f";
        };
    }

    private static void integerPower(IntrinsicCall call) {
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
        call.define(callEachLane(call, call.type(), "__powi" + mode + "2"));
    }

    /** The float type of the C function: the 16-bit formats go through {@code float}. */
    private static LLT working(IntrinsicCall call) {
        LLT type = call.values().typeOf(call.instruction().operand(1)).element();
        return type.bits() < 32 ? LLT.F32 : type;
    }

    private static VReg callEachLane(IntrinsicCall call, LLT type, String function) {
        CodeBuilder builder = call.builder();
        LLT working = working(call);
        LLT element = type.element();
        LLT integer = call.lowering().intType();
        List<VReg[]> columns = new ArrayList<>();
        for (VReg argument : call.arguments()) {
            columns.add(builder.unmerge(argument.type().element(), argument));
        }
        VReg[] lanes = new VReg[type.length()];
        for (int lane = 0; lane < lanes.length; lane++) {
            VReg[] arguments = new VReg[columns.size()];
            for (int i = 0; i < arguments.length; i++) {
                VReg value = columns.get(i)[Math.min(lane, columns.get(i).length - 1)];
                if (value.type().isScalar() && value.type().bits() > integer.bits()) {
                    throw new InputError("an exponent wider than " + integer.bits() + " bits is not supported");
                }
                arguments[i] = convert(builder, value.type().isScalar() ? integer : working, value);
            }
            VReg result = Objects.requireNonNull(call.lowering()
                    .lowerLibcall(builder, function, element.isScalar() ? LLT.S64 : working, true, arguments));
            lanes[lane] = convert(builder, element, result);
        }
        return builder.merge(type, lanes);
    }
}
