package dev.jisel.irtranslator.internal;

import dev.jisel.ir.Attributes;
import dev.jisel.ir.CallAttributes;
import dev.jisel.ir.Constant;
import dev.jisel.ir.Function;
import dev.jisel.ir.FunctionType;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.Type;
import dev.jisel.ir.Value;
import dev.jisel.ir.internal.Headers;
import dev.jisel.ir.internal.InstructionRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the three spellings of a statepoint have in common: {@code llvm.experimental.gc.statepoint},
 * {@code llvm.experimental.deoptimize}, and any other call with a {@code deopt} bundle.
 *
 * @param call the plain call that is made. It is in no block, and has the id of the instruction that it comes from.
 */
public record Statepoint(long id, long patchBytes, long flags, Instruction call, List<Value> deopt) {
    /** The locations in front of the deopt values: the convention, the flags and the number of those values. */
    public static final int HEADER = 3;

    /** The runtime's function that {@code llvm.experimental.deoptimize} calls. */
    public static final String DEOPTIMIZE = "__llvm_deoptimize";

    private static final long DEFAULT_ID = 0xABCDEF0FL;
    private static final int FIRST_ARGUMENT = 5;

    /** Null for a call that is no statepoint. */
    public static @Nullable Statepoint of(Instruction instruction) {
        Instruction.Call call = instruction.detail(Instruction.Call.class);
        Value callee = instruction.operand(0);
        String name = callee instanceof Function function ? function.name() : "";
        if (name.startsWith("llvm.experimental.gc.statepoint")) {
            return explicit(instruction, call);
        }
        FunctionType type = call.type();
        if (name.startsWith("llvm.experimental.deoptimize")) {
            require(!call.bundles().isEmpty(), "llvm.experimental.deoptimize needs a deopt bundle");
            List<Type> parameters = new ArrayList<>();
            arguments(instruction, 0, instruction.argumentCount()).forEach(value -> parameters.add(value.type()));
            type = new FunctionType(type.result(), parameters, false);
            callee = new Function(
                    Headers.of(DEOPTIMIZE, GlobalValue.Linkage.EXTERNAL, instruction.position()),
                    type,
                    call.attributes());
        } else if (call.bundles().isEmpty()) {
            return null;
        }
        Attributes own = call.attributes().function();
        return new Statepoint(
                number(own, Attributes.Key.STATEPOINT_ID, DEFAULT_ID),
                number(own, Attributes.Key.STATEPOINT_NUM_PATCH_BYTES, 0),
                0,
                plain(
                        instruction,
                        callee,
                        type,
                        call.attributes(),
                        arguments(instruction, 0, instruction.argumentCount())),
                Objects.requireNonNull(instruction.bundle("deopt")));
    }

    /** The variables among the gc-live values of a statepoint. The pointers that they hold may move. */
    public static List<Value> roots(Instruction statepoint) {
        List<Value> roots = new ArrayList<>(Objects.requireNonNullElse(statepoint.bundle("gc-live"), List.of()));
        roots.removeIf(value -> !(value instanceof Instruction variable && variable.kind() == Instruction.Kind.ALLOCA));
        return roots;
    }

    private static Statepoint explicit(Instruction instruction, Instruction.Call call) {
        int end = instruction.argumentCount() - 2;
        require(
                instruction.type() == SpecialType.TOKEN
                        && end >= FIRST_ARGUMENT
                        && constant(instruction, 3) == end - FIRST_ARGUMENT
                        && (constant(instruction, end) | constant(instruction, end + 1)) == 0,
                "a statepoint gives a token, and takes as many arguments as it says and then two zeros");
        long flags = constant(instruction, 4);
        require((flags & ~3) == 0, "a statepoint has no such flags");
        CallAttributes outer = call.attributes();
        Value callee = instruction.operand(3);
        if (!(outer.parameter(2).pointeeType() instanceof FunctionType type && callee.type() instanceof PointerType)) {
            throw new InputError("the callee of a statepoint must be a pointer, with its type as 'elementtype'");
        }
        List<Attributes> parameters = new ArrayList<>();
        for (int i = FIRST_ARGUMENT; i < end; i++) {
            parameters.add(outer.parameter(i));
        }
        Attributes result =
                callee instanceof Function known && known.functionType().equals(type)
                        ? known.attributes().result()
                        : Attributes.NONE;
        CallAttributes attributes = new CallAttributes(outer.convention(), outer.function(), result, parameters);
        return new Statepoint(
                constant(instruction, 0),
                constant(instruction, 1),
                flags,
                plain(instruction, callee, type, attributes, arguments(instruction, FIRST_ARGUMENT, end)),
                Objects.requireNonNullElse(instruction.bundle("deopt"), List.of()));
    }

    private static Instruction plain(
            Instruction origin, Value callee, FunctionType type, CallAttributes attributes, List<Value> arguments) {
        require(
                origin.detail(Instruction.Call.class).tail() != Instruction.Tail.MUSTTAIL,
                "a statepoint cannot be a musttail call");
        require(
                !(callee instanceof Function known && known.name().startsWith("llvm.")),
                "a statepoint cannot call an intrinsic");
        InstructionRules.checkArguments(type, arguments, false, origin.position());
        require(type.result() != SpecialType.TOKEN, "only an intrinsic can give a token");
        arguments.add(0, callee);
        return new Instruction(
                origin.kind(),
                type.result(),
                arguments.toArray(new Value[0]),
                0,
                new Instruction.Call(type, attributes, Instruction.Tail.NONE),
                origin.id(),
                origin.position());
    }

    private static List<Value> arguments(Instruction call, int from, int to) {
        List<Value> arguments = new ArrayList<>();
        for (int i = from; i < to; i++) {
            arguments.add(call.operand(i + 1));
        }
        return arguments;
    }

    private static long constant(Instruction call, int argument) {
        if (call.operand(argument + 1) instanceof Constant.Int constant) {
            return constant.value();
        }
        throw new InputError("argument " + (argument + 1) + " of a statepoint must be an integer constant");
    }

    private static long number(Attributes attributes, Attributes.Key key, long otherwise) {
        String text = attributes.get(key);
        try {
            return text == null ? otherwise : Long.parseUnsignedLong(text);
        } catch (NumberFormatException error) {
            throw new InputError("the attribute \"" + key + "\" must be a number");
        }
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new InputError(otherwise);
        }
    }
}
