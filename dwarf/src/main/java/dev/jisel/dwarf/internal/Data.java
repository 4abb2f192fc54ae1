package dev.jisel.dwarf.internal;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.Encoder;
import dev.jisel.mc.internal.Relocatable;
import dev.jisel.mc.internal.Streamer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The bytes of a debug section or of an expression, with holes for what only the assembler or the linker knows. */
final class Data {
    private record Hole(int offset, int size, Relocatable value, Encoder.@Nullable ThreadOffset form) {}

    final CodeBuffer bytes;
    private final List<Hole> holes = new ArrayList<>(0);

    Data() {
        this(new CodeBuffer());
    }

    Data(CodeBuffer bytes) {
        this.bytes = bytes;
    }

    int size() {
        return bytes.size();
    }

    void put(Relocatable value, int size) {
        holes.add(new Hole(size(), size, value, null));
        bytes.putZeros(size);
    }

    void putThreadOffset(Encoder.ThreadOffset form, String symbol, int size) {
        holes.add(new Hole(size(), size, Relocatable.address(symbol), form));
        bytes.putZeros(size);
    }

    void put(Data other) {
        for (Hole hole : other.holes) {
            holes.add(new Hole(size() + hole.offset, hole.size, hole.value, hole.form));
        }
        bytes.put(other.bytes);
    }

    /** Adds a string and the zero that ends it. */
    void putString(String text) {
        bytes.put(terminated(text).getBytes(StandardCharsets.ISO_8859_1));
    }

    /** A zero within would end the string early, and make the rest look like something else. */
    static String terminated(String text) {
        return text.replace('\0', '?') + "\0";
    }

    /** Leaves room for the length of what follows, and returns its place. */
    int openLength() {
        bytes.putZeros(4);
        return size() - 4;
    }

    void closeLength(int place) {
        bytes.set(place, size() - place - 4L, 4);
    }

    void writeTo(Streamer out) {
        String all = new String(bytes.toBytes(), StandardCharsets.ISO_8859_1);
        int done = 0;
        for (Hole hole : holes) {
            if (hole.offset > done) {
                out.bytes(all.substring(done, hole.offset));
            }
            if (hole.form != null) {
                out.threadOffset(hole.form, hole.value.plus(), hole.size);
            } else {
                out.value(hole.value, hole.size);
            }
            done = hole.offset + hole.size;
        }
        if (done < all.length()) {
            out.bytes(all.substring(done));
        }
    }
}
