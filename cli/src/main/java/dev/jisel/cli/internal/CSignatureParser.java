package dev.jisel.cli.internal;

import dev.jisel.calllowering.abi.CType;
import dev.jisel.calllowering.abi.CType.Scalar;
import dev.jisel.calllowering.abi.Signature;
import dev.jisel.ir.InputError;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Reads a C signature, as {@code abi test} prints one or as a prototype spells it. It knows no typedefs. */
final class CSignatureParser {
    private static final Pattern TOKEN = Pattern.compile("\\w+|\\.\\.\\.|\\S");
    private static final Set<String> SPECIFIERS = Set.of(
            "void",
            "_Bool",
            "bool",
            "char",
            "short",
            "int",
            "long",
            "signed",
            "unsigned",
            "__int128",
            "_Float16",
            "float",
            "double",
            "_Complex");
    private static final int DEEPEST = 64;
    private static final int LARGEST = 1 << 12;

    /** What a declaration declares. */
    private record Declared(CType type, boolean named) {}

    private final String line;
    private final List<MatchResult> tokens;
    private int next;
    private int depth;
    private boolean packed;
    private int alignment;
    private int vectorBytes;

    private CSignatureParser(String line) {
        this.line = line;
        this.tokens = TOKEN.matcher(line)
                .results()
                .filter(token -> !token.group().matches("const|volatile|restrict"))
                .toList();
    }

    /** The positions in an {@link InputError} are those in the given line. */
    static Signature<CType> parse(String line) {
        return new CSignatureParser(line).signature();
    }

    private Signature<CType> signature() {
        CType result = declarator(specifiers()).type;
        List<CType> arguments = new ArrayList<>();
        int named = -1;
        expect("(");
        while (!accept(")")) {
            if (!arguments.isEmpty() || named >= 0) {
                expect(",");
            }
            if (named < 0 && accept("...")) {
                named = arguments.size();
            } else {
                CType type = declarator(specifiers()).type;
                arguments.add(type instanceof CType.Array ? Scalar.POINTER : type);
            }
        }
        accept(";");
        expect("");
        if (named < 0 && arguments.equals(List.of(Scalar.VOID))) {
            arguments.clear();
        }
        return new Signature<>(result, arguments, named < 0 ? arguments.size() : named, named >= 0);
    }

    private CType specifiers() {
        if (peek().equals("struct") || peek().equals("union")) {
            return composite();
        }
        int start = next;
        List<String> words = new ArrayList<>();
        while (SPECIFIERS.contains(peek())) {
            words.add(tokens.get(next++).group());
        }
        boolean complex = words.remove("_Complex");
        boolean unsigned = words.remove("unsigned");
        boolean implied = words.remove("signed") || unsigned;
        implied |= words.remove("int");
        Collections.sort(words);
        Scalar scalar = switch (String.join(" ", words)) {
            case "" -> !implied ? null : unsigned ? Scalar.UNSIGNED_INT : Scalar.INT;
            case "char" -> !implied ? null : unsigned ? Scalar.UNSIGNED_CHAR : Scalar.SIGNED_CHAR;
            case "short" -> unsigned ? Scalar.UNSIGNED_SHORT : Scalar.SHORT;
            case "long" -> unsigned ? Scalar.UNSIGNED_LONG : Scalar.LONG;
            case "long long" -> unsigned ? Scalar.UNSIGNED_LONG_LONG : Scalar.LONG_LONG;
            case "__int128" -> unsigned ? Scalar.UNSIGNED_INT128 : Scalar.INT128;
            case "void" -> Scalar.VOID;
            case "_Bool", "bool" -> Scalar.BOOL;
            case "_Float16" -> Scalar.FLOAT16;
            case "float" -> Scalar.FLOAT;
            case "double" -> Scalar.DOUBLE;
            case "double long" -> Scalar.LONG_DOUBLE;
            default -> null;
        };
        if (scalar == null && words.equals(List.of("char"))) {
            if (!peek().equals("*")) {
                next = start;
                throw error("'signed char' or 'unsigned char', since targets differ about plain 'char'");
            }
            scalar = Scalar.SIGNED_CHAR;
        }
        if (scalar == null || (complex && !scalar.isFloat())) {
            next = start;
            throw error("a type of C");
        }
        attributes();
        return complex ? new CType.Complex(scalar) : vectorBytes != 0 ? new CType.Vector(scalar, vectorBytes) : scalar;
    }

    private CType composite() {
        boolean union = tokens.get(next++).group().equals("union");
        attributes();
        CType.Composite empty = new CType.Composite(union, List.of(), packed, alignment);
        if (acceptName() && peek().equals("*")) {
            return empty;
        }
        if (++depth > DEEPEST) {
            throw error("at most " + DEEPEST + " levels of nesting");
        }
        expect("{");
        List<CType.Member> members = new ArrayList<>();
        while (!accept("}")) {
            CType base = specifiers();
            do {
                members.add(member(declarator(base)));
            } while (accept(","));
            expect(";");
        }
        depth--;
        attributes();
        return new CType.Composite(union, members, packed || empty.packed(), Math.max(alignment, empty.alignment()));
    }

    private CType.Member member(Declared declared) {
        boolean integer = declared.type instanceof Scalar scalar && scalar.isInteger();
        if (declared.type == Scalar.VOID) {
            throw error("a member that is not void");
        }
        int width = integer && accept(":") ? number() : -1;
        attributes();
        return new CType.Member(declared.type, width, width < 0 || (declared.named && width > 0), alignment);
    }

    private Declared declarator(CType base) {
        CType type = base;
        while (accept("*")) {
            type = Scalar.POINTER;
        }
        boolean named = acceptName();
        Deque<Integer> lengths = new ArrayDeque<>();
        while (lengths.size() < DEEPEST && accept("[")) {
            lengths.push(peek().equals("]") ? 0 : number());
            expect("]");
        }
        for (int length : lengths) {
            type = new CType.Array(type, length);
        }
        return new Declared(type, named);
    }

    /** Reads any attributes, and leaves in the fields what they say. */
    private void attributes() {
        packed = false;
        alignment = 0;
        vectorBytes = 0;
        while (accept("__attribute__")) {
            expect("(");
            expect("(");
            do {
                if (accept("packed")) {
                    packed = true;
                } else if (accept("vector_size")) {
                    vectorBytes = powerOfTwo();
                } else {
                    expect("aligned");
                    alignment = powerOfTwo();
                }
            } while (accept(","));
            expect(")");
            expect(")");
        }
    }

    private int powerOfTwo() {
        expect("(");
        int number = number();
        if (Integer.bitCount(number) != 1) {
            next--;
            throw error("a power of two");
        }
        expect(")");
        return number;
    }

    private int number() {
        if (!peek().matches("0|[1-9]\\d{0,3}") || Integer.parseInt(peek()) > LARGEST) {
            throw error("a decimal number up to " + LARGEST);
        }
        return Integer.parseInt(tokens.get(next++).group());
    }

    private String peek() {
        return next < tokens.size() ? tokens.get(next).group() : "";
    }

    private boolean acceptName() {
        return peek().matches("[A-Za-z_]\\w*") && !peek().equals("__attribute__") && accept(peek());
    }

    private boolean accept(String token) {
        boolean there = peek().equals(token);
        next += there ? 1 : 0;
        return there;
    }

    private void expect(String token) {
        if (!accept(token)) {
            throw error(token.isEmpty() ? "the end of the signature" : "'" + token + "'");
        }
    }

    private InputError error(String expected) {
        return new InputError(next < tokens.size() ? tokens.get(next).start() : line.length(), "expected " + expected);
    }
}
