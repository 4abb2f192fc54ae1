package dev.jisel.ir.internal;

import dev.jisel.ir.Attributes;
import dev.jisel.ir.Attributes.Flag;
import dev.jisel.ir.Type;
import dev.jisel.ir.internal.AttributeNames.Form;
import dev.jisel.ir.internal.AttributeNames.Meaning;
import dev.jisel.ir.internal.AttributeNames.Place;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/** Reads attribute lists, attribute groups and calling conventions. */
final class AttributeParser {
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
        int position = lexer.start;
        if (lexer.is("riscv_vls_cc")) {
            throw lexer.unsupported("the calling convention " + name);
        }
        lexer.next();
        int number = name.equals("cc")
                ? (int) lexer.unsigned("a calling convention", AttributeRules.LARGEST_CONVENTION)
                : Word.numberAfter("cc", name);
        return number < 0 ? name : AttributeRules.convention(number, position);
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
            AttributeRules.admit(lexer.word.text, meaning, place, lexer.start);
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
        return AttributeRules.of(flags, alignment, stackAlignment, pointee, strings);
    }

    private void readString(Map<String, String> strings) {
        int position = lexer.start;
        String name = lexer.string();
        String value = lexer.accept(Token.EQUALS) ? lexer.string() : "";
        strings.put(name, value);
        AttributeRules.checkString(name, value, module.warnings, position);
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
}
