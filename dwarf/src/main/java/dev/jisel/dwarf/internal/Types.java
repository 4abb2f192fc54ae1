package dev.jisel.dwarf.internal;

import static dev.jisel.ir.internal.debug.DebugField.ALIGN;
import static dev.jisel.ir.internal.debug.DebugField.BASE_TYPE;
import static dev.jisel.ir.internal.debug.DebugField.CONVENTION;
import static dev.jisel.ir.internal.debug.DebugField.COUNT;
import static dev.jisel.ir.internal.debug.DebugField.DISCRIMINANT;
import static dev.jisel.ir.internal.debug.DebugField.ELEMENTS;
import static dev.jisel.ir.internal.debug.DebugField.ENCODING;
import static dev.jisel.ir.internal.debug.DebugField.EXTRA_DATA;
import static dev.jisel.ir.internal.debug.DebugField.FLAGS;
import static dev.jisel.ir.internal.debug.DebugField.LOWER_BOUND;
import static dev.jisel.ir.internal.debug.DebugField.NAME;
import static dev.jisel.ir.internal.debug.DebugField.OFFSET;
import static dev.jisel.ir.internal.debug.DebugField.SIZE;
import static dev.jisel.ir.internal.debug.DebugField.TEMPLATE_PARAMETERS;
import static dev.jisel.ir.internal.debug.DebugField.TYPES;
import static dev.jisel.ir.internal.debug.DebugField.UPPER_BOUND;
import static dev.jisel.ir.internal.debug.DebugField.VALUE;
import static dev.jisel.ir.internal.debug.DebugField.VTABLE_HOLDER;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.dwarf.internal.function.Nesting;
import dev.jisel.dwarf.internal.function.Numbers;
import dev.jisel.ir.Constant;
import dev.jisel.ir.internal.debug.DebugField;
import dev.jisel.ir.internal.debug.DebugKind;
import dev.jisel.ir.internal.debug.DebugNode;
import dev.jisel.ir.internal.debug.DebugWords;
import dev.jisel.ir.internal.debug.Operations;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fills in the entries of types and of their members (DWARF 5, chapter 5). */
final class Types {
    private static final int PASS_BY_REFERENCE = 4;
    private static final int PASS_BY_VALUE = 5;
    private static final int NEVER_CALLED = 3;

    private final Unit unit;

    Types(Unit unit) {
        this.unit = unit;
    }

    void fill(Die die, DebugNode type) {
        die.text(Attribute.NAME, type.text(NAME)).refer(Attribute.TYPE, unit.die(type, BASE_TYPE));
        unit.place(die, type).number(Attribute.ALIGNMENT, type.number(ALIGN) / Byte.SIZE);
        access(die, type).flag(Attribute.ARTIFICIAL, type.has(FLAGS, DebugWords.ARTIFICIAL));
        switch (type.kind()) {
            case BASIC_TYPE ->
                die.number(Attribute.ENCODING, type.number(ENCODING)).number(Attribute.BYTE_SIZE, bytes(type));
            case DERIVED_TYPE -> derived(die, type);
            case COMPOSITE_TYPE -> composite(die, type);
            case FUNCTION_TYPE -> function(die, type);
            default -> {
                bound(die, Attribute.LOWER_BOUND, type.get(LOWER_BOUND));
                bound(die, Attribute.UPPER_BOUND, type.get(UPPER_BOUND));
                bound(die, Attribute.COUNT, type.number(COUNT) < 0 ? null : type.get(COUNT));
            }
        }
    }

    private static long bytes(DebugNode type) {
        return (type.number(SIZE) + 7) / Byte.SIZE;
    }

    /** DWARF counts from public to private, and LLVM the other way. */
    static Die access(Die die, DebugNode node) {
        return die.number(Attribute.ACCESSIBILITY, -node.number(FLAGS) & DebugWords.ACCESS);
    }

    private void bound(Die die, Attribute attribute, @Nullable Object bound) {
        if (bound instanceof Long number) {
            die.constant(attribute, BigInteger.valueOf(number), Long.SIZE);
        } else if (bound instanceof DebugNode variable && variable.kind() != DebugKind.EXPRESSION) {
            die.refer(attribute, unit.die(variable));
        }
    }

    private void derived(Die die, DebugNode type) {
        if (type.has(FLAGS, DebugWords.STATIC_MEMBER)) {
            die.flag(Attribute.EXTERNAL, true).flag(Attribute.DECLARATION, true);
            constant(die, Attribute.CONST_VALUE, type.get(EXTRA_DATA), type.node(BASE_TYPE));
        } else if (die.tag == Tag.INHERITANCE && type.has(FLAGS, DebugWords.VIRTUAL)) {
            // The object's table of virtual functions has the base's offset, so many bytes below its start.
            CodeBuffer way = new CodeBuffer();
            way.put(new byte[] {Operations.DUP, Operations.DEREF, Operations.CONSTU});
            way.putUnsigned(type.number(OFFSET));
            way.put(new byte[] {Operations.MINUS, Operations.DEREF, Operations.PLUS});
            die.expression(Attribute.DATA_MEMBER_LOCATION, way.toBytes()).number(Attribute.VIRTUALITY, 1);
        } else if (type.has(FLAGS, DebugWords.BIT_FIELD)) {
            die.always(Attribute.BIT_SIZE, type.number(SIZE)).always(Attribute.DATA_BIT_OFFSET, type.number(OFFSET));
        } else if (die.tag == Tag.MEMBER || die.tag == Tag.INHERITANCE) {
            die.always(Attribute.DATA_MEMBER_LOCATION, type.number(OFFSET) / Byte.SIZE);
        } else if (die.tag == Tag.POINTER_TO_MEMBER_TYPE) {
            die.refer(Attribute.CONTAINING_TYPE, unit.die(type, EXTRA_DATA));
        } else if (die.tag == Tag.FRIEND) {
            die.refer(Attribute.FRIEND, unit.die(type, BASE_TYPE));
        } else if (die.tag == Tag.TEMPLATE_ALIAS) {
            copies(die, type, EXTRA_DATA);
        } else {
            die.number(Attribute.BYTE_SIZE, bytes(type));
        }
    }

    /** Adds a constant of a type, if that is what this is. */
    static void constant(Die die, Attribute attribute, @Nullable Object value, @Nullable DebugNode type) {
        if (value instanceof Constant constant) {
            die.constant(attribute, Numbers.of(constant, Nesting.isSigned(type)), Nesting.bits(type));
        }
    }

    /** Gives an entry a child for each node in a list. */
    void copies(Die die, DebugNode owner, DebugField list) {
        for (DebugNode element : owner.nodes(list)) {
            unit.copy(die, element);
        }
    }

    private void composite(Die die, DebugNode type) {
        boolean declared = type.has(FLAGS, DebugWords.DECLARATION);
        boolean vector = type.has(FLAGS, DebugWords.VECTOR);
        boolean sized = die.tag == Tag.ARRAY_TYPE ? vector : die.tag != Tag.VARIANT_PART;
        if (sized && (!declared || (die.tag == Tag.ENUMERATION_TYPE && type.is(SIZE)))) {
            die.always(Attribute.BYTE_SIZE, bytes(type));
        }
        die.flag(Attribute.DECLARATION, declared)
                .flag(Attribute.GNU_VECTOR, vector)
                .flag(Attribute.ENUM_CLASS, type.has(FLAGS, DebugWords.ENUM_CLASS))
                .flag(Attribute.EXPORT_SYMBOLS, type.has(FLAGS, DebugWords.EXPORTS_SYMBOLS))
                .refer(Attribute.CONTAINING_TYPE, unit.die(type, VTABLE_HOLDER))
                .number(
                        Attribute.CALLING_CONVENTION,
                        type.has(FLAGS, DebugWords.PASSED_BY_VALUE)
                                ? PASS_BY_VALUE
                                : type.has(FLAGS, DebugWords.PASSED_BY_REFERENCE) ? PASS_BY_REFERENCE : 0);
        DebugNode discriminant = type.node(DISCRIMINANT);
        if (discriminant != null) {
            die.refer(Attribute.DISCR, unit.adopt(die, discriminant));
        }
        copies(die, type, TEMPLATE_PARAMETERS);
        int rank = 0;
        for (DebugNode element : type.nodes(ELEMENTS)) {
            Die parent = die;
            if (die.tag == Tag.VARIANT_PART) {
                parent = die.child(Tag.VARIANT);
                constant(parent, Attribute.DISCR_VALUE, element.get(EXTRA_DATA), discriminant);
            }
            if (element.kind() == DebugKind.ENUMERATOR) {
                parent.child(Tag.ENUMERATOR)
                        .text(Attribute.NAME, element.text(NAME))
                        .constant(
                                Attribute.CONST_VALUE,
                                element.get(VALUE) instanceof BigInteger value ? value : null,
                                0);
            } else if (element.kind() == DebugKind.SUBPROGRAM
                    || element.kind() == DebugKind.COMPOSITE_TYPE
                    || element.has(FLAGS, DebugWords.STATIC_MEMBER)) {
                unit.adopt(parent, element).rank = rank++;
            } else {
                unit.copy(parent, element).rank = rank++;
            }
        }
    }

    private void function(Die die, DebugNode type) {
        List<@Nullable Object> types = signature(type);
        die.flag(Attribute.PROTOTYPED, types.size() != 2 || types.get(1) != null);
        signature(die, type, true);
        qualifiers(die, type);
    }

    /** The result and then the parameters. Null is no result, or at the end any further arguments. */
    private static List<@Nullable Object> signature(@Nullable DebugNode type) {
        DebugNode list = type == null ? null : type.node(TYPES);
        return list == null ? Collections.emptyList() : list.elements();
    }

    /** Adds a function type's result, and its parameters unless variables stand for them. */
    void signature(Die die, @Nullable DebugNode type, boolean withParameters) {
        List<@Nullable Object> types = signature(type);
        for (int i = 0; i < types.size(); i++) {
            if (i == 0) {
                die.refer(Attribute.TYPE, types.get(0) instanceof DebugNode result ? unit.die(result) : null);
            } else if (!(types.get(i) instanceof DebugNode parameter)) {
                die.child(Tag.UNSPECIFIED_PARAMETERS).rank = Die.LAST - 1;
            } else if (withParameters) {
                Die child = die.child(Tag.FORMAL_PARAMETER)
                        .refer(Attribute.TYPE, unit.die(parameter))
                        .flag(Attribute.ARTIFICIAL, parameter.has(FLAGS, DebugWords.ARTIFICIAL));
                child.rank = i;
                die.refer(
                        Attribute.OBJECT_POINTER,
                        i == 1 && parameter.has(FLAGS, DebugWords.OBJECT_POINTER) ? child : null);
            }
        }
        // An optimizer has changed the function's parameters, so a debugger must not call it.
        die.number(
                Attribute.CALLING_CONVENTION,
                type != null && type.number(CONVENTION) == NEVER_CALLED ? NEVER_CALLED : 0);
    }

    /** Adds whether a method is for lvalues or for rvalues alone. */
    static void qualifiers(Die die, DebugNode function) {
        die.flag(Attribute.REFERENCE, function.has(FLAGS, DebugWords.LVALUE_REFERENCE))
                .flag(Attribute.RVALUE_REFERENCE, function.has(FLAGS, DebugWords.RVALUE_REFERENCE));
    }
}
