package dev.jisel.ir.internal;

import dev.jisel.ir.Value;
import dev.jisel.ir.internal.debug.BodyDebugInfo;
import dev.jisel.ir.internal.debug.DebugField;
import dev.jisel.ir.internal.debug.DebugKind;
import dev.jisel.ir.internal.debug.DebugNode;
import dev.jisel.ir.internal.debug.DebugRecord;
import dev.jisel.ir.internal.debug.DebugRecord.Kind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the locations and the debug records of a body in bitcode. Each follows the instruction that it belongs to. */
final class BitcodeDebugRecords {
    private static final int SAME_LOCATION = 33;
    private static final int LOCATION = 35;
    private static final int VALUE = 61;
    private static final int DECLARE = 62;
    private static final int ASSIGN = 63;
    private static final int SIMPLE_VALUE = 64;
    private static final int LABEL = 65;
    private static final int DECLARE_VALUE = 66;

    /** A record waits for the end of the body, since it may name a later result. */
    private record Pending(Fields in, int instruction, int nextNumber) {}

    final BodyDebugInfo debug;
    private final BitcodeFunction body;
    private final BitcodeMetadata metadata;
    private final List<Pending> pending = new ArrayList<>();
    private @Nullable DebugNode location;

    BitcodeDebugRecords(BitcodeFunction body, DebugNode subprogram) {
        this.body = body;
        this.metadata = body.metadata();
        this.debug = new BodyDebugInfo(subprogram);
    }

    /** Takes a record that is no instruction, behind the instruction with this id. */
    void note(Fields in, int instruction) {
        if (in.code == LOCATION) {
            location = DebugNode.of(DebugKind.LOCATION, false)
                    .set(DebugField.LINE, in.next())
                    .set(DebugField.COLUMN, in.next())
                    .set(DebugField.SCOPE, optionalNode(in))
                    .set(DebugField.INLINED_AT, optionalNode(in));
            in.optional();
            location.set(DebugField.ATOM_GROUP, in.optional()).set(DebugField.ATOM_RANK, in.optional());
        }
        if (in.code == LOCATION || in.code == SAME_LOCATION) {
            debug.setLocation(instruction, location);
        } else if (in.code >= VALUE && in.code <= DECLARE_VALUE) {
            pending.add(new Pending(in, instruction, body.nextNumber()));
        }
    }

    private @Nullable DebugNode optionalNode(Fields in) {
        long stored = in.next();
        return stored == 0 ? null : metadata.debugNode(stored - 1, in);
    }

    private DebugNode node(Fields in) {
        return metadata.debugNode(in.next(), in);
    }

    void finish() {
        for (Pending record : pending) {
            Fields in = record.in;
            DebugNode place = node(in);
            DebugNode subject = node(in);
            DebugNode expression = in.code == LABEL ? DebugNode.NO_OPERATIONS : node(in);
            List<Value> operands = switch (in.code) {
                case LABEL -> List.of();
                case SIMPLE_VALUE -> List.of(body.defined(record.nextNumber - (int) in.next(), in));
                default -> operands(in);
            };
            DebugRecord.Store store = null;
            if (in.code == ASSIGN) {
                DebugNode id = node(in);
                DebugNode offset = node(in);
                List<Value> address = operands(in);
                store = new DebugRecord.Store(id, address.isEmpty() ? null : address.get(0), offset);
            }
            Kind kind = switch (in.code) {
                case DECLARE -> Kind.DECLARE;
                case ASSIGN -> Kind.ASSIGN;
                case LABEL -> Kind.LABEL;
                case DECLARE_VALUE -> Kind.DECLARE_VALUE;
                default -> Kind.VALUE;
            };
            debug.records().add(new DebugRecord(kind, record.instruction, subject, operands, expression, place, store));
        }
    }

    private List<Value> operands(Fields in) {
        Fields node = metadata.node(in.next(), in);
        List<Value> operands = new ArrayList<>(1);
        if (node != null && node.code == DebugKind.ARGUMENT_LIST.code()) {
            while (node.left() > 0) {
                addValue(metadata.node(node.next(), node), operands);
            }
        } else {
            addValue(node, operands);
        }
        return operands;
    }

    private void addValue(@Nullable Fields node, List<Value> operands) {
        if (node != null && node.code == BitcodeMetadata.VALUE) {
            node.next();
            operands.add(body.defined((int) node.next(), node));
        }
    }
}
