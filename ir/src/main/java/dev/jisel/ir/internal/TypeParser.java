package dev.jisel.ir.internal;

import dev.jisel.ir.ArrayType;
import dev.jisel.ir.FunctionType;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Limits;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.StructType;
import dev.jisel.ir.Type;
import dev.jisel.ir.VectorType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads types and their definitions. */
final class TypeParser {
    static final int LARGEST_ADDRESS_SPACE = (1 << 24) - 1;
    /** Names for types other than structs are expanded, so a bound keeps them from doubling at each step. */
    private static final int LONGEST_SYNONYM = 1024;

    private record Use(Type type, int position) {}

    private final Lexer lexer;
    private final ModuleScope module;
    /** The types seen in the first pass, which can be measured only when all are defined. */
    private final List<Use> unchecked = new ArrayList<>();

    private final Set<Type> undefined = new HashSet<>();

    TypeParser(Lexer lexer, ModuleScope module) {
        this.lexer = lexer;
        this.module = module;
    }

    /** Reads any type, even {@code void} or that of a function. */
    Type type() {
        return type(0);
    }

    /** Reads the type of an operand or a result. */
    Type valueType() {
        int position = lexer.start;
        Type type = type(0);
        module.shapes().requireValue(type, position);
        return type;
    }

    Type sizedType() {
        int position = lexer.start;
        Type type = type(0);
        module.shapes().requireSized(type, position);
        return type;
    }

    private Type type(int depth) {
        int position = lexer.start;
        Type type = lexer.word.type;
        if (type == null) {
            type = compound(depth);
            if (depth == 0) {
                check(type, position);
            }
        } else {
            lexer.next();
            if (type == PointerType.PTR && lexer.is("addrspace")) {
                type = addressSpace();
            }
        }
        if (lexer.token == Token.OPEN_PAREN) {
            type = function(type, position, depth);
        }
        if (lexer.token == Token.STAR) {
            throw lexer.error(
                    "typed pointers are not supported; write 'ptr', or upgrade the file with 'opt -S' from LLVM 17 or later");
        }
        return type;
    }

    private void check(Type type, int position) {
        if (module.isFirstPass()) {
            unchecked.add(new Use(type, position));
        } else {
            module.shapes().check(type, position);
        }
    }

    /** Checks the types of the first pass, once it is over. */
    void checkDeferred() {
        for (Use use : unchecked) {
            if (use.type() instanceof StructType struct && struct.name() != null && undefined.contains(struct)) {
                throw new InputError(use.position(), "the type " + struct + " is not defined");
            }
            module.shapes().check(use.type(), use.position());
        }
    }

    /** Reads {@code addrspace(N)}. */
    PointerType addressSpace() {
        lexer.expect("addrspace");
        lexer.expect(Token.OPEN_PAREN);
        int space = (int) lexer.unsigned("an address space", LARGEST_ADDRESS_SPACE);
        lexer.expect(Token.CLOSE_PAREN);
        return space == 0 ? PointerType.PTR : new PointerType(space);
    }

    private Type compound(int depth) {
        if (lexer.token == Token.LOCAL) {
            return named();
        }
        if (depth >= Limits.NESTING) {
            throw TypeShapes.tooDeep(lexer.start, "types");
        }
        if (lexer.accept(Token.OPEN_BRACKET)) {
            long length = lexer.unsigned("the length of an array", Long.MAX_VALUE);
            lexer.expect("x");
            Type element = member(depth);
            lexer.expect(Token.CLOSE_BRACKET);
            return new ArrayType(length, element);
        }
        if (lexer.token == Token.OPEN_BRACE) {
            return StructType.literal(members(depth), false);
        }
        if (lexer.accept(Token.LESS)) {
            Type type = lexer.token == Token.OPEN_BRACE ? StructType.literal(members(depth), true) : vector(depth);
            lexer.expect(Token.GREATER);
            return type;
        }
        throw notAType();
    }

    private InputError notAType() {
        if (Word.numberAfter("i", lexer.word.text) >= 0) {
            return lexer.error(
                    "the width of " + lexer.found() + " is outside the limit of 1 to " + Limits.INTEGER_BITS + " bits");
        }
        return switch (lexer.word.text) {
            case "ppc_fp128", "x86_amx", "x86_mmx" -> lexer.unsupported("the type " + lexer.word.text);
            case "target" -> lexer.unsupported("a target extension type");
            default -> lexer.expected("a type");
        };
    }

    private Type named() {
        Type type = module.types.get(lexer.name);
        if (type == null) {
            if (!module.isFirstPass()) {
                throw lexer.error("the type %" + lexer.name + " is not defined");
            }
            type = declare(lexer.name, lexer.start);
            undefined.add(type);
        }
        lexer.next();
        return type;
    }

    private StructType declare(Name name, int position) {
        StructType struct = StructType.named(name.blockName());
        module.types.put(name, struct);
        unchecked.add(new Use(struct, position));
        return struct;
    }

    private VectorType vector(int depth) {
        if (lexer.is("vscale")) {
            throw lexer.unsupported("a scalable vector");
        }
        int position = lexer.start;
        int length = (int) lexer.unsigned("the length of a vector", Limits.VECTOR_LENGTH);
        if (length == 0) {
            throw new InputError(position, "a vector cannot be empty");
        }
        lexer.expect("x");
        position = lexer.start;
        return new VectorType(length, TypeRules.lane(type(depth + 1), position));
    }

    private List<Type> members(int depth) {
        List<Type> members = new ArrayList<>();
        lexer.expect(Token.OPEN_BRACE);
        if (lexer.token != Token.CLOSE_BRACE) {
            do {
                members.add(member(depth));
            } while (lexer.accept(Token.COMMA));
        }
        lexer.expect(Token.CLOSE_BRACE);
        return members;
    }

    private Type member(int depth) {
        int position = lexer.start;
        return TypeRules.element(type(depth + 1), position);
    }

    private FunctionType function(Type result, int position, int depth) {
        if (depth >= Limits.NESTING) {
            throw TypeShapes.tooDeep(lexer.start, "types");
        }
        TypeRules.requireResult(result, position);
        List<Type> parameters = new ArrayList<>();
        boolean variadic = false;
        lexer.next();
        if (lexer.token != Token.CLOSE_PAREN) {
            do {
                variadic = lexer.accept("...");
                if (!variadic) {
                    parameters.add(parameter(depth + 1));
                }
            } while (!variadic && lexer.accept(Token.COMMA));
        }
        lexer.expect(Token.CLOSE_PAREN);
        return new FunctionType(result, List.copyOf(parameters), variadic);
    }

    Type parameter(int depth) {
        int position = lexer.start;
        return TypeRules.parameter(type(depth), position);
    }

    /** Reads {@code %name = type ...}. */
    void definition() {
        int position = lexer.start;
        Name name = lexer.name.copy();
        lexer.next();
        lexer.expect(Token.EQUALS);
        lexer.expect("type");
        Type body = lexer.accept("opaque") ? null : type(0);
        Type known = module.types.get(name);
        if (known != null && !undefined.remove(known)) {
            throw new InputError(position, "the type %" + name + " is defined twice");
        }
        if (body == null || (body instanceof StructType literal && literal.name() == null)) {
            StructType struct = known == null ? declare(name, position) : (StructType) known;
            if (body instanceof StructType literal) {
                struct.define(literal.members(), literal.isPacked());
            }
        } else if (known != null) {
            throw new InputError(
                    position, "the type %" + name + " is not a struct, so it must be defined before its use");
        } else if (body.toString().length() > LONGEST_SYNONYM) {
            throw new InputError(
                    position,
                    "the type %" + name + " is not a struct, and is past the limit of " + LONGEST_SYNONYM
                            + " characters");
        } else {
            module.types.put(name, body);
        }
    }
}
