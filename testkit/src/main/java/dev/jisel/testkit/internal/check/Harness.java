package dev.jisel.testkit.internal.check;

import dev.jisel.ir.DataLayout;
import dev.jisel.ir.Function;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.Names;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A module with all that {@code check.c} needs to repeat some probes. */
final class Harness {
    private static final Pattern PIECE = Pattern.compile("@([0-9a-f]++)| ([0-9a-f]++):([0-9a-f]++)");

    /** Room for a few calls that a wrong function should not have made. */
    private static final int SPARE_TAPE = 128;

    private final Subject subject;
    private final ByteArrayOutputStream script = new ByteArrayOutputStream();
    private final Map<GlobalValue, Integer> symbols = new LinkedHashMap<>();
    private final List<Entry> callers = new ArrayList<>();
    private final Set<Function> running = new HashSet<>();
    private final Map<Function, String> stubs = new HashMap<>();
    private int arenaBytes;
    private int tapeBytes;

    /** The probes of one function are next to each other. */
    Harness(List<Probe> probes) {
        this.subject = probes.get(0).subject;
        probes.forEach(this::add);
        number(0);
    }

    private void add(Probe probe) {
        number(probe.places.size());
        int room = 0;
        for (Place place : probe.places) {
            boolean isTape = place.equals(probe.places.get(0));
            GlobalValue global = (GlobalValue) place.region().origin();
            number(isTape ? 1 : global == null ? 0 : symbols.computeIfAbsent(global, key -> symbols.size() + 2));
            number(room);
            number(place.size());
            number(place.filling());
            number(place.phase());
            // With 16-bit addresses there is no room for the part of a buffer that is not used.
            room += isTape
                    ? 0
                    : (int) DataLayout.alignTo(
                            global == null && subject.layout.pointerBits(0) > 16 ? Probe.BUFFER_BYTES : place.size(),
                            Probe.ALIGNMENT);
        }
        arenaBytes = Math.max(arenaBytes, room);
        tapeBytes = Math.max(tapeBytes, probe.places.get(0).size());
        number(probe.given.size());
        probe.given.forEach((offset, bytes) -> {
            number(offset);
            number(bytes.length);
            script.writeBytes(bytes);
        });
        number(probe.links.size());
        for (Probe.Link link : probe.links) {
            number(link.from());
            number(link.offset());
            number(link.to() + 1);
            number(link.displacement());
        }
        Entry entry = probe.calls.get(0).entry();
        if (callers.isEmpty() || !callers.get(callers.size() - 1).equals(entry)) {
            callers.add(entry);
        }
        number(callers.size() - 1);
        running.addAll(probe.running);
        for (Probe.Call call : probe.calls.subList(1, probe.calls.size())) {
            stubs.computeIfAbsent(
                    call.entry().function(),
                    callee -> call.entry()
                            .stub(subject.module.functions().indexOf(callee), subject.parameterPrefix(callee)));
        }
    }

    private void number(int value) {
        script.write(value < 128 ? value : value | 128);
        if (value >= 128) {
            number(value >> 7);
        }
    }

    static String caller(int number) {
        return "check_caller" + number;
    }

    String text() {
        StringBuilder text = new StringBuilder(subject.isolated(running, stubs));
        ByteArrayOutputStream fillings = new ByteArrayOutputStream();
        Stream.of(Samples.FILLINGS).forEach(fillings::writeBytes);
        text.append(constant("check_script", script))
                .append(constant("check_fillings", fillings))
                .append("""
    @check_tape = global [%d x i8] zeroinitializer
    @check_arena = global [%d x i8] zeroinitializer, align %d
    @check_symbols = global [%d x ptr] zeroinitializer
    declare void @check_leave()
    define void @check_locate() {
      store ptr @check_tape, ptr @check_symbols
    """.formatted(tapeBytes + SPARE_TAPE, arenaBytes + 1, Probe.ALIGNMENT, symbols.size() + 1));
        symbols.forEach((global, number) -> text.append("  store " + global.type() + " " + Subject.symbol(global)
                + ", ptr getelementptr (ptr, ptr @check_symbols, i32 " + (number - 1) + ")\n"));
        text.append("  ret void\n}\ndefine void @check_call(i32 %number) {\n  switch i32 %number, label %call0 [");
        for (int i = 1; i < callers.size(); i++) {
            text.append(" i32 " + i + ", label %call" + i);
        }
        text.append(" ]\n");
        for (int i = 0; i < callers.size(); i++) {
            text.append("call" + i + ":\n  call void @" + caller(i) + "()\n  ret void\n");
        }
        text.append("}\n");
        for (int i = 0; i < callers.size(); i++) {
            text.append(callers.get(i).caller("@" + caller(i)));
        }
        return text.toString();
    }

    private static String constant(String name, ByteArrayOutputStream bytes) {
        return "@" + name + " = constant [" + bytes.size() + " x i8] c"
                + Names.stringLiteral(bytes.toString(StandardCharsets.ISO_8859_1)) + "\n";
    }

    /** Reads the line that the program prints for a probe. Null if it is no such line. */
    static @Nullable List<Place.Seen> read(Probe probe, String line) {
        List<Place.Seen> seen = new ArrayList<>();
        Matcher piece = PIECE.matcher(line);
        try {
            for (int at = 0; piece.region(at, line.length()).lookingAt(); at = piece.end()) {
                if (piece.group(1) != null) {
                    Place place = probe.places.get(seen.size());
                    seen.add(new Place.Seen(HexFormat.fromHexDigitsToLong(piece.group(1)), place.filled(place.size())));
                } else {
                    byte[] bytes = HexFormat.of().parseHex(piece.group(3));
                    System.arraycopy(
                            bytes,
                            0,
                            seen.get(seen.size() - 1).bytes(),
                            HexFormat.fromHexDigits(piece.group(2)),
                            bytes.length);
                }
            }
        } catch (IndexOutOfBoundsException | IllegalArgumentException garbled) {
            return null;
        }
        return seen.size() == probe.places.size() ? seen : null;
    }
}
