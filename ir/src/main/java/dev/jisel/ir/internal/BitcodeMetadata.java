package dev.jisel.ir.internal;

import dev.jisel.ir.Constant;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.Metadata;
import dev.jisel.ir.Value;
import dev.jisel.ir.internal.debug.DebugNode;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The metadata of a module or a function in bitcode. It only numbers the strings and the nodes; {@link #node} gives the
 * record of one when somebody asks. The numbers of a function go on from those of its module.
 */
final class BitcodeMetadata {
    static final int NAME = 4;
    static final int NAMED_NODE = 10;
    static final int GLOBAL_ATTACHMENT = 36;

    static final int VALUE = 2;
    static final int TUPLE = 3;
    static final int DISTINCT_TUPLE = 5;
    private static final int STRINGS = 35;
    private static final int INDEX_OFFSET = 38;
    private static final int INDEX = 39;

    final Records records;
    /** The offset of the first node of debug info. */
    int debugInfoPosition = InputError.NO_POSITION;

    private final byte[] bytes;
    private final BitcodeConstants constants;
    private final @Nullable BitcodeMetadata outer;
    private final int first;
    /** For each node its record, and for each string the complement of its place among the bounds. */
    private final IntList places = new IntList();
    /** The offsets at which strings start and end. */
    private final IntList bounds = new IntList();

    /** The nodes that have been asked for, by their numbers. */
    private @Nullable DebugNode @Nullable [] nodes;

    BitcodeMetadata(byte[] bytes, Records records, BitcodeConstants constants, @Nullable BitcodeMetadata outer) {
        this.bytes = bytes;
        this.records = records;
        this.constants = constants;
        this.outer = outer;
        first = outer == null ? 0 : outer.places.size;
        for (int i = 0; i < records.size(); i++) {
            switch (records.code(i)) {
                case NAME, NAMED_NODE, GLOBAL_ATTACHMENT, INDEX_OFFSET, INDEX -> {}
                case STRINGS -> addStrings(records.get(i));
                case VALUE, TUPLE, DISTINCT_TUPLE -> places.add(i);
                default -> {
                    debugInfoPosition = debugInfoPosition < 0 ? records.get(i).position : debugInfoPosition;
                    places.add(i);
                }
            }
        }
    }

    /** The blob has the lengths of all strings, and then their characters. */
    private void addStrings(Fields in) {
        long count = in.next();
        long lengthBytes = in.next();
        int start = in.below(bytes.length);
        int end = start + in.below(bytes.length - start + 1);
        int at = start + in.index(lengthBytes, end - start + 1);
        Bitstream lengths = new Bitstream(bytes, start, at);
        for (long i = 0; i < count; i++) {
            places.add(~bounds.size);
            bounds.add(at);
            at += in.index(lengths.variable(6), end - at + 1);
        }
        bounds.add(at);
    }

    /** The record of a node, or null for a string. The user is the record that has the number. */
    @Nullable
    Fields node(long id, Fields user) {
        if (id < first && outer != null) {
            return outer.node(id, user);
        }
        int place = places.get(user.index(id - first, places.size));
        return place < 0 ? null : records.get(place);
    }

    @Nullable
    String string(long id, Fields user) {
        if (id < first && outer != null) {
            return outer.string(id, user);
        }
        int place = ~places.get(user.index(id - first, places.size));
        return place < 0
                ? null
                : new String(
                        bytes,
                        bounds.get(place),
                        bounds.get(place + 1) - bounds.get(place),
                        StandardCharsets.ISO_8859_1);
    }

    /** The string, the constant or the node with a number. */
    Object element(long id, Fields user) {
        Fields node = node(id, user);
        if (node == null) {
            return Objects.requireNonNull(string(id, user));
        }
        return node.code == VALUE ? Objects.requireNonNull(constantIn(user, id + 1)) : debugNode(id, user);
    }

    DebugNode debugNode(long id, Fields user) {
        return id < first && outer != null ? outer.debugNode(id, user) : ownNode(id, user);
    }

    private synchronized DebugNode ownNode(long id, Fields user) {
        int index = user.index(id - first, places.size);
        nodes = nodes != null ? nodes : new DebugNode[places.size];
        DebugNode node = nodes[index];
        if (node == null) {
            Fields record = node(id, user);
            if (record == null) {
                throw user.damaged("a string stands for a node of debug info");
            }
            node = new DebugNode(new BitcodeDebugNodes(this, record), record.position);
            nodes[index] = node;
        }
        return node;
    }

    /** The elements of a tuple, each a number plus one, or 0 for null. Null for any other metadata. */
    @Nullable
    Fields tuple(long id, Fields user) {
        Fields node = node(id, user);
        return node != null && (node.code == TUPLE || node.code == DISTINCT_TUPLE) ? node : null;
    }

    Fields requireTuple(long id, Fields user) {
        Fields tuple = tuple(id, user);
        if (tuple == null) {
            throw new InputError(user.position, "expected a tuple");
        }
        return tuple;
    }

    /** An element of a tuple, if it is a string. */
    @Nullable
    String stringIn(Fields tuple, long element) {
        return element == 0 ? null : string(element - 1, tuple);
    }

    /** An element of a tuple, if it is a constant. */
    @Nullable
    Value constantIn(Fields tuple, long element) {
        Fields node = element == 0 ? null : node(element - 1, tuple);
        if (node == null || node.code != VALUE) {
            return null;
        }
        node.next();
        return constants.value(node.next(), node);
    }

    /** What the model keeps of a metadata argument. */
    Metadata argument(long id, Fields user) {
        Fields tuple = tuple(id, user);
        String only = tuple != null && tuple.left() == 1 ? stringIn(tuple, tuple.next()) : null;
        return only == null ? new Metadata(string(id, user)) : new Metadata(only, true);
    }

    /** The branch weights in a node, or null unless it holds exactly that many. */
    Instruction.@Nullable Weights weights(long id, int count, Fields user) {
        Fields tuple = tuple(id, user);
        if (tuple == null || !"branch_weights".equals(stringIn(tuple, tuple.optional()))) {
            return null;
        }
        List<Long> weights = new ArrayList<>(count);
        while (tuple.left() > 0) {
            long element = tuple.next();
            if (constantIn(tuple, element) instanceof Constant.Int weight) {
                weights.add(weight.value() & 0xFFFF_FFFFL);
            } else if (!weights.isEmpty() || !"expected".equals(stringIn(tuple, element))) {
                return null;
            }
        }
        return weights.size() == count ? new Instruction.Weights(List.copyOf(weights)) : null;
    }
}
