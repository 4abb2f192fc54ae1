package dev.jisel.irtranslator.internal;

import dev.jisel.calllowering.CallLowering;
import dev.jisel.calllowering.FunctionLoweringInfo;
import dev.jisel.calllowering.MemoryIntrinsics;
import dev.jisel.ir.Constant;
import dev.jisel.ir.FloatType;
import dev.jisel.ir.Function;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.IntType;
import dev.jisel.ir.Metadata;
import dev.jisel.ir.Names;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.StructType;
import dev.jisel.ir.Type;
import dev.jisel.ir.Value;
import dev.jisel.ir.VectorType;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MemoryAccess;
import dev.jisel.mir.VReg;
import java.util.List;
import java.util.Objects;

/** A call of an intrinsic, with all that its translation needs. */
record IntrinsicCall(
        Instruction instruction,
        Values values,
        Exceptions exceptions,
        Distances distances,
        FunctionLoweringInfo function) {
    CodeBuilder builder() {
        return values.builder();
    }

    CallLowering lowering() {
        return values.environment().calls();
    }

    /** The number of arguments, without the metadata that ends those of a constrained operation. */
    int argumentCount() {
        int count = instruction.argumentCount();
        while (count > 0 && instruction.operand(count) instanceof Metadata) {
            count--;
        }
        return count;
    }

    /** The string that an argument gives as metadata. */
    String metadata(int index) {
        String string = index >= 0
                        && index + 1 < instruction.operandCount()
                        && instruction.operand(index + 1) instanceof Metadata metadata
                ? metadata.string()
                : null;
        require(string != null);
        return Objects.requireNonNull(string);
    }

    /** Refuses a call whose operands do not meet a condition. */
    void require(boolean condition) {
        if (!condition) {
            throw new InputError("the intrinsic @" + Names.display(((Function) instruction.operand(0)).name())
                    + " does not take or return these types or constants");
        }
    }

    VReg argument(int index) {
        Type type = instruction.operand(index + 1).type();
        require(!type.isAggregate() && !(type instanceof SpecialType));
        return values.operand(instruction, index + 1);
    }

    VReg[] arguments() {
        VReg[] arguments = new VReg[argumentCount()];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = argument(i);
        }
        return arguments;
    }

    long constant(int index) {
        return ((Constant.Int) instruction.operand(index + 1)).value();
    }

    MemoryIntrinsics.Pointer pointer(int index) {
        long alignment = instruction
                .detail(Instruction.Call.class)
                .attributes()
                .parameter(index)
                .alignment();
        return new MemoryIntrinsics.Pointer(
                values.flatten(argument(index)), MemoryAccess.alignmentAt(Math.max(1, alignment), 0));
    }

    LLT type() {
        return values.typeOf(instruction);
    }

    void define(VReg... results) {
        values.define(instruction, List.of(results));
    }

    /**
     * Whether the call has this shape: the result, {@code =}, the arguments. {@code I} and {@code F} are integers and
     * floats, or vectors of them, of one type throughout; {@code i} and {@code f} any others of that length; {@code e}
     * an element of the last argument; {@code o} an {@code I} with a flag; {@code p} a pointer; {@code b} a byte;
     * {@code c} a constant integer; {@code v} void; {@code x} any scalar or vector; {@code _} the type of the result,
     * if there is no {@code I} or {@code F}. A shape of {@code *} takes any result or arguments.
     */
    boolean hasShape(String shape) {
        if (shape.endsWith("*")) {
            return matches(shape.charAt(0), instruction, instruction.type());
        }
        if (shape.length() - 2 != argumentCount()) {
            return false;
        }
        int first = Math.max(shape.indexOf('I', 2), shape.indexOf('F', 2));
        Type common =
                first < 0 ? instruction.type() : instruction.operand(first - 1).type();
        for (int i = 0; i < argumentCount(); i++) {
            if (!matches(shape.charAt(i + 2), instruction.operand(i + 1), common)) {
                return false;
            }
        }
        return matches(shape.charAt(0), instruction, common);
    }

    private static boolean matches(char letter, Value value, Type common) {
        Type type = value.type();
        return switch (letter) {
            case 'I' -> type.scalar() instanceof IntType && (type == common || type.equals(common));
            case 'F' -> type.scalar() instanceof FloatType && type.equals(common);
            case 'i' -> type.scalar() instanceof IntType && length(type) == length(common);
            case 'f' -> type.scalar() instanceof FloatType && length(type) == length(common);
            case 'e' -> type.equals(common.scalar());
            case 'o' ->
                type instanceof StructType pair
                        && pair.members()
                                .equals(List.of(
                                        common,
                                        common instanceof VectorType vector
                                                ? new VectorType(vector.length(), IntType.I1)
                                                : IntType.I1));
            case 'p' -> type instanceof PointerType pointer && pointer.addressSpace() == 0;
            case 'b' -> type instanceof IntType integer && integer.bits() == 8;
            case 'c' -> value instanceof Constant.Int;
            case '*' -> true;
            case 'x' -> !type.isAggregate() && !(type instanceof SpecialType);
            case '_' -> type.equals(common);
            default -> type == SpecialType.VOID;
        };
    }

    private static int length(Type type) {
        return type instanceof VectorType vector ? vector.length() : 1;
    }
}
