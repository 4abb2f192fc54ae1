package dev.jisel.ir.internal;

import dev.jisel.ir.AtomicOrdering;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.Instruction.Access;
import dev.jisel.ir.Instruction.Atomic;
import dev.jisel.ir.Instruction.Kind;
import dev.jisel.ir.IntType;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.Type;
import dev.jisel.ir.Value;

/** Reads and checks the instructions that reserve or access memory. */
final class MemoryParser {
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
        AtomicOrdering ordering = AtomicOrdering.NOT_ATOMIC;
        if (atomic) {
            singleThread(); // An access that is ordered for all threads is ordered for one.
            ordering = ordering(kind, false);
        }
        return InstructionRules.access(kind, type, alignment(), isVolatile, ordering, in.position);
    }

    private long alignment() {
        if (!lexer.acceptOperandComma()) {
            return 0;
        }
        lexer.expect("align");
        return lexer.alignment();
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

    private AtomicOrdering ordering(Kind kind, boolean onFailure) {
        AtomicOrdering ordering = switch (lexer.word.text) {
            case "unordered" -> AtomicOrdering.UNORDERED;
            case "monotonic" -> AtomicOrdering.MONOTONIC;
            case "acquire" -> AtomicOrdering.ACQUIRE;
            case "release" -> AtomicOrdering.RELEASE;
            case "acq_rel" -> AtomicOrdering.ACQ_REL;
            case "seq_cst" -> AtomicOrdering.SEQ_CST;
            default -> throw lexer.expected("an atomic ordering");
        };
        InstructionRules.checkOrdering(kind, ordering, onFailure, lexer.start);
        lexer.next();
        return ordering;
    }

    Instruction fence() {
        boolean single = singleThread();
        Access access = new Access(0, false, ordering(Kind.FENCE, false));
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
        Type result = InstructionRules.exchanged(type, in.position);
        lexer.expect(Token.COMMA);
        Value replacement = in.typedValue(type);
        boolean single = singleThread();
        AtomicOrdering success = ordering(kind, false);
        AtomicOrdering failure = ordering(kind, true);
        Atomic atomic = new Atomic(new Access(alignment(), isVolatile, success), failure, "", single);
        return in.make(kind, result, atomic, address, expected, replacement);
    }

    Instruction readModifyWrite() {
        Kind kind = Kind.ATOMICRMW;
        boolean isVolatile = lexer.accept("volatile");
        String operation = lexer.word.text;
        if (!InstructionRules.UPDATES.contains(operation)) {
            throw lexer.expected("an operation of atomicrmw");
        }
        lexer.next();
        Value address = in.pointer(kind);
        Value value = in.nextTypedValue();
        Type type = value.type();
        InstructionRules.checkUpdate(operation, type, in.position);
        boolean single = singleThread();
        AtomicOrdering ordering = ordering(kind, false);
        return in.make(
                kind,
                type,
                new Atomic(new Access(alignment(), isVolatile, ordering), AtomicOrdering.NOT_ATOMIC, operation, single),
                address,
                value);
    }
}
