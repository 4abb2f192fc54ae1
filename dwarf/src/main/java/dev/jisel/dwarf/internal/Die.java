package dev.jisel.dwarf.internal;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.dwarf.internal.function.Numbers;
import dev.jisel.ir.Limits;
import dev.jisel.mc.internal.Relocatable;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A debugging information entry: a tag, attributes and children. What would say nothing is not added. */
final class Die {
    /** How a value is stored (DWARF 5, 7.5.6). */
    enum Form {
        ADDRESS(0x01),
        DATA4(0x06),
        BLOCK(0x09),
        SIGNED(0x0d),
        STRING(0x0e),
        UNSIGNED(0x0f),
        REFERENCE(0x13),
        SECTION_OFFSET(0x17),
        EXPRESSION(0x18),
        FLAG(0x19);

        final int code;

        Form(int code) {
            this.code = code;
        }
    }

    /** The content is a number, or else a string, an entry, a fixed address, a {@link Relocatable} or {@link Data}. */
    record Field(
            Attribute attribute,
            Form form,
            long number,
            @Nullable Object content) {}

    /** A list that is written when its entry is, since binutils expect both in the same order. */
    interface Later {
        Relocatable write();
    }

    /** The rank of all that is no parameter. */
    static final int LAST = Integer.MAX_VALUE;

    final int tag;
    final List<Field> fields = new ArrayList<>(6);
    final List<Die> children = new ArrayList<>(0);

    /** Children are written in the order of their ranks, which puts parameters and members first. */
    int rank = LAST;

    /** From the start of the unit, once it is written. */
    int offset;

    Die(int tag) {
        this.tag = tag;
    }

    Die child(int childTag) {
        Die child = new Die(childTag);
        children.add(child);
        return child;
    }

    Die add(Attribute attribute, Form form, @Nullable Object content) {
        if (content != null) {
            fields.add(new Field(attribute, form, 0, content));
        }
        return this;
    }

    Die list(Attribute attribute, Later list) {
        return add(attribute, Form.SECTION_OFFSET, list);
    }

    /** Adds a number, even if it is 0. */
    Die always(Attribute attribute, long number) {
        fields.add(new Field(attribute, Form.UNSIGNED, number, null));
        return this;
    }

    Die number(Attribute attribute, long number) {
        return number == 0 ? this : always(attribute, number);
    }

    Die flag(Attribute attribute, boolean set) {
        if (set) {
            fields.add(new Field(attribute, Form.FLAG, 0, null));
        }
        return this;
    }

    Die text(Attribute attribute, String text) {
        return add(attribute, Form.STRING, text.isEmpty() ? null : text);
    }

    Die refer(Attribute attribute, @Nullable Die other) {
        return add(attribute, Form.REFERENCE, other);
    }

    Die expression(Attribute attribute, byte[] operations) {
        CodeBuffer bytes = new CodeBuffer();
        bytes.put(operations);
        return add(attribute, Form.EXPRESSION, new Data(bytes));
    }

    /** Adds a constant of a type with so many bits, if there is one. */
    Die constant(Attribute attribute, @Nullable BigInteger value, long bits) {
        if (value != null && value.bitLength() + (value.signum() < 0 ? 1 : 0) <= Long.SIZE && bits <= Long.SIZE) {
            fields.add(new Field(attribute, value.signum() < 0 ? Form.SIGNED : Form.UNSIGNED, value.longValue(), null));
        } else if (value != null) {
            Data block = new Data();
            long stored = bits > Long.SIZE && bits <= Limits.INTEGER_BITS ? bits : value.bitLength() + 1;
            Numbers.put(value, (int) (stored + 7) / Byte.SIZE, block.bytes);
            add(attribute, Form.BLOCK, block);
        }
        return this;
    }
}
