package dev.jisel.ir.internal;

import dev.jisel.ir.Attributes;
import dev.jisel.ir.Attributes.Flag;
import dev.jisel.ir.CallAttributes;
import dev.jisel.ir.FunctionType;
import dev.jisel.ir.InputError;
import dev.jisel.ir.IntType;
import dev.jisel.ir.Names;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.Type;
import dev.jisel.ir.internal.AttributeNames.Form;
import dev.jisel.ir.internal.AttributeNames.Meaning;
import dev.jisel.ir.internal.AttributeNames.Place;
import java.util.Collections;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** Reads attribute lists, attribute groups and calling conventions. */
final class AttributeParser {
    private static final long EXTENSIONS = Flag.SIGNEXT.bit() | Flag.ZEROEXT.bit();
    private static final long IN_MEMORY =
            Flag.BYVAL.bit() | Flag.SRET.bit() | Flag.BYREF.bit() | Flag.INALLOCA.bit() | Flag.PREALLOCATED.bit();
    private static final long ONE_OF_A_KIND =
            Flag.SRET.bit() | Flag.NEST.bit() | Flag.SWIFTSELF.bit() | Flag.SWIFTASYNC.bit() | Flag.SWIFTERROR.bit();
    private static final Attributes SIGNEXT = new Attributes(Flag.SIGNEXT.bit(), 0, 0, null, Map.of());
    private static final Attributes ZEROEXT = new Attributes(Flag.ZEROEXT.bit(), 0, 0, null, Map.of());
    private static final int LARGEST_CONVENTION = 1023;
    private static final Subject[] STRINGS = {Subject.STRING, Subject.CALL_STRING, Subject.VARIABLE_STRING};

    private final Lexer lexer;
    private final ModuleScope module;
    private final TypeParser types;

    AttributeParser(Lexer lexer, ModuleScope module, TypeParser types) {
        this.lexer = lexer;
        this.module = module;
        this.types = types;
    }

    String convention() {
        if (!lexer.word.isConvention) {
            return "ccc";
        }
        String name = lexer.word.text;
        if (lexer.is("riscv_vls_cc")) {
            throw lexer.unsupported("the calling convention " + name);
        }
        lexer.next();
        int number = name.equals("cc")
                ? (int) lexer.unsigned("a calling convention", LARGEST_CONVENTION)
                : Word.numberAfter("cc", name);
        return switch (number) {
            case -1 -> name;
            case 0 -> "ccc";
            case 8 -> "fastcc";
            case 9 -> "coldcc";
            case 10 -> "ghccc";
            case 13 -> "anyregcc";
            case 14 -> "preserve_mostcc";
            case 15 -> "preserve_allcc";
            case 16 -> "swiftcc";
            case 18 -> "tailcc";
            case 20 -> "swifttailcc";
            case 21 -> "preserve_nonecc";
            case 79 -> "win64cc";
            case 84 -> "avr_intrcc";
            case 85 -> "avr_signalcc";
            default -> "cc " + number;
        };
    }

    /** Reads {@code attributes #N = { ... }}. */
    void group() {
        lexer.next();
        lexer.require(Token.GROUP);
        Name name = lexer.name.copy();
        if (module.attributeGroups.get(name) != null) {
            throw lexer.error("the attribute group #" + name + " is defined twice");
        }
        lexer.next();
        lexer.expect(Token.EQUALS);
        lexer.expect(Token.OPEN_BRACE);
        module.attributeGroups.put(name, list(Place.FUNCTION));
        if (!lexer.accept(Token.CLOSE_BRACE)) {
            throw lexer.expected("a known attribute or '}'");
        }
    }

    /** Reads the attributes of a function or a call. In the first pass, groups count as empty. */
    Attributes function() {
        Attributes all = list(Place.FUNCTION);
        while (lexer.token == Token.GROUP && lexer.name.number >= 0) {
            Attributes group = module.isFirstPass() ? null : module.attributeGroups.get(lexer.name);
            if (group != null) {
                all = merge(all, group);
            } else if (!module.isFirstPass()) {
                module.warnings.addOnce(
                        lexer.start,
                        "the attribute group #" + lexer.name + " is not defined, and stands for no attributes");
            }
            lexer.next();
            all = merge(all, list(Place.FUNCTION));
        }
        return all;
    }

    private static Attributes merge(Attributes a, Attributes b) {
        if (a == Attributes.NONE || b == Attributes.NONE) {
            return a == Attributes.NONE ? b : a;
        }
        Map<String, String> strings = new HashMap<>(a.strings());
        strings.putAll(b.strings());
        return new Attributes(
                a.flags() | b.flags(),
                Math.max(a.alignment(), b.alignment()),
                Math.max(a.stackAlignment(), b.stackAlignment()),
                null,
                Collections.unmodifiableMap(strings));
    }

    /** Reads attributes up to the first token that is none. */
    Attributes list(Place place) {
        return lexer.word.attribute == null && lexer.token != Token.STRING ? Attributes.NONE : nonEmptyList(place);
    }

    private Attributes nonEmptyList(Place place) {
        long flags = 0;
        long alignment = 0;
        long stackAlignment = 0;
        Type pointee = null;
        Map<String, String> strings = null;
        while (true) {
            Meaning meaning = lexer.word.attribute;
            if (meaning == null) {
                if (lexer.token != Token.STRING) {
                    break;
                }
                strings = strings == null ? new HashMap<>() : strings;
                readString(strings);
                continue;
            }
            Form form = meaning.form();
            admit(meaning, place);
            lexer.next();
            flags |= meaning.flag();
            if (form == Form.ALIGN) {
                alignment = alignment();
            } else if (form == Form.ALIGN_STACK) {
                stackAlignment = alignment();
            } else if (form == Form.TYPED) {
                lexer.expect(Token.OPEN_PAREN);
                pointee = types.type();
                lexer.expect(Token.CLOSE_PAREN);
            } else if (form == Form.UNWIND_TABLE) {
                flags |= unwindTableKind();
            } else if (lexer.token == Token.OPEN_PAREN) {
                lexer.skipBracketed(Token.OPEN_PAREN);
            }
        }
        if (alignment == 0 && stackAlignment == 0 && pointee == null && strings == null) {
            if (flags == 0) {
                return Attributes.NONE;
            }
            if (flags == SIGNEXT.flags() || flags == ZEROEXT.flags()) {
                return flags == SIGNEXT.flags() ? SIGNEXT : ZEROEXT;
            }
        }
        return new Attributes(
                flags,
                alignment,
                stackAlignment,
                pointee,
                strings == null ? Map.of() : Collections.unmodifiableMap(strings));
    }

    private void admit(Meaning meaning, Place place) {
        SupportTable.Row row = meaning.refusal();
        if (row != null) {
            throw SupportTable.refusal(row.subject(), row.name(), "", row).orAt(lexer.start);
        }
        if ((meaning.places() & place.bit()) == 0) {
            throw lexer.error(
                    "the attribute " + lexer.found() + " does not apply to a " + ValuePrinter.lowerCase(place));
        }
    }

    /** A front end may invent string attributes for itself, so an unknown one gets only a warning. */
    private void readString(Map<String, String> strings) {
        int position = lexer.start;
        String name = lexer.string();
        String value = lexer.accept(Token.EQUALS) ? lexer.string() : "";
        strings.put(name, value);
        boolean known = false;
        for (Subject subject : STRINGS) {
            if (SupportTable.find(subject, name, value) != null) {
                return;
            }
            for (SupportTable.Row row : SupportTable.named(name)) {
                known |= row.subject() == subject;
            }
        }
        if (known) {
            throw new InputError(
                    position,
                    "the attribute " + Names.stringLiteral(name) + " cannot have the value "
                            + Names.stringLiteral(value));
        }
        module.warnings.addOnce(
                position, "the attribute " + Names.stringLiteral(name) + " is unknown, and has no effect");
    }

    private long unwindTableKind() {
        if (!lexer.accept(Token.OPEN_PAREN)) {
            return 0;
        }
        boolean sync = lexer.accept("sync");
        if (!sync) {
            lexer.expect("async");
        }
        lexer.expect(Token.CLOSE_PAREN);
        return sync ? Flag.UWTABLE_SYNC.bit() : 0;
    }

    private long alignment() {
        boolean parenthesized = !lexer.accept(Token.EQUALS) && lexer.accept(Token.OPEN_PAREN);
        long alignment = lexer.alignment();
        if (parenthesized) {
            lexer.expect(Token.CLOSE_PAREN);
        }
        return alignment;
    }

    /** Checks that the attributes suit a parameter or result of the type. */
    void check(Attributes attributes, Type type, boolean isResult, int position) {
        long extensions = attributes.flags() & EXTENSIONS;
        long inMemory = attributes.flags() & IN_MEMORY;
        if (extensions == EXTENSIONS
                || Long.bitCount(inMemory) > 1
                || ((attributes.has(Flag.INREG) || attributes.has(Flag.NEST)) && (inMemory & ~Flag.SRET.bit()) != 0)
                || (attributes.has(Flag.NEST) && (attributes.has(Flag.INREG) || attributes.has(Flag.SRET)))) {
            throw new InputError(position, "these attributes exclude each other");
        }
        if (extensions != 0 && !(type.scalar() instanceof IntType)) {
            throw new InputError(position, "signext and zeroext need an integer, not " + type);
        }
        if ((attributes.has(Flag.NEST) || attributes.has(Flag.SWIFTERROR)) && !(type instanceof PointerType)) {
            throw new InputError(position, "nest and swifterror need a pointer, not " + type);
        }
        if (inMemory != 0) {
            if (isResult || !(type instanceof PointerType)) {
                String name = Flag.values()[Long.numberOfTrailingZeros(inMemory)]
                        .name()
                        .toLowerCase(Locale.ROOT);
                throw new InputError(position, name + " needs a parameter that is a pointer");
            }
            module.shapes().requireSized(Objects.requireNonNull(attributes.pointeeType()), position);
        }
    }

    /** Checks what the parameters of a function or of a call ask for together. */
    static void checkSignature(CallAttributes attributes, FunctionType type, int position) {
        long seen = 0;
        for (int i = 0; i < attributes.parameters().size(); i++) {
            long special = attributes.parameter(i).flags() & ONE_OF_A_KIND;
            if ((seen & special) != 0) {
                throw new InputError(
                        position,
                        "only one parameter can be "
                                + ValuePrinter.lowerCase(Flag.values()[Long.numberOfTrailingZeros(seen & special)]));
            }
            if ((special & Flag.SRET.bit()) != 0
                    && i >= Math.min(2, type.parameters().size())) {
                throw new InputError(position, "only the first or the second named parameter can be sret");
            }
            seen |= special;
        }
    }
}
