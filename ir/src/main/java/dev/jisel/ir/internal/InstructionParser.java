package dev.jisel.ir.internal;

import dev.jisel.ir.BasicBlock;
import dev.jisel.ir.Constant;
import dev.jisel.ir.Function;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.Instruction.Kind;
import dev.jisel.ir.IntType;
import dev.jisel.ir.Names;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.Type;
import dev.jisel.ir.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads instructions and checks their types. */
final class InstructionParser {
    private final OperandParser in;
    private final Lexer lexer;
    private final MemoryParser memory;
    private final CallParser calls;
    private final @Nullable DebugRecordParser records;
    private final Name result;
    private final List<Value> scratch = new ArrayList<>();

    InstructionParser(OperandParser in, @Nullable DebugRecordParser records) {
        this.in = in;
        this.records = records;
        lexer = in.lexer;
        memory = new MemoryParser(in);
        calls = new CallParser(in);
        result = new Name(lexer.bytes);
    }

    /** Reads instructions up to and including a terminator. */
    void readBlock(BasicBlock block) {
        Instruction instruction;
        do {
            instruction = statement(block);
        } while (instruction == null || !instruction.kind().isTerminator());
    }

    /** Adds one instruction to the block, unless it is debug info. */
    private @Nullable Instruction statement(BasicBlock block) {
        if (lexer.token == Token.GROUP && lexer.name.startsWith("dbg_")) {
            if (records != null) {
                records.record();
            } else {
                lexer.next();
                lexer.skipBracketed(Token.OPEN_PAREN);
            }
            return null;
        }
        if (lexer.token == Token.LABEL || lexer.token == Token.CLOSE_BRACE) {
            throw lexer.error("the block %" + Names.display(block.name()) + " does not end with a terminator");
        }
        in.position = lexer.start;
        boolean named = lexer.token == Token.LOCAL;
        if (named) {
            result.set(lexer.name.bytes, lexer.name.start, lexer.name.end, lexer.name.hash);
            result.number = lexer.name.number;
            lexer.next();
            lexer.expect(Token.EQUALS);
        }
        Instruction instruction = instruction();
        in.metadata.attachments(in.id);
        if (instruction.type() != SpecialType.VOID) {
            in.locals.define(named ? result : null, instruction, in.position);
        } else if (named) {
            throw in.error("this instruction has no result to name %" + result);
        }
        if (InstructionRules.isDebugInfo(instruction)) {
            if (records != null) {
                records.call(((Function) instruction.operand(0)).name());
            }
            return null;
        }
        in.locals.claimUses(instruction);
        in.id++;
        block.instructions().add(instruction);
        return instruction;
    }

    private Instruction instruction() {
        Kind kind = lexer.word.opcode;
        if (kind == null) {
            return markedCall();
        }
        lexer.next();
        return switch (kind) {
            case RET -> ret();
            case BR -> branch();
            case SWITCH -> switchOn();
            case INDIRECTBR -> indirectBranch();
            case RESUME -> in.make(kind, SpecialType.VOID, null, in.typedValue());
            case UNREACHABLE -> in.make(kind, SpecialType.VOID, null, OperandParser.NO_OPERANDS);
            case CALL, INVOKE, CALLBR -> calls.call(kind, Instruction.Tail.NONE);
            case PHI -> phi();
            case ALLOCA -> memory.alloca();
            case LOAD -> memory.load();
            case STORE -> memory.store();
            case FENCE -> memory.fence();
            case CMPXCHG -> memory.compareExchange();
            case ATOMICRMW -> memory.readModifyWrite();
            case GETELEMENTPTR -> address();
            case EXTRACTVALUE, INSERTVALUE -> member(kind);
            case VA_ARG -> nextVariadic();
            case LANDINGPAD -> landingPad();
            default -> TypeRules.isCast(kind) ? cast(kind) : operation(kind);
        };
    }

    private Instruction markedCall() {
        Instruction.Tail tail = switch (lexer.word.text) {
            case "tail" -> Instruction.Tail.TAIL;
            case "musttail" -> Instruction.Tail.MUSTTAIL;
            case "notail" -> Instruction.Tail.NOTAIL;
            case "catchswitch", "catchpad", "catchret", "cleanuppad", "cleanupret" ->
                throw lexer.unsupported(lexer.word.text + " (funclet exception handling)");
            case "uselistorder" -> throw lexer.unsupported(lexer.word.text);
            default -> throw lexer.expected("an instruction");
        };
        lexer.next();
        lexer.expect("call");
        return calls.call(Kind.CALL, tail);
    }

    private Value[] takeScratch() {
        Value[] operands = new Value[scratch.size()];
        for (int i = 0; i < operands.length; i++) {
            operands[i] = scratch.get(i);
        }
        scratch.clear();
        return operands;
    }

    private Instruction operation(Kind kind) {
        int flags = in.constants.flags(kind);
        Instruction.Detail detail = kind == Kind.ICMP || kind == Kind.FCMP ? in.constants.comparison(kind) : null;
        Value first = in.typedValue();
        Value[] operands;
        if (detail != null || TypeRules.isBinary(kind)) {
            lexer.expect(Token.COMMA);
            operands = new Value[] {first, in.value(first.type())};
        } else if (kind == Kind.FNEG || kind == Kind.FREEZE) {
            operands = new Value[] {first};
        } else if (kind == Kind.EXTRACTELEMENT) {
            operands = new Value[] {first, in.nextTypedValue()};
        } else {
            operands = new Value[] {first, in.nextTypedValue(), in.nextTypedValue()};
        }
        return in.make(kind, TypeRules.result(kind, operands, detail, in.position), flags, detail, operands);
    }

    private Instruction cast(Kind kind) {
        int flags = in.constants.flags(kind);
        Value source = in.typedValue();
        lexer.expect("to");
        return in.make(
                kind, TypeRules.cast(kind, source.type(), in.types.valueType(), in.position), flags, null, new Value[] {
                    source
                });
    }

    private Instruction address() {
        Kind kind = Kind.GETELEMENTPTR;
        int flags = in.constants.flags(kind);
        Instruction.Indexing indexing = new Instruction.Indexing(in.types.sizedType());
        lexer.expect(Token.COMMA);
        do {
            scratch.add(in.typedValue());
        } while (lexer.acceptOperandComma());
        Value[] operands = takeScratch();
        return in.make(kind, TypeRules.result(kind, operands, indexing, in.position), flags, indexing, operands);
    }

    private Instruction member(Kind kind) {
        Value aggregate = in.typedValue();
        Value inserted = kind == Kind.INSERTVALUE ? in.nextTypedValue() : null;
        Type type = aggregate.type();
        List<Integer> indices = new ArrayList<>();
        lexer.expect(Token.COMMA);
        do {
            int position = lexer.start;
            int index = (int) lexer.unsigned("an index", Integer.MAX_VALUE);
            type = TypeRules.step(type, index, position);
            indices.add(index);
        } while (lexer.acceptOperandComma());
        Instruction.Path path = new Instruction.Path(List.copyOf(indices));
        if (inserted == null) {
            return in.make(kind, type, path, aggregate);
        }
        TypeRules.requireType(inserted.type(), type, in.position);
        return in.make(kind, aggregate.type(), path, aggregate, inserted);
    }

    private Instruction phi() {
        in.constants.flags(Kind.PHI);
        Type type = in.types.valueType();
        TypeRules.require(type != SpecialType.TOKEN, Kind.PHI, "ordinary values", type, in.position);
        if (lexer.token == Token.OPEN_BRACKET) {
            do {
                lexer.expect(Token.OPEN_BRACKET);
                scratch.add(in.value(type));
                lexer.expect(Token.COMMA);
                scratch.add(in.block());
                lexer.expect(Token.CLOSE_BRACKET);
            } while (lexer.acceptOperandComma());
        }
        return in.make(Kind.PHI, type, null, takeScratch());
    }

    private Instruction nextVariadic() {
        Value list = in.pointer(Kind.VA_ARG);
        lexer.expect(Token.COMMA);
        return in.make(Kind.VA_ARG, in.types.valueType(), null, list);
    }

    private Instruction landingPad() {
        Type type = in.types.valueType();
        boolean cleanup = lexer.accept("cleanup");
        while (lexer.is("catch") || lexer.is("filter")) {
            boolean filter = lexer.is("filter");
            lexer.next();
            Constant clause = in.constants.typedConstant();
            InstructionRules.checkClause(clause, filter, in.position);
            scratch.add(clause);
        }
        if (!cleanup && scratch.isEmpty()) {
            throw lexer.expected("'cleanup', 'catch' or 'filter'");
        }
        return in.make(Kind.LANDINGPAD, type, new Instruction.Landing(cleanup), takeScratch());
    }

    private Instruction ret() {
        int position = lexer.start;
        Type type = in.types.type();
        InstructionRules.checkReturn(in.function, type, position);
        return in.make(
                Kind.RET,
                SpecialType.VOID,
                null,
                type == SpecialType.VOID ? OperandParser.NO_OPERANDS : new Value[] {in.value(type)});
    }

    private Instruction branch() {
        if (lexer.is("label")) {
            return in.make(Kind.BR, SpecialType.VOID, null, in.label());
        }
        Value condition = in.typedValue(IntType.I1);
        lexer.expect(Token.COMMA);
        BasicBlock taken = in.label();
        lexer.expect(Token.COMMA);
        BasicBlock other = in.label();
        return in.make(Kind.BR, SpecialType.VOID, weights(2), condition, taken, other);
    }

    private Instruction.@Nullable Weights weights(int count) {
        int profile = in.metadata.attachments(in.id);
        return profile < 0 ? null : in.metadata.weights(profile, count);
    }

    private Instruction switchOn() {
        Value value = in.typedValue();
        TypeRules.require(value.type() instanceof IntType, Kind.SWITCH, "an integer", value.type(), in.position);
        lexer.expect(Token.COMMA);
        scratch.add(value);
        scratch.add(in.label());
        lexer.expect(Token.OPEN_BRACKET);
        Set<Number> seen = new HashSet<>();
        while (!lexer.accept(Token.CLOSE_BRACKET)) {
            int position = lexer.start;
            Value match = in.typedValue(value.type());
            InstructionRules.checkCase(match, seen, position);
            lexer.expect(Token.COMMA);
            scratch.add(match);
            scratch.add(in.label());
        }
        return in.make(Kind.SWITCH, SpecialType.VOID, weights(scratch.size() / 2), takeScratch());
    }

    private Instruction indirectBranch() {
        scratch.add(in.pointer(Kind.INDIRECTBR));
        lexer.expect(Token.COMMA);
        lexer.expect(Token.OPEN_BRACKET);
        if (lexer.token != Token.CLOSE_BRACKET) {
            do {
                scratch.add(in.label());
            } while (lexer.accept(Token.COMMA));
        }
        lexer.expect(Token.CLOSE_BRACKET);
        return in.make(Kind.INDIRECTBR, SpecialType.VOID, null, takeScratch());
    }
}
