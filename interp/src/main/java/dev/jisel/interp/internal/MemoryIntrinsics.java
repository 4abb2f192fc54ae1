package dev.jisel.interp.internal;

import dev.jisel.ir.CallAttributes;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.Type;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies, fills and masked accesses. */
final class MemoryIntrinsics {
    private MemoryIntrinsics() {}

    /** Null if the name is none of these. */
    static @Nullable Datum call(Memory memory, String name, Instruction call, List<Datum> in) {
        CallAttributes attributes = call.detail(Instruction.Call.class).attributes();
        return switch (name) {
            case "memcpy", "memcpy.inline", "memmove", "memset", "memset.inline" -> {
                BigInteger length = in.get(2).lane(0).require("a length of");
                if (length.signum() != 0) {
                    move(
                            name,
                            attributes,
                            in.get(0).lane(0),
                            in.get(1).lane(0),
                            length.bitLength() > 31 ? -1 : length.intValue());
                }
                yield Datum.Group.VOID;
            }
            case "masked.load", "masked.gather", "masked.expandload" ->
                masked(memory, name, call.type(), in.get(0), in.get(in.size() - 2), in.get(in.size() - 1), false);
            case "masked.store", "masked.scatter", "masked.compressstore" -> {
                masked(memory, name, call.operand(1).type(), in.get(1), in.get(in.size() - 1), in.get(0), true);
                yield Datum.Group.VOID;
            }
            default -> null;
        };
    }

    private static void move(String name, CallAttributes attributes, Scalar to, Scalar source, int length) {
        Region region =
                Memory.reach(to, length, Math.max(1, attributes.parameter(0).alignment()), true);
        int offset = to.bits().intValue();
        if (name.startsWith("memset")) {
            region.fill(offset, length, source);
            return;
        }
        Region from =
                Memory.reach(source, length, Math.max(1, attributes.parameter(1).alignment()), false);
        int start = source.bits().intValue();
        if (!name.equals("memmove") && from == region && start != offset && Math.abs(start - offset) < length) {
            throw Inconclusive.undefined("a memcpy between overlapping ranges");
        }
        region.copy(offset, from, start, length);
    }

    /** Returns the lanes, with those that it loads replaced. */
    private static Datum masked(
            Memory memory, String name, Type type, Datum where, Datum mask, Datum given, boolean stores) {
        List<Datum> lanes = new ArrayList<>(given.members());
        boolean packed = name.contains("expand") || name.contains("compress");
        int taken = 0;
        for (int i = 0; i < lanes.size(); i++) {
            if (mask.lane(i).require("a mask of").signum() != 0) {
                Scalar address = where instanceof Scalar start
                        ? Integers.apply(
                                Instruction.Kind.ADD,
                                start,
                                Scalar.of(start.width(), memory.offsetOf(type, packed ? taken++ : i)))
                        : where.lane(i);
                if (stores) {
                    memory.store(type.scalar(), lanes.get(i), address, 1);
                } else {
                    lanes.set(i, memory.load(type.scalar(), address, 1));
                }
            }
        }
        return new Datum.Group(lanes);
    }
}
