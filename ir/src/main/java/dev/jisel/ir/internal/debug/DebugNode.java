package dev.jisel.ir.internal.debug;

import dev.jisel.ir.Constant;
import dev.jisel.ir.InputError;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A node of metadata. Its contents stay in the source until somebody asks for them, which any thread may do. Nodes are
 * told apart by identity. A field that is missing, or holds another kind of thing than is asked for, reads as 0 or null.
 */
public final class DebugNode {
    /** The expression that does nothing. */
    public static final DebugNode NO_OPERATIONS = expression();

    /** Reads the contents of a node, and hands them to {@link #fill}. */
    public interface Reader {
        void read(DebugNode node);
    }

    /** The byte offset in the source. */
    public final int position;

    private final @Nullable Reader reader;
    private DebugKind kind = DebugKind.OTHER;
    private boolean distinct;
    private volatile @Nullable Object @Nullable [] slots;

    public DebugNode(Reader reader, int position) {
        this.reader = reader;
        this.position = position;
    }

    private DebugNode(DebugKind kind, boolean distinct, @Nullable Object[] slots) {
        this.reader = null;
        this.position = InputError.NO_POSITION;
        fill(kind, distinct, slots);
    }

    /** A node whose fields are still to be {@link #set}. LLVM merges equal nodes, unless they are distinct. */
    public static DebugNode of(DebugKind kind, boolean distinct) {
        return new DebugNode(kind, distinct, new Object[kind.slotCount()]);
    }

    public static DebugNode tuple(List<? extends @Nullable Object> elements) {
        return new DebugNode(DebugKind.TUPLE, false, elements.toArray());
    }

    public static DebugNode expression(long... operations) {
        return new DebugNode(DebugKind.EXPRESSION, false, new Object[] {operations});
    }

    /** Sets a field to a {@code Long}, a {@code String} of bytes, a node or a {@link Constant}. True is 1. */
    public DebugNode set(DebugField field, @Nullable Object value) {
        slots()[kind.slot(field)] = value;
        return this;
    }

    public void fill(DebugKind kind, boolean distinct, @Nullable Object[] slots) {
        this.kind = kind;
        this.distinct = distinct;
        this.slots = slots;
    }

    private @Nullable Object[] slots() {
        @Nullable Object[] known = slots;
        return known != null ? known : read();
    }

    private synchronized @Nullable Object[] read() {
        if (slots == null) {
            Objects.requireNonNull(reader).read(this);
        }
        return Objects.requireNonNull(slots);
    }

    public DebugKind kind() {
        slots();
        return kind;
    }

    public boolean isDistinct() {
        slots();
        return distinct;
    }

    public @Nullable Object get(DebugField field) {
        @Nullable Object[] all = slots();
        int slot = kind.slot(field);
        return slot < 0 ? null : all[slot];
    }

    public long number(DebugField field) {
        return get(field) instanceof Long number ? number : 0;
    }

    public boolean is(DebugField field) {
        return number(field) != 0;
    }

    /** Whether one of some {@link DebugWords flags} is set in a field. */
    public boolean has(DebugField field, int flags) {
        return (number(field) & flags) != 0;
    }

    /** A string, with one character for each byte. */
    public String text(DebugField field) {
        return get(field) instanceof String text ? text : "";
    }

    public @Nullable DebugNode node(DebugField field) {
        return get(field) instanceof DebugNode node ? node : null;
    }

    /** The elements of a tuple or an argument list. */
    public List<@Nullable Object> elements() {
        DebugKind own = kind();
        return own == DebugKind.TUPLE || own == DebugKind.ARGUMENT_LIST
                ? Collections.unmodifiableList(Arrays.asList(slots()))
                : Collections.emptyList();
    }

    /** The nodes in the tuple that a field holds. */
    public List<DebugNode> nodes(DebugField field) {
        DebugNode tuple = node(field);
        if (tuple == null) {
            return List.of();
        }
        List<DebugNode> nodes = new ArrayList<>();
        for (Object element : tuple.elements()) {
            if (element instanceof DebugNode node) {
                nodes.add(node);
            }
        }
        return nodes;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    /** The position is quicker to get than a hash of the identity. */
    @Override
    public int hashCode() {
        return position >= 0 ? position : System.identityHashCode(this);
    }

    /** The operations of an expression, each followed by its operands. The array must not be changed. */
    public long[] operations() {
        if (kind() != DebugKind.EXPRESSION) {
            throw new InputError(position, "expected a !DIExpression");
        }
        return (long[]) Objects.requireNonNull(slots()[0]);
    }
}
