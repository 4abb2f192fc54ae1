package dev.jisel.testkit.internal.check;

import dev.jisel.interp.internal.Datum;
import dev.jisel.interp.internal.Region;
import dev.jisel.interp.internal.Scalar;
import dev.jisel.ir.IntType;
import dev.jisel.ir.Names;
import dev.jisel.ir.Type;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Holds what a compiled call has left in memory against a probe, and puts the first difference in words. */
final class Difference {
    private static final int SHOWN_BYTES = 32;

    private final Probe probe;
    private final List<Place.Seen> seen;
    private final String side;

    private Difference(Probe probe, List<Place.Seen> seen, String side) {
        this.probe = probe;
        this.seen = seen;
        this.side = side;
    }

    /** Null if there is none. */
    static @Nullable String of(Probe probe, List<Place.Seen> seen, String side) {
        Difference difference = new Difference(probe, seen, side);
        for (int i = 0; i < seen.size(); i++) {
            int offset = difference.mismatch(i);
            if (offset >= 0) {
                return arguments(probe) + (i == 0 ? difference.onTape(offset) : difference.inMemory(i, offset));
            }
        }
        return null;
    }

    /** The arguments, and a line for each of the buffers with what it starts with. */
    static String arguments(Probe probe) {
        Probe.Call call = probe.calls.get(0);
        StringJoiner text = new StringJoiner(", ", "(", ")\n");
        for (int i = 0; i < call.entry().result(); i++) {
            text.add(call.entry().types().get(i) + " "
                    + value(probe, call, i, probe.places.get(0).region()));
        }
        StringBuilder buffers = new StringBuilder();
        for (Place place : probe.places.subList(1, probe.places.size())) {
            if (place.region().origin() == null) {
                buffers.append("  " + place.region() + " starts as "
                        + HexFormat.ofDelimiter(" ").formatHex(place.filled(Math.min(place.size(), SHOWN_BYTES)))
                        + " ...\n");
            }
        }
        probe.links.stream()
                .filter(link -> link.from() > 0)
                .forEach(link ->
                        buffers.append("  " + probe.places.get(link.from()).region() + "+" + link.offset() + " holds "
                                + (link.to() < 0
                                        ? "null"
                                        : "the address of "
                                                + probe.places.get(link.to()).region() + "+" + link.displacement())
                                + "\n"));
        return text + buffers.toString();
    }

    private int mismatch(int place) {
        Region region = probe.places.get(place).region();
        byte[] bytes = seen.get(place).bytes();
        int first = region.mismatch(bytes);
        for (Map.Entry<Integer, Scalar> stored :
                region.addresses().headMap(first < 0 ? bytes.length : first).entrySet()) {
            Scalar address = stored.getValue();
            int target = probe.indexOf(address.base());
            for (int i = 0; target >= 0 && i < address.width() / 8 && stored.getKey() + i < bytes.length; i++) {
                if (bytes[stored.getKey() + i]
                        != (byte) ((seen.get(target).address() + address.bits().longValue()) >> (8 * i))) {
                    return stored.getKey();
                }
            }
        }
        return first;
    }

    private Region copy(int place) {
        byte[] bytes = seen.get(place).bytes();
        Region region = probe.memory().allocate("", bytes.length, 1);
        region.invent(bytes, null);
        return region;
    }

    private String onTape(int offset) {
        Region tape = probe.places.get(0).region();
        Region other = copy(0);
        for (int number = 0; number < probe.calls.size(); number++) {
            Probe.Call call = probe.calls.get(number);
            for (int i = 0; i <= call.entry().result(); i++) {
                if (call.offset(i) <= offset && offset < call.offset(i + 1)) {
                    return both(
                            number == 0 && i == call.entry().result()
                                    ? "the result"
                                    : "argument " + (i + 1)
                                            + (number == 0
                                                    ? ""
                                                    : " of call " + number + " out of the module, to @"
                                                            + Names.quoted(call.entry()
                                                                    .function()
                                                                    .name())),
                            value(probe, call, i, tape),
                            value(probe, call, i, other));
                }
            }
        }
        return both(
                "the calls out of the module",
                probe.calls.stream()
                        .skip(1)
                        .map(call -> "@" + Names.quoted(call.entry().function().name()))
                        .toList()
                        .toString(),
                "others");
    }

    private String inMemory(int place, int offset) {
        Region region = probe.places.get(place).region();
        int start = offset & -8;
        int count = Math.min(8, seen.get(place).bytes().length - start);
        return both(
                "the " + count + " bytes at " + region + "+" + start,
                region.read(start, count).toString(),
                copy(place).read(start, count).toString());
    }

    private String both(String what, String expected, String found) {
        return "  " + what + "\n    interpreter: " + expected + "\n    " + side + ": " + found;
    }

    private static String value(Probe probe, Probe.Call call, int value, Region tape) {
        Type type = call.entry().types().get(value);
        int offset = call.offset(value);
        return type instanceof IntType integer && integer.bits() % 8 != 0
                ? odd(tape.read(offset, call.offset(value + 1) - offset), integer.bits())
                : spell(probe.memory().read(type, tape, offset));
    }

    private static String odd(Scalar bytes, int width) {
        return Scalar.partly(width, bytes.bits(), bytes.unknown()).toString();
    }

    private static String spell(Datum datum) {
        return datum instanceof Scalar
                ? datum.toString()
                : datum.members().stream().map(Difference::spell).collect(Collectors.joining(", ", "{", "}"));
    }
}
