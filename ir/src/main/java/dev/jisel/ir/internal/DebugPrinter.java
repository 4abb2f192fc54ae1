package dev.jisel.ir.internal;

import dev.jisel.ir.Constant;
import dev.jisel.ir.Names;
import dev.jisel.ir.Value;
import dev.jisel.ir.internal.debug.DebugField;
import dev.jisel.ir.internal.debug.DebugKind;
import dev.jisel.ir.internal.debug.DebugNode;
import dev.jisel.ir.internal.debug.DebugRecord;
import dev.jisel.ir.internal.debug.DebugWords;
import dev.jisel.ir.internal.debug.Operations;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Spells debug metadata. Nodes get their numbers in the order in which they are first named. */
final class DebugPrinter {
    /** LLVM wants these in some kinds of node, even where they say nothing. */
    private static final Set<DebugField> REQUIRED = EnumSet.of(
            DebugField.BASE_TYPE,
            DebugField.DIRECTORY,
            DebugField.DISCRIMINATOR,
            DebugField.FILE_NAME,
            DebugField.IS_DEFINITION,
            DebugField.LINE,
            DebugField.SCOPE,
            DebugField.TYPE,
            DebugField.TYPES,
            DebugField.VALUE);

    private final ValuePrinter values;
    private final int firstNumber;
    private final IdentityHashMap<DebugNode, Integer> numbers = new IdentityHashMap<>();
    private final List<DebugNode> named = new ArrayList<>();

    DebugPrinter(ValuePrinter values, int firstNumber) {
        this.values = values;
        this.firstNumber = firstNumber;
    }

    String reference(DebugNode node) {
        if (node.kind() == DebugKind.EXPRESSION) {
            return contents(node);
        }
        if (numbers.putIfAbsent(node, firstNumber + named.size()) == null) {
            named.add(node);
        }
        return "!" + numbers.get(node);
    }

    /** The place of an instruction or a record, which no other node refers to. */
    String location(DebugNode location) {
        return contents(location);
    }

    String record(DebugRecord record) {
        StringJoiner parts = new StringJoiner(", ", "#" + record.kind() + "(", ")");
        if (record.kind() == DebugRecord.Kind.LABEL) {
            parts.add(reference(record.subject()));
        } else {
            parts.add(operands(record)).add(reference(record.subject())).add(reference(record.expression()));
        }
        DebugRecord.Store store = record.store();
        if (store != null) {
            Value address = store.address();
            parts.add(reference(store.id()))
                    .add(address == null ? "!{}" : values.typed(address))
                    .add(reference(store.expression()));
        }
        return parts.add(location(record.location())).toString();
    }

    private String operands(DebugRecord record) {
        StringJoiner list = Operations.namesArguments(record.expression().operations())
                ? new StringJoiner(", ", "!DIArgList(", ")")
                : new StringJoiner(", ").setEmptyValue("!{}");
        record.operands().forEach(operand -> list.add(values.typed(operand)));
        return list.toString();
    }

    /** Defines the nodes that have been named, and those that they name. */
    void define(StringBuilder text) {
        for (int i = 0; i < named.size(); i++) {
            DebugNode node = named.get(i);
            text.append('!').append(firstNumber + i).append(node.isDistinct() ? " = distinct " : " = ");
            text.append(contents(node)).append('\n');
        }
    }

    private String contents(DebugNode node) {
        DebugKind kind = node.kind();
        StringJoiner parts = kind == DebugKind.TUPLE
                ? new StringJoiner(", ", "!{", "}")
                : new StringJoiner(", ", "!" + kind + "(", ")");
        switch (kind) {
            case TUPLE, ARGUMENT_LIST ->
                node.elements().forEach(element -> parts.add((element instanceof String ? "!" : "") + value(element)));
            case EXPRESSION -> {
                long[] operations = node.operations();
                for (int i = 0, next = 0; i < operations.length; i++) {
                    parts.add(
                            i == next
                                    ? DebugWords.word("DW_OP_", operations[i])
                                    : Long.toUnsignedString(operations[i]));
                    next += i == next ? Operations.length(operations[i]) : 0;
                }
            }
            case OTHER -> parts.add("tag: DW_TAG_unspecified_type");
            default -> {
                for (int slot = 0; slot < kind.slotCount(); slot++) {
                    DebugField field = kind.field(slot);
                    if (field != null && isWorthSaying(node, field)) {
                        parts.add(field + ": " + field(node, field));
                    }
                }
            }
        }
        return parts.toString();
    }

    private static boolean isWorthSaying(DebugNode node, DebugField field) {
        Object value = node.get(field);
        if (field == DebugField.MACROS || (field == DebugField.FILE && node.kind() == DebugKind.MODULE)) {
            return false;
        }
        return REQUIRED.contains(field)
                || (value != null
                        && !value.equals("")
                        && (!value.equals(0L) || field == DebugField.COUNT || field == DebugField.UPPER_BOUND));
    }

    private String field(DebugNode node, DebugField field) {
        long number = node.number(field);
        return switch (field) {
            case TAG -> DebugWords.word("DW_TAG_", number);
            case ENCODING -> DebugWords.word("DW_ATE_", number);
            case LANGUAGE -> DebugWords.word("DW_LANG_", number);
            case CHECKSUM_KIND -> DebugWords.word("CSK_", number);
            case FILE_NAME, DIRECTORY -> Names.stringLiteral(node.text(field));
            default ->
                switch (field.form) {
                    case NUMBER -> Long.toUnsignedString(number);
                    case BOOLEAN -> Boolean.toString(number != 0);
                    case METADATA, SIZE ->
                        (node.get(field) instanceof String
                                                && (field == DebugField.VALUE || field == DebugField.EXTRA_DATA)
                                        ? "!"
                                        : "")
                                + value(node.get(field));
                };
        };
    }

    private String value(@Nullable Object value) {
        if (value instanceof DebugNode node) {
            return reference(node);
        }
        if (value instanceof Constant constant) {
            return values.typed(constant);
        }
        return value instanceof String text ? Names.stringLiteral(text) : String.valueOf(value);
    }
}
