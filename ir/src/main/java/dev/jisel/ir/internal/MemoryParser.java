package dev.jisel.ir.internal;

import dev.jisel.ir.AtomicOrdering;
import dev.jisel.ir.FloatType;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.Instruction.Access;
import dev.jisel.ir.Instruction.Atomic;
import dev.jisel.ir.Instruction.Kind;
import dev.jisel.ir.IntType;
import dev.jisel.ir.Limits;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.StructType;
import dev.jisel.ir.Type;
import dev.jisel.ir.Value;
import dev.jisel.ir.VectorType;
import java.util.Arrays;
import java.util.List;

/** Reads and checks the instructions that reserve or access memory. */
final class MemoryParser {
    /** The ordinary accesses, by the logarithm of their alignment. */
    private static final Access[] PLAIN = new Access[Long.numberOfTrailingZeros(Limits.ALIGNMENT) + 1];

    static {
        for (int i = 0; i < PLAIN.length; i++) {
            PLAIN[i] = new Access(1L << i, false, AtomicOrdering.NOT_ATOMIC);
        }
    }

    private final OperandParser in;
    private final Lexer lexer;

    MemoryParser(OperandParser in) {
        this.in = in;
        this.lexer = in.lexer;
    }

    Instruction alloca() {
        lexer.accept("swifterror"); // It lets the variable live in a register, but memory does too.
        if (lexer.is("inalloca")) {
            throw lexer.unsupported("alloca " + lexer.word.text);
        }
        Type type = in.types.sizedType();
        Value count = Literals.integer(IntType.I32, 1);
        boolean more = lexer.acceptOperandComma();
        if (more && !lexer.is("align") && !lexer.is("addrspace")) {
            count = in.typedValue();
            TypeRules.require(
                    count.type() instanceof IntType, Kind.ALLOCA, "an integer count", count.type(), in.position);
            more = lexer.acceptOperandComma();
        }
        long alignment = 0;
        if (more && lexer.accept("align")) {
            alignment = lexer.alignment();
            more = lexer.acceptOperandComma();
        }
        return in.make(
                Kind.ALLOCA,
                more ? in.types.addressSpace() : PointerType.PTR,
                new Instruction.Allocation(type, alignment),
                count);
    }

    Instruction load() {
        boolean atomic = lexer.accept("atomic");
        boolean isVolatile = lexer.accept("volatile");
        Type type = in.types.valueType();
        lexer.expect(Token.COMMA);
        Value address = in.pointer(Kind.LOAD);
        return in.make(Kind.LOAD, type, access(Kind.LOAD, type, atomic, isVolatile), address);
    }

    Instruction store() {
        boolean atomic = lexer.accept("atomic");
        boolean isVolatile = lexer.accept("volatile");
        Value value = in.typedValue();
        lexer.expect(Token.COMMA);
        Value address = in.pointer(Kind.STORE);
        return in.make(
                Kind.STORE, SpecialType.VOID, access(Kind.STORE, value.type(), atomic, isVolatile), value, address);
    }

    private Access access(Kind kind, Type type, boolean atomic, boolean isVolatile) {
        TypeRules.require(type != SpecialType.TOKEN, kind, "a type with a size", type, in.position);
        if (!atomic) {
            long alignment = alignment();
            return isVolatile || alignment == 0
                    ? new Access(alignment, isVolatile, AtomicOrdering.NOT_ATOMIC)
                    : PLAIN[Long.numberOfTrailingZeros(alignment)];
        }
        requireAtomic(kind, type);
        singleThread(); // An access that is ordered for all threads is ordered for one.
        AtomicOrdering ordering = ordering(
                kind, AtomicOrdering.ACQ_REL, kind == Kind.LOAD ? AtomicOrdering.RELEASE : AtomicOrdering.ACQUIRE);
        long alignment = alignment();
        if (alignment == 0) {
            throw in.error("an atomic " + kind + " needs an alignment");
        }
        return new Access(alignment, isVolatile, ordering);
    }

    private long alignment() {
        if (!lexer.acceptOperandComma()) {
            return 0;
        }
        lexer.expect("align");
        return lexer.alignment();
    }

    private void requireAtomic(Kind kind, Type type) {
        long bits =
                type.scalar() instanceof PointerType ? 8L * Math.max(1, TypeRules.lanes(type)) : TypeRules.bits(type);
        if (bits < 8 || Long.bitCount(bits) != 1) {
            throw in.error("an atomic " + kind + " needs a size in bytes that is a power of two, not " + type);
        }
    }

    private boolean singleThread() {
        if (!lexer.accept("syncscope")) {
            return false;
        }
        lexer.expect(Token.OPEN_PAREN);
        boolean single = lexer.string().equals("singlethread");
        lexer.expect(Token.CLOSE_PAREN);
        return single;
    }

    private AtomicOrdering ordering(Kind kind, AtomicOrdering... excluded) {
        AtomicOrdering ordering = switch (lexer.word.text) {
            case "unordered" -> AtomicOrdering.UNORDERED;
            case "monotonic" -> AtomicOrdering.MONOTONIC;
            case "acquire" -> AtomicOrdering.ACQUIRE;
            case "release" -> AtomicOrdering.RELEASE;
            case "acq_rel" -> AtomicOrdering.ACQ_REL;
            case "seq_cst" -> AtomicOrdering.SEQ_CST;
            default -> throw lexer.expected("an atomic ordering");
        };
        if (Arrays.asList(excluded).contains(ordering)) {
            throw lexer.error(kind + " cannot have the ordering " + lexer.found() + " here");
        }
        lexer.next();
        return ordering;
    }

    Instruction fence() {
        boolean single = singleThread();
        Access access = new Access(0, false, ordering(Kind.FENCE, AtomicOrdering.UNORDERED, AtomicOrdering.MONOTONIC));
        return in.make(
                Kind.FENCE,
                SpecialType.VOID,
                new Atomic(access, AtomicOrdering.NOT_ATOMIC, "", single),
                OperandParser.NO_OPERANDS);
    }

    Instruction compareExchange() {
        Kind kind = Kind.CMPXCHG;
        lexer.accept("weak"); // It may fail spuriously, but need not.
        boolean isVolatile = lexer.accept("volatile");
        Value address = in.pointer(kind);
        Value expected = in.nextTypedValue();
        Type type = expected.type();
        TypeRules.require(
                type instanceof IntType || type instanceof PointerType,
                kind,
                "integers or pointers",
                type,
                in.position);
        requireAtomic(kind, type);
        lexer.expect(Token.COMMA);
        Value replacement = in.typedValue(type);
        boolean single = singleThread();
        AtomicOrdering success = ordering(kind, AtomicOrdering.UNORDERED);
        AtomicOrdering failure =
                ordering(kind, AtomicOrdering.UNORDERED, AtomicOrdering.RELEASE, AtomicOrdering.ACQ_REL);
        Atomic atomic = new Atomic(new Access(alignment(), isVolatile, success), failure, "", single);
        return in.make(
                kind, StructType.literal(List.of(type, IntType.I1), false), atomic, address, expected, replacement);
    }

    Instruction readModifyWrite() {
        Kind kind = Kind.ATOMICRMW;
        boolean isVolatile = lexer.accept("volatile");
        String operation = lexer.word.text;
        boolean onFloats = switch (operation) {
            case "fadd", "fsub", "fmax", "fmin", "fmaximum", "fminimum" -> true;
            case "xchg",
                    "add",
                    "sub",
                    "and",
                    "nand",
                    "or",
                    "xor",
                    "max",
                    "min",
                    "umax",
                    "umin",
                    "uinc_wrap",
                    "udec_wrap",
                    "usub_cond",
                    "usub_sat" -> false;
            default -> throw lexer.expected("an operation of atomicrmw");
        };
        lexer.next();
        Value address = in.pointer(kind);
        Value value = in.nextTypedValue();
        Type type = value.type();
        if (onFloats) {
            TypeRules.require(type.scalar() instanceof FloatType, kind, "a floating-point operand", type, in.position);
        } else if (operation.equals("xchg")) {
            TypeRules.require(!(type instanceof VectorType), kind, "a scalar", type, in.position);
        } else {
            TypeRules.require(type instanceof IntType, kind, "an integer", type, in.position);
        }
        requireAtomic(kind, type);
        boolean single = singleThread();
        AtomicOrdering ordering = ordering(kind, AtomicOrdering.UNORDERED);
        return in.make(
                kind,
                type,
                new Atomic(new Access(alignment(), isVolatile, ordering), AtomicOrdering.NOT_ATOMIC, operation, single),
                address,
                value);
    }
}
