package dev.jisel.ir.internal;

import dev.jisel.ir.ArrayType;
import dev.jisel.ir.Constant;
import dev.jisel.ir.FloatType;
import dev.jisel.ir.Function;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.Instruction.Flag;
import dev.jisel.ir.Instruction.Kind;
import dev.jisel.ir.IntType;
import dev.jisel.ir.Limits;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.StructType;
import dev.jisel.ir.Type;
import dev.jisel.ir.Value;
import dev.jisel.ir.VectorType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Reads constants, and the parts of an operation that constant expressions and instructions have in common. */
final class ConstantParser {
    private static final Constant NULL = new Constant.Zero(PointerType.PTR);

    /** A {@code blockaddress} and where it stands. */
    record BlockUse(Constant.BlockAddress address, int position) {}

    /** Those read so far. */
    final List<BlockUse> blockUses = new ArrayList<>();

    private final Lexer lexer;
    private final ModuleScope module;
    private final TypeParser types;
    private int depth;

    ConstantParser(Lexer lexer, ModuleScope module, TypeParser types) {
        this.lexer = lexer;
        this.module = module;
        this.types = types;
    }

    /** Passes over a constant whose names may not be defined yet. */
    void skip() {
        if (lexer.accept("c") || lexer.accept("dso_local_equivalent") || lexer.accept("no_cfi")) {
            lexer.next();
        } else if (lexer.word.opcode != null || lexer.is("splat") || lexer.is("blockaddress") || lexer.is("ptrauth")) {
            while (lexer.token == Token.WORD) {
                if (lexer.accept("inrange")) {
                    lexer.skipBracketed(Token.OPEN_PAREN);
                } else {
                    lexer.next();
                }
            }
            lexer.skipBracketed(Token.OPEN_PAREN);
        } else if (lexer.token == Token.OPEN_BRACKET || lexer.token == Token.OPEN_BRACE || lexer.token == Token.LESS) {
            lexer.skipBracketed(lexer.token);
        } else if (lexer.token == Token.INTEGER
                || lexer.token == Token.FLOAT
                || lexer.token == Token.GLOBAL
                || isWordConstant()) {
            lexer.next();
        } else {
            throw lexer.expected("a constant");
        }
    }

    private boolean isWordConstant() {
        return switch (lexer.word.text) {
            case "true", "false", "null", "none", "zeroinitializer", "undef", "poison" -> true;
            default -> isHexInteger();
        };
    }

    private boolean isHexInteger() {
        return lexer.word.text.startsWith("u0x") || lexer.word.text.startsWith("s0x");
    }

    Constant typedConstant() {
        return constant(types.valueType());
    }

    Constant constant(Type type) {
        if (lexer.token == Token.INTEGER && type instanceof IntType integer) {
            return taken(Literals.integer(lexer, integer));
        }
        int position = lexer.start;
        if (depth++ > Limits.NESTING) {
            throw TypeShapes.tooDeep(position, "constants");
        }
        Constant constant = read(type);
        depth--;
        TypeRules.requireType(constant.type(), type, position);
        return constant;
    }

    private Constant taken(Constant constant) {
        lexer.next();
        return constant;
    }

    private Constant read(Type type) {
        Token token = lexer.token;
        if (token == Token.GLOBAL) {
            return global();
        }
        if (token == Token.WORD) {
            return word(type);
        }
        if (token == Token.FLOAT && type instanceof FloatType real) {
            return taken(Literals.real(lexer, real));
        }
        if (type instanceof ArrayType array && token == Token.OPEN_BRACKET) {
            return aggregate(type, array.length(), Token.CLOSE_BRACKET);
        }
        if (type instanceof VectorType vector && token == Token.LESS) {
            return aggregate(type, vector.length(), Token.GREATER);
        }
        if (type instanceof StructType struct && token == (struct.isPacked() ? Token.LESS : Token.OPEN_BRACE)) {
            if (lexer.accept(Token.LESS)) {
                lexer.require(Token.OPEN_BRACE);
            }
            Constant constant = aggregate(type, struct.members().size(), Token.CLOSE_BRACE);
            if (struct.isPacked()) {
                lexer.expect(Token.GREATER);
            }
            return constant;
        }
        throw mismatch(type);
    }

    private InputError mismatch(Type type) {
        return lexer.expected("a constant of type " + type);
    }

    private Constant word(Type type) {
        Kind kind = lexer.word.opcode;
        if (kind != null) {
            return expression(kind, type);
        }
        switch (lexer.word.text) {
            case "null" -> {
                if (type instanceof PointerType) {
                    return taken(type == PointerType.PTR ? NULL : new Constant.Zero(type));
                }
            }
            case "true", "false" -> {
                if (IntType.I1.equals(type)) {
                    return taken(Literals.integer(IntType.I1, lexer.is("true") ? 1 : 0));
                }
            }
            case "none" -> {
                if (type == SpecialType.TOKEN) {
                    return taken(new Constant.Zero(type));
                }
            }
            case "zeroinitializer" -> {
                return taken(Literals.zero(type));
            }
            case "undef", "poison" -> {
                return taken(new Constant.Undefined(type, lexer.is("poison")));
            }
            case "c" -> {
                lexer.next();
                String bytes = lexer.string();
                return new Constant.Bytes(new ArrayType(bytes.length(), IntType.I8), bytes);
            }
            case "splat" -> {
                if (type instanceof VectorType vector) {
                    return splat(vector);
                }
            }
            case "blockaddress" -> {
                return blockAddress();
            }
            case "no_cfi" -> {
                lexer.next();
                return global();
            }
            case "dso_local_equivalent" -> {
                return localEquivalent();
            }
            case "ptrauth" -> throw lexer.unsupported("a ptrauth constant");
            default -> {
                if (type instanceof IntType integer && isHexInteger()) {
                    return taken(Literals.integer(lexer, integer));
                }
            }
        }
        throw mismatch(type);
    }

    private GlobalValue global() {
        lexer.require(Token.GLOBAL);
        GlobalValue global = module.globals.get(lexer.name);
        if (global == null) {
            throw lexer.error("@" + lexer.name + " is not defined");
        }
        GlobalRules.requireAddress(global, lexer.start);
        lexer.next();
        return global;
    }

    private GlobalValue localEquivalent() {
        int position = lexer.start;
        lexer.next();
        return GlobalRules.localEquivalent(global(), position);
    }

    private Constant splat(VectorType type) {
        lexer.next();
        lexer.expect(Token.OPEN_PAREN);
        Constant element = member(type.element());
        lexer.expect(Token.CLOSE_PAREN);
        return new Constant.Aggregate(type, Collections.nCopies(type.length(), element));
    }

    private Constant aggregate(Type type, long length, Token close) {
        int position = lexer.start;
        List<Constant> elements = new ArrayList<>();
        lexer.next();
        if (lexer.token != close) {
            do {
                if (elements.size() == length) {
                    throw lexer.error("too many elements for the type " + type);
                }
                elements.add(member(TypeRules.member(type, elements.size())));
            } while (lexer.accept(Token.COMMA));
        }
        lexer.expect(close);
        if (elements.size() != length) {
            throw new InputError(position, "too few elements for the type " + type);
        }
        return new Constant.Aggregate(type, Collections.unmodifiableList(elements));
    }

    private Constant member(Type type) {
        int position = lexer.start;
        TypeRules.requireType(types.type(), type, position);
        return constant(type);
    }

    Constant blockAddress() {
        int position = lexer.start;
        lexer.next();
        lexer.expect(Token.OPEN_PAREN);
        if (!(global() instanceof Function function)) {
            throw new InputError(position, "blockaddress needs a function");
        }
        lexer.expect(Token.COMMA);
        lexer.require(Token.LOCAL);
        Constant.BlockAddress address = new Constant.BlockAddress(function, lexer.name.blockName());
        blockUses.add(new BlockUse(address, lexer.start));
        lexer.next();
        lexer.expect(Token.CLOSE_PAREN);
        return address;
    }

    private Constant expression(Kind kind, Type expected) {
        int position = lexer.start;
        boolean compares = kind == Kind.ICMP || kind == Kind.FCMP;
        int count = TypeRules.constantOperandCount(kind);
        if (count == 0) {
            throw mismatch(expected);
        }
        lexer.next();
        int flags = flags(kind);
        Instruction.Detail detail = compares ? comparison(kind) : null;
        lexer.expect(Token.OPEN_PAREN);
        if (kind == Kind.GETELEMENTPTR) {
            detail = new Instruction.Indexing(types.sizedType());
            lexer.expect(Token.COMMA);
        }
        List<Value> list = new ArrayList<>();
        do {
            lexer.accept("inrange");
            list.add(typedConstant());
        } while ((kind == Kind.GETELEMENTPTR || list.size() < count) && lexer.accept(Token.COMMA));
        if (list.size() < count) {
            throw lexer.expected("','");
        }
        Value[] operands = list.toArray(new Value[0]);
        Type type;
        if (TypeRules.isCast(kind)) {
            lexer.expect("to");
            type = TypeRules.cast(kind, operands[0].type(), types.valueType(), position);
        } else {
            type = TypeRules.result(kind, operands, detail, position);
        }
        lexer.expect(Token.CLOSE_PAREN);
        return new Constant.Expression(new Instruction(kind, type, operands, flags, detail, -1, position));
    }

    Instruction.Comparison comparison(Kind kind) {
        Instruction.Comparison comparison =
                kind == Kind.ICMP ? lexer.word.integerComparison : lexer.word.floatComparison;
        if (comparison == null) {
            throw lexer.expected("a predicate of " + kind);
        }
        lexer.next();
        return comparison;
    }

    /** Reads the flags after an opcode, and returns those that the model keeps. */
    int flags(Kind kind) {
        int flags = 0;
        while (lexer.token == Token.WORD && lexer.word.type == null) {
            boolean allowed;
            switch (lexer.word.text) {
                case "nuw" -> {
                    flags |= Flag.NUW.bit();
                    allowed = TypeRules.takes(kind, Flag.NUW);
                }
                case "nsw" -> {
                    flags |= Flag.NSW.bit();
                    allowed = TypeRules.takes(kind, Flag.NSW);
                }
                case "exact" -> {
                    flags |= Flag.EXACT.bit();
                    allowed = TypeRules.takes(kind, Flag.EXACT);
                }
                case "disjoint" -> {
                    flags |= Flag.DISJOINT.bit();
                    allowed = TypeRules.takes(kind, Flag.DISJOINT);
                }
                case "nneg" -> {
                    flags |= Flag.NNEG.bit();
                    allowed = TypeRules.takes(kind, Flag.NNEG);
                }
                case "inbounds" -> {
                    flags |= Flag.INBOUNDS.bit();
                    allowed = TypeRules.takes(kind, Flag.INBOUNDS);
                }
                case "nusw", "inrange" -> allowed = kind == Kind.GETELEMENTPTR;
                case "samesign" -> allowed = kind == Kind.ICMP;
                case "fast", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc" ->
                    allowed = takesFastMath(kind);
                default -> {
                    return flags;
                }
            }
            if (!allowed) {
                throw lexer.error(kind + " does not take the flag " + lexer.found());
            }
            if (lexer.accept("inrange")) {
                lexer.skipBracketed(Token.OPEN_PAREN);
            } else {
                lexer.next();
            }
        }
        return flags;
    }

    private static boolean takesFastMath(Kind kind) {
        return switch (kind) {
            case FNEG, FADD, FSUB, FMUL, FDIV, FREM, FCMP, FPTRUNC, FPEXT, PHI, SELECT, CALL -> true;
            default -> false;
        };
    }
}
