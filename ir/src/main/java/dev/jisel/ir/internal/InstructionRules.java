package dev.jisel.ir.internal;

import dev.jisel.ir.ArrayType;
import dev.jisel.ir.AtomicOrdering;
import dev.jisel.ir.Constant;
import dev.jisel.ir.FloatType;
import dev.jisel.ir.Function;
import dev.jisel.ir.FunctionType;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.InlineAsm;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.Instruction.Access;
import dev.jisel.ir.Instruction.Kind;
import dev.jisel.ir.IntType;
import dev.jisel.ir.Limits;
import dev.jisel.ir.Names;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.StructType;
import dev.jisel.ir.Type;
import dev.jisel.ir.Value;
import dev.jisel.ir.VectorType;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What makes memory accesses, calls and terminators valid, in text and in bitcode. */
public final class InstructionRules {
    static final String DEBUG_INTRINSICS = "llvm.dbg.";
    /** The operations of {@code atomicrmw}, in the order of their numbers in bitcode. */
    public static final List<String> UPDATES =
            List.of(("xchg add sub and nand or xor max min umax umin fadd fsub fmax fmin "
                            + "uinc_wrap udec_wrap usub_cond usub_sat fmaximum fminimum")
                    .split(" "));

    /** The ordinary accesses, by the logarithm of their alignment. */
    private static final Access[] PLAIN = new Access[Long.numberOfTrailingZeros(Limits.ALIGNMENT) + 1];

    static {
        for (int i = 0; i < PLAIN.length; i++) {
            PLAIN[i] = new Access(1L << i, false, AtomicOrdering.NOT_ATOMIC);
        }
    }

    private InstructionRules() {}

    /** How a load or a store of the type reaches memory. */
    public static Access access(
            Kind kind, Type type, long alignment, boolean isVolatile, AtomicOrdering ordering, int position) {
        TypeRules.require(type != SpecialType.TOKEN, kind, "a type with a size", type, position);
        if (ordering != AtomicOrdering.NOT_ATOMIC) {
            requireAtomic(kind, type, position);
            if (alignment == 0) {
                throw new InputError(position, "an atomic " + kind + " needs an alignment");
            }
        } else if (!isVolatile && alignment != 0) {
            return PLAIN[Long.numberOfTrailingZeros(alignment)];
        }
        return new Access(alignment, isVolatile, ordering);
    }

    private static void requireAtomic(Kind kind, Type type, int position) {
        long bits =
                type.scalar() instanceof PointerType ? 8L * Math.max(1, TypeRules.lanes(type)) : TypeRules.bits(type);
        if (bits < 8 || Long.bitCount(bits) != 1) {
            throw new InputError(
                    position, "an atomic " + kind + " needs a size in bytes that is a power of two, not " + type);
        }
    }

    /** Checks an ordering of an atomic instruction; {@code onFailure} marks the second of a {@code cmpxchg}. */
    public static void checkOrdering(Kind kind, AtomicOrdering ordering, boolean onFailure, int position) {
        boolean reads = kind == Kind.LOAD || onFailure;
        boolean valid = switch (ordering) {
            case NOT_ATOMIC -> false;
            case UNORDERED -> kind == Kind.LOAD || kind == Kind.STORE;
            case MONOTONIC -> kind != Kind.FENCE;
            case ACQUIRE -> kind != Kind.STORE;
            case RELEASE -> !reads;
            case ACQ_REL -> !reads && kind != Kind.STORE;
            case SEQ_CST -> true;
        };
        if (!valid) {
            throw new InputError(
                    position, kind + " cannot have the ordering '" + ValuePrinter.lowerCase(ordering) + "' here");
        }
    }

    /** Checks the type that a {@code cmpxchg} exchanges, and returns that of its result. */
    public static Type exchanged(Type type, int position) {
        TypeRules.require(
                type instanceof IntType || type instanceof PointerType,
                Kind.CMPXCHG,
                "integers or pointers",
                type,
                position);
        requireAtomic(Kind.CMPXCHG, type, position);
        return StructType.literal(List.of(type, IntType.I1), false);
    }

    public static void checkUpdate(String operation, Type type, int position) {
        Kind kind = Kind.ATOMICRMW;
        if (operation.startsWith("f")) {
            TypeRules.require(type.scalar() instanceof FloatType, kind, "a floating-point operand", type, position);
        } else if (operation.equals("xchg")) {
            TypeRules.require(!(type instanceof VectorType), kind, "a scalar", type, position);
        } else {
            TypeRules.require(type instanceof IntType, kind, "an integer", type, position);
        }
        requireAtomic(kind, type, position);
    }

    public static void checkReturn(Function function, Type type, int position) {
        Type expected = function.functionType().result();
        if (type != expected && !type.equals(expected)) {
            throw new InputError(position, "the function returns " + expected + ", not " + type);
        }
    }

    /** Checks a case of a switch, and adds it to those seen. */
    public static void checkCase(Value match, Set<Number> seen, int position) {
        Number number;
        if (match instanceof Constant.Int narrow) {
            number = narrow.value();
        } else if (match instanceof Constant.WideInt wide) {
            number = wide.value();
        } else {
            throw new InputError(position, "a case must be an integer constant");
        }
        if (!seen.add(number)) {
            throw new InputError(position, "the switch has the case " + number + " twice");
        }
    }

    public static void checkClause(Constant clause, boolean filter, int position) {
        TypeRules.require(
                filter ? clause.type() instanceof ArrayType : clause.type() instanceof PointerType,
                Kind.LANDINGPAD,
                filter ? "an array as a filter" : "a pointer to catch",
                clause.type(),
                position);
    }

    static boolean isDebugInfo(Instruction instruction) {
        return instruction.kind() == Kind.CALL
                && instruction.type() == SpecialType.VOID
                && instruction.operand(0) instanceof Function callee
                && callee.name().startsWith(DEBUG_INTRINSICS);
    }

    static void checkArgument(Type type, boolean intrinsic, int position) {
        if (type == SpecialType.TOKEN && !intrinsic) {
            throw new InputError(position, "only an intrinsic can take a token");
        }
    }

    public static void checkArguments(FunctionType type, List<Value> arguments, boolean intrinsic, int position) {
        int named = type.parameters().size();
        if (arguments.size() < named || (arguments.size() > named && !type.variadic())) {
            throw new InputError(
                    position, "too " + (arguments.size() < named ? "few" : "many") + " arguments for the type " + type);
        }
        for (int i = 0; i < arguments.size(); i++) {
            checkArgument(arguments.get(i).type(), intrinsic, position);
            if (i < named) {
                TypeRules.requireType(arguments.get(i).type(), type.parameters().get(i), position);
            }
        }
    }

    /** The intrinsic that a call of this type names. */
    static Function intrinsic(GlobalValue declared, FunctionType type, int position) {
        if (declared instanceof Function known && known.functionType().equals(type)) {
            return known;
        }
        throw new InputError(
                position,
                "@" + Names.display(declared.name()) + " is called as " + type + ", which is not how it is declared");
    }

    static void checkAssembly(String template, boolean unwinds, int position) {
        if (unwinds && !template.isBlank()) {
            throw new InputError(position, "inline assembly with 'unwind' is not supported");
        }
    }

    /** Checks a bundle on anything but {@code llvm.assume}. The callee is named if it is an intrinsic or assembly. */
    static void checkBundle(String tag, List<Instruction.Bundle> earlier, @Nullable String callee, int position) {
        SupportTable.require(Subject.BUNDLE, tag, "", position);
        boolean deopt = tag.equals("deopt");
        boolean valid = (callee == null || callee.startsWith("llvm.experimental.deoptimize"))
                ? deopt
                : callee.startsWith("llvm.experimental.gc.statepoint") && (deopt || tag.equals("gc-live"));
        if (!valid) {
            throw new InputError(position, "this call cannot have the operand bundle " + Names.stringLiteral(tag));
        }
        for (Instruction.Bundle bundle : earlier) {
            if (bundle.tag().equals(tag)) {
                throw new InputError(
                        position, "the call has the operand bundle " + Names.stringLiteral(tag) + " twice");
            }
        }
    }

    static void checkCallee(Kind kind, @Nullable Value callee, int position) {
        if (kind == Kind.CALLBR && !(callee instanceof InlineAsm)) {
            throw new InputError(position, "a callbr of anything but inline assembly is not supported");
        }
    }
}
