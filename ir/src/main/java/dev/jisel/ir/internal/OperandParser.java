package dev.jisel.ir.internal;

import dev.jisel.ir.BasicBlock;
import dev.jisel.ir.Function;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.Type;
import dev.jisel.ir.Value;
import org.jspecify.annotations.Nullable;

/** Reads the operands of one function's instructions, and makes the instructions. */
final class OperandParser {
    static final Value[] NO_OPERANDS = {};

    final Lexer lexer;
    final ModuleScope module;
    final Function function;
    final LocalScope locals;
    final TypeParser types;
    final ConstantParser constants;
    final MetadataParser metadata;
    /** The offset and the id of the instruction that is being read. */
    int position;

    int id;

    OperandParser(ModuleScope module, Function function, int textLength) {
        this.module = module;
        this.function = function;
        lexer = new Lexer(module.bytes);
        locals = new LocalScope(textLength);
        types = new TypeParser(lexer, module);
        constants = new ConstantParser(lexer, module, types);
        metadata = new MetadataParser(lexer, module);
    }

    Value value(Type type) {
        if (lexer.token != Token.LOCAL) {
            return constants.constant(type);
        }
        Value value = locals.use(lexer.name, type, lexer.start);
        lexer.next();
        return value;
    }

    Value typedValue() {
        return value(types.valueType());
    }

    /** Reads a comma and a value with its type. */
    Value nextTypedValue() {
        lexer.expect(Token.COMMA);
        return typedValue();
    }

    /** Reads a value with its type, which must be the given one. */
    Value typedValue(Type type) {
        int at = lexer.start;
        TypeRules.requireType(types.type(), type, at);
        return value(type);
    }

    Value pointer(Instruction.Kind kind) {
        int at = lexer.start;
        Type type = types.type();
        TypeRules.require(type instanceof PointerType, kind, "a pointer", type, at);
        return value(type);
    }

    BasicBlock block() {
        lexer.require(Token.LOCAL);
        BasicBlock block = locals.useBlock(lexer.name, lexer.start);
        lexer.next();
        return block;
    }

    /** Reads {@code label %name}. */
    BasicBlock label() {
        lexer.expect("label");
        return block();
    }

    Instruction make(Instruction.Kind kind, Type type, Instruction.@Nullable Detail detail, Value... operands) {
        return make(kind, type, 0, detail, operands);
    }

    Instruction make(
            Instruction.Kind kind, Type type, int flags, Instruction.@Nullable Detail detail, Value[] operands) {
        return new Instruction(kind, type, operands, flags, detail, id, position);
    }

    InputError error(String message) {
        return new InputError(position, message);
    }
}
