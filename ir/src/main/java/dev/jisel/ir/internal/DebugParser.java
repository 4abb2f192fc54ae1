package dev.jisel.ir.internal;

import dev.jisel.ir.Constant;
import dev.jisel.ir.InputError;
import dev.jisel.ir.internal.debug.DebugField;
import dev.jisel.ir.internal.debug.DebugKind;
import dev.jisel.ir.internal.debug.DebugNode;
import dev.jisel.ir.internal.debug.DebugWords;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the contents of a node of metadata in text, when they are first asked for. Any thread may use it. */
final class DebugParser implements DebugNode.Reader {
    private static final long BASE_TYPE = 0x24;
    private static final long VALUE_PARAMETER = 0x30;

    private final ModuleScope module;

    /** The kinds and their fields by the bytes of their names. A module without debug info never builds them. */
    private static final class Tables {
        static final SymbolTable<DebugKind> KINDS = new SymbolTable<>(0);
        static final List<SymbolTable<Integer>> SLOTS = new ArrayList<>();

        static {
            for (DebugKind kind : DebugKind.values()) {
                KINDS.put(Name.of(kind.toString()), kind);
                SymbolTable<Integer> slots = new SymbolTable<>(0);
                for (int i = 0; i < kind.slotCount(); i++) {
                    DebugField field = kind.field(i);
                    if (field != null) {
                        slots.put(Name.of(field.toString()), i);
                    }
                }
                SLOTS.add(slots);
            }
        }
    }

    DebugParser(ModuleScope module) {
        this.module = module;
    }

    /** Takes a reference to a node, or a node that is spelled out. */
    DebugNode node(Lexer lexer) {
        if (lexer.token == Token.METADATA && lexer.name.number >= 0) {
            DebugNode node = module.metadata.get(lexer.name);
            if (node == null) {
                throw lexer.error("!" + lexer.name + " is not defined");
            }
            lexer.next();
            return node;
        }
        int position = lexer.start;
        boolean isExpression = lexer.token == Token.METADATA && lexer.name.is("DIExpression");
        lexer.accept("distinct");
        if (!lexer.accept(Token.BANG) && !lexer.accept(Token.METADATA)) {
            throw lexer.expected("a metadata node");
        }
        int open = lexer.start;
        lexer.require(lexer.token == Token.OPEN_BRACE ? Token.OPEN_BRACE : Token.OPEN_PAREN);
        int end = Skipper.afterBrackets(lexer.bytes, open);
        lexer.seek(end);
        return isExpression && end == open + 2 ? DebugNode.NO_OPERATIONS : new DebugNode(this, position);
    }

    @Override
    public void read(DebugNode node) {
        Lexer lexer = new Lexer(module.bytes);
        lexer.seek(node.position);
        boolean distinct = lexer.accept("distinct");
        if (lexer.accept(Token.BANG)) {
            lexer.expect(Token.OPEN_BRACE);
            node.fill(DebugKind.TUPLE, distinct, elements(lexer, Token.CLOSE_BRACE));
            return;
        }
        DebugKind kind = Objects.requireNonNullElse(Tables.KINDS.get(lexer.name), DebugKind.OTHER);
        if (kind == DebugKind.OTHER) {
            node.fill(kind, distinct, new Object[] {"!" + lexer.name.text()});
            return;
        }
        lexer.next();
        lexer.expect(Token.OPEN_PAREN);
        node.fill(
                kind,
                distinct,
                switch (kind) {
                    case EXPRESSION -> new Object[] {operations(lexer)};
                    case ARGUMENT_LIST -> elements(lexer, Token.CLOSE_PAREN);
                    default -> fields(kind, lexer);
                });
    }

    private @Nullable Object[] elements(Lexer lexer, Token close) {
        List<@Nullable Object> elements = new ArrayList<>();
        while (lexer.token != close && (elements.isEmpty() || lexer.accept(Token.COMMA))) {
            elements.add(value(lexer));
        }
        lexer.require(close);
        return elements.toArray();
    }

    private static long[] operations(Lexer lexer) {
        long[] operations = new long[8];
        int count = 0;
        while (lexer.token != Token.CLOSE_PAREN && (count == 0 || lexer.accept(Token.COMMA))) {
            operations = count < operations.length ? operations : Arrays.copyOf(operations, 2 * count);
            operations[count++] = number(lexer);
        }
        lexer.require(Token.CLOSE_PAREN);
        return Arrays.copyOf(operations, count);
    }

    private @Nullable Object[] fields(DebugKind kind, Lexer lexer) {
        @Nullable Object[] slots = new Object[kind.slotCount()];
        switch (kind) {
            case BASIC_TYPE -> slots[kind.slot(DebugField.TAG)] = BASE_TYPE;
            case VALUE_PARAMETER -> slots[kind.slot(DebugField.TAG)] = VALUE_PARAMETER;
            case GLOBAL -> slots[kind.slot(DebugField.IS_DEFINITION)] = 1L;
            default -> {}
        }
        SymbolTable<Integer> names = Tables.SLOTS.get(kind.ordinal());
        for (boolean more = lexer.token != Token.CLOSE_PAREN; more; more = lexer.accept(Token.COMMA)) {
            lexer.require(Token.LABEL);
            Integer slot = names.get(lexer.name);
            lexer.next();
            if (slot == null) {
                skip(lexer);
            } else if (kind == DebugKind.ENUMERATOR && lexer.token == Token.INTEGER) {
                slots[slot] = new BigInteger(lexer.text());
                lexer.next();
            } else {
                slots[slot] = value(lexer);
                if (slots[slot] instanceof Constant constant) {
                    slots[slot] = settled(Objects.requireNonNull(kind.field(slot)), constant);
                }
            }
        }
        lexer.require(Token.CLOSE_PAREN);
        return slots;
    }

    /** A size is a number, even where it is given as a constant. */
    static Object settled(DebugField field, Constant constant) {
        if (field.form != DebugField.Form.SIZE) {
            return constant;
        }
        return constant instanceof Constant.Int number ? number.value() : 0L;
    }

    /** Passes over the value of a field that is not kept, which may be a word that is not known. */
    private void skip(Lexer lexer) {
        if (lexer.token == Token.WORD && lexer.word.type == null) {
            do {
                lexer.next();
            } while (lexer.accept(Token.BAR));
        } else {
            value(lexer);
        }
    }

    private @Nullable Object value(Lexer lexer) {
        int position = lexer.start;
        if (lexer.token == Token.STRING || (lexer.accept(Token.BANG) && lexer.token == Token.STRING)) {
            return lexer.string();
        }
        if (lexer.start != position) {
            lexer.seek(position);
        }
        if (lexer.token == Token.METADATA || lexer.token == Token.BANG || lexer.is("distinct")) {
            return node(lexer);
        }
        if (lexer.accept("null")) {
            return null;
        }
        if (lexer.token == Token.INTEGER
                || (lexer.token == Token.WORD && lexer.word.type == null && !lexer.is("ptr"))) {
            long flags = number(lexer);
            while (lexer.accept(Token.BAR)) {
                flags |= number(lexer);
            }
            return flags;
        }
        return new ConstantParser(lexer, module, new TypeParser(lexer, module)).typedConstant();
    }

    private static long number(Lexer lexer) {
        Long number = lexer.token == Token.INTEGER
                ? Long.valueOf(lexer.integer)
                : lexer.token == Token.WORD ? DebugWords.number(lexer.word.text) : null;
        if (number == null) {
            throw new InputError(lexer.start, "expected a number or a constant of DWARF, found " + lexer.found());
        }
        lexer.next();
        return number;
    }
}
