package dev.jisel.ir.internal;

import dev.jisel.ir.Constant;
import dev.jisel.ir.Limits;
import dev.jisel.ir.internal.debug.DebugField;
import dev.jisel.ir.internal.debug.DebugKind;
import dev.jisel.ir.internal.debug.DebugNode;
import java.math.BigInteger;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the contents of one node of metadata in bitcode, when they are first asked for. */
record BitcodeDebugNodes(BitcodeMetadata metadata, Fields in) implements DebugNode.Reader {
    private static final DebugKind[] KINDS = DebugKind.values();

    /** In a unit's language, says that the number is a name of DWARF 6. */
    private static final long VERSIONED_LANGUAGE = Long.MIN_VALUE;

    @Override
    public void read(DebugNode node) {
        if (in.code == BitcodeMetadata.TUPLE || in.code == BitcodeMetadata.DISTINCT_TUPLE) {
            @Nullable Object[] elements = new Object[in.left()];
            for (int i = 0; i < elements.length; i++) {
                elements[i] = element(in.next());
            }
            node.fill(DebugKind.TUPLE, in.code == BitcodeMetadata.DISTINCT_TUPLE, elements);
            return;
        }
        DebugKind kind = DebugKind.OTHER;
        for (DebugKind candidate : KINDS) {
            kind = candidate.code() == in.code && candidate != DebugKind.ARGUMENT_LIST ? candidate : kind;
        }
        long flags = in.optional();
        node.fill(
                kind,
                (flags & 1) != 0,
                switch (kind) {
                    case OTHER -> new Object[] {"metadata of kind " + in.code};
                    case EXPRESSION -> new Object[] {operations()};
                    case ENUMERATOR -> enumerator(flags >> 1 & 1);
                    case NAMESPACE -> new @Nullable Object[] {element(in.next()), element(in.next()), flags >> 1 & 1};
                    default -> fields(kind, flags);
                });
    }

    /** What a number plus one stands for. */
    private @Nullable Object element(long stored) {
        return stored == 0 ? null : metadata.element(stored - 1, in);
    }

    private long[] operations() {
        long[] operations = new long[in.left()];
        for (int i = 0; i < operations.length; i++) {
            operations[i] = in.next();
        }
        return operations;
    }

    private @Nullable Object[] enumerator(long unsigned) {
        int bits = in.below(Limits.INTEGER_BITS + 1);
        Object name = element(in.next());
        BigInteger value = BigInteger.ZERO;
        for (int shift = 0; in.left() > 0; shift += Long.SIZE) {
            value = value.or(new BigInteger(Long.toUnsignedString(in.signed())).shiftLeft(shift));
        }
        boolean negative = unsigned == 0 && bits > 0 && value.testBit(bits - 1);
        return new @Nullable Object[] {unsigned, name, negative ? value.subtract(BigInteger.ONE.shiftLeft(bits)) : value
        };
    }

    private @Nullable Object[] fields(DebugKind kind, long flags) {
        // A bit says that sizes and offsets are metadata, as they are since LLVM 21.
        boolean plainSizes = kind != DebugKind.SUBRANGE && (flags & (kind == DebugKind.COMPOSITE_TYPE ? 4 : 2)) == 0;
        @Nullable Object[] slots = new Object[kind.slotCount()];
        for (int i = 0; i < slots.length; i++) {
            DebugField field = kind.field(i);
            long stored = in.optional();
            if (field == DebugField.SCOPE && kind == DebugKind.LOCATION) {
                slots[i] = element(stored + 1);
            } else if (field == DebugField.LANGUAGE && (stored & VERSIONED_LANGUAGE) != 0) {
                slots[i] = null;
            } else if (field != null) {
                boolean refers =
                        field.form == DebugField.Form.METADATA || (field.form == DebugField.Form.SIZE && !plainSizes);
                slots[i] = refers ? element(stored) : Long.valueOf(stored);
            }
            if (slots[i] instanceof Constant constant) {
                slots[i] = DebugParser.settled(Objects.requireNonNull(field), constant);
            }
        }
        return slots;
    }
}
