package dev.jisel.ir;

import static dev.jisel.ir.FunctionBuilder.require;

import dev.jisel.ir.Instruction.Call;
import dev.jisel.ir.internal.InstructionRules;
import dev.jisel.ir.internal.ModuleDraft;
import dev.jisel.ir.internal.WellFormed;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Adds the intrinsics for runtimes to the current block of a {@link FunctionBuilder}. */
public final class SiteBuilder {
    private static final int NOWHERE = InputError.NO_POSITION;

    private final ModuleDraft module;
    private final FunctionBuilder code;

    SiteBuilder(ModuleDraft module, FunctionBuilder code) {
        this.module = module;
        this.code = code;
    }

    /** Records where values are at this point. The shadow is the number of bytes after it that may be overwritten. */
    public void stackMap(long id, int shadow, Value... live) {
        require(shadow >= 0, "the number of bytes cannot be negative");
        site("stackmap", SpecialType.VOID, List.of(Constants.i64(id), Constants.i32(shadow)), List.of(live));
    }

    /** A call in the C convention whose bytes may be replaced. The target is a function, an address or null. */
    public Value patchPoint(long id, int bytes, Constant target, Type result, List<Value> arguments, Value... live) {
        require(bytes >= 0, "the number of bytes cannot be negative");
        require(target.type() instanceof PointerType, "the target of a patch point must be a pointer");
        if (target instanceof Function known) {
            InstructionRules.checkArguments(known.functionType(), arguments, false, NOWHERE);
        }
        List<Value> rest = new ArrayList<>(arguments);
        rest.addAll(List.of(live));
        return site(
                "patchpoint." + (result == SpecialType.VOID ? "void" : suffix(result)),
                result,
                List.of(Constants.i64(id), Constants.i32(bytes), target, Constants.i32(arguments.size())),
                rest);
    }

    /** Ends the block: hands some values to the runtime under an id, and returns what the runtime gives. */
    public void deoptimize(long id, Value... state) {
        FunctionType type = new FunctionType(code.function().functionType().result(), List.of(), true);
        Attributes own = new Attributes(
                0, 0, 0, null, Map.of(Attributes.Key.STATEPOINT_ID.toString(), Long.toUnsignedString(id)));
        CallAttributes attributes =
                new CallAttributes("ccc", own, code.function().attributes().result(), List.of());
        Value result = code.call(
                new Call(
                        type,
                        attributes,
                        Instruction.Tail.NONE,
                        List.of(new Instruction.Bundle("deopt", state.length))),
                module.intrinsic("llvm.experimental.deoptimize." + suffix(type.result()), type),
                state);
        if (type.result() == SpecialType.VOID) {
            code.ret();
        } else {
            code.ret(result);
        }
    }

    /**
     * A call during which a runtime may read the deopt values and move the gc-live pointers. It gives a token for
     * {@link #gcResult} and {@link #gcRelocate}.
     */
    public Value statepoint(
            long id, FunctionType type, Value callee, List<Value> arguments, List<Value> deopt, List<Value> gcLive) {
        require(callee.type() instanceof PointerType, "the callee of a statepoint must be a pointer");
        InstructionRules.checkArguments(WellFormed.type(type), arguments, false, NOWHERE);
        CallAttributes declared =
                callee instanceof Function known && known.functionType().equals(type)
                        ? known.attributes()
                        : CallAttributes.PLAIN;
        Constant zero = Constants.i32(0);
        List<Value> operands =
                new ArrayList<>(List.of(Constants.i64(id), zero, callee, Constants.i32(arguments.size()), zero));
        FunctionType outer = new FunctionType(
                SpecialType.TOKEN, operands.stream().map(Value::type).toList(), true);
        List<Attributes> parameters = new ArrayList<>(Collections.nCopies(operands.size(), Attributes.NONE));
        parameters.set(2, new Attributes(0, 0, 0, type, Map.of()));
        parameters.addAll(declared.parameters());
        List.of(arguments, List.of(zero, zero), deopt, gcLive).forEach(operands::addAll);
        Call call = new Call(
                outer,
                new CallAttributes(declared.convention(), Attributes.NONE, Attributes.NONE, parameters),
                Instruction.Tail.NONE,
                List.of(
                        new Instruction.Bundle("deopt", deopt.size()),
                        new Instruction.Bundle("gc-live", gcLive.size())));
        Value token = code.call(
                call,
                module.intrinsic("llvm.experimental.gc.statepoint." + suffix(callee.type()), outer),
                operands.toArray(new Value[0]));
        code.function().setCollector("statepoint-example");
        return token;
    }

    /** What the callee of a statepoint has returned. */
    public Value gcResult(Value token) {
        Type callee =
                statepointOf(token).detail(Call.class).attributes().parameter(2).pointeeType();
        Type type = callee instanceof FunctionType function ? function.result() : SpecialType.VOID;
        require(type != SpecialType.VOID, "the callee of this statepoint returns nothing");
        return code.intrinsic("llvm.experimental.gc.result." + suffix(type), type, token);
    }

    /** The new value of a gc-live pointer, which points into the object at {@code base}. Both are given by their index. */
    public Value gcRelocate(Value token, int base, int derived) {
        List<Value> live = Objects.requireNonNullElse(statepointOf(token).bundle("gc-live"), List.of());
        for (int index : new int[] {base, derived}) {
            require(
                    index >= 0 && index < live.size() && live.get(index).type().scalar() instanceof PointerType,
                    "the statepoint has no gc-live pointer " + index);
        }
        Type type = live.get(derived).type();
        return code.intrinsic(
                "llvm.experimental.gc.relocate." + suffix(type),
                type,
                token,
                Constants.i32(base),
                Constants.i32(derived));
    }

    private Value site(String name, Type result, List<Value> header, List<Value> rest) {
        FunctionType type =
                new FunctionType(result, header.stream().map(Value::type).toList(), true);
        List<Value> arguments = new ArrayList<>(header);
        arguments.addAll(rest);
        return code.call(module.intrinsic("llvm.experimental." + name, type), arguments.toArray(new Value[0]));
    }

    private static Instruction statepointOf(Value token) {
        if (token instanceof Instruction call && call.type() == SpecialType.TOKEN && call.detail() instanceof Call) {
            return call;
        }
        throw new InputError("this is no token of a statepoint");
    }

    /** A type as the name of an intrinsic spells it. */
    private static String suffix(Type type) {
        if (type instanceof StructType struct) {
            return struct.name() != null
                    ? "s_" + struct.name() + "s"
                    : struct.members().stream().map(SiteBuilder::suffix).collect(Collectors.joining("", "sl_", "s"));
        }
        if (type instanceof ArrayType array) {
            return "a" + array.length() + suffix(array.element());
        }
        if (type instanceof VectorType vector) {
            return "v" + vector.length() + suffix(vector.element());
        }
        if (type instanceof FloatType real) {
            return (real == FloatType.BFLOAT ? "bf" : "f") + real.bits();
        }
        return type instanceof PointerType pointer
                ? "p" + pointer.addressSpace()
                : type == SpecialType.VOID ? "isVoid" : type.toString();
    }
}
