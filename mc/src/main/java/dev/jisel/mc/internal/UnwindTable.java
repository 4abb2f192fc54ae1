package dev.jisel.mc.internal;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.Encoder;
import dev.jisel.mir.PhysReg;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

/** The section {@code .eh_frame} or {@code .debug_frame}: common entries, and one for each frame (DWARF 5, 6.4). */
final class UnwindTable {
    static final int PCREL_SDATA4 = 0x1b;

    private final ElfWriter file;
    private final Chunk chunk;
    private final CodeBuffer out;
    private final Distances distances;
    private final Encoder.Format format;
    private final PhysReg stackPointer;
    private final boolean loaded;

    /** The size of an address in an entry, to which entries are padded too. */
    private final int word;

    /** The offsets of the common entries, by all that tells them apart. */
    private final Map<String, Integer> commons = new HashMap<>();

    UnwindTable(ElfWriter file, Distances distances, Encoder.Format format, PhysReg stackPointer, boolean loaded) {
        this.loaded = loaded;
        this.word = loaded ? 4 : file.word;
        this.file = file;
        this.chunk = file.chunk(Section.named(loaded ? ".eh_frame" : ".debug_frame", loaded ? Section.ALLOC : 0, null));
        this.out = chunk.data;
        this.distances = distances;
        this.format = format;
        this.stackPointer = stackPointer;
        chunk.alignment = Math.max(chunk.alignment, word);
    }

    /** The offset of the common entry for a frame. */
    private int common(Frame frame) {
        String augmentation = !loaded
                ? "\0"
                : "z" + (frame.personality == null ? "" : "P") + (frame.table == null ? "" : "L")
                        + (frame.signal ? "RS\0" : "R\0");
        int entry = out.size();
        Integer known = commons.putIfAbsent(
                augmentation + frame.returnColumn + frame.simple + frame.personalityEncoding + " " + frame.personality,
                entry);
        if (known != null) {
            return known;
        }
        Frame initial = new Frame(frame.start, format);
        if (!frame.simple) {
            initial.defineCfa(stackPointer.dwarfNumber(), format.returnAddressBytes());
        }
        if (!frame.simple && format.returnAddressBytes() > 0) {
            initial.saved(format.returnAddressColumn(), -format.returnAddressBytes());
        }
        out.put(loaded ? 0 : -1L << 32, 8);
        // The version, the augmentation, the factors for code and data, and the size of the augmentation's data.
        out.put(1);
        out.put(augmentation.getBytes(StandardCharsets.US_ASCII));
        out.put(new byte[] {1, 0x7f, (byte) frame.returnColumn});
        if (loaded) {
            augment(frame);
        }
        close(entry, initial);
        return entry;
    }

    private void augment(Frame frame) {
        out.put((frame.personality == null ? 1 : 6) + (frame.table == null ? 0 : 1));
        if (frame.personality != null) {
            out.put(frame.personalityEncoding);
            distanceTo(file.symbol(frame.personality));
        }
        out.put(PCREL_SDATA4, frame.table == null ? 0 : 1);
        out.put(PCREL_SDATA4);
    }

    /**
     * Adds the entry for a frame. It names labels, since another object may define the function's symbol too.
     *
     * @param base what turns the frame's addresses into offsets in the section of its code
     */
    void add(Chunk code, long base, Frame frame) {
        long start = base + frame.start.address;
        long end = base + frame.end.address;
        int common = common(frame);
        int entry = out.size();
        out.putZeros(4);
        if (loaded) {
            out.put((long) out.size() - common, 4);
            distanceTo(code.labelAt(start));
        } else {
            addressOf(chunk.labelAt(common), 4);
            addressOf(code.labelAt(start), word);
        }
        boolean rigid = code.isRigid(start, end);
        if (!rigid) {
            distances.add(chunk, out.size(), word, code.labelAt(end), code.labelAt(start), 0);
        }
        out.put(rigid ? end - start : 0, word);
        out.put(frame.table == null ? 0 : 4, loaded ? 1 : 0);
        if (loaded && frame.table != null) {
            distanceTo(file.symbol(frame.table));
        }
        for (Frame.Step step : frame.open) {
            distances.add(
                    chunk,
                    out.size() + step.operand(),
                    step.size(),
                    code.labelAt(base + step.to()),
                    code.labelAt(base + step.from()),
                    0);
        }
        close(entry, frame);
    }

    private void distanceTo(ObjectSymbol label) {
        chunk.fix(out.size(), Distances.type(format.relative(), 4), label, 0);
        out.putZeros(4);
    }

    private void addressOf(ObjectSymbol label, int size) {
        chunk.fix(out.size(), Distances.type(format.absolute(), size), label, 0);
        out.putZeros(size);
    }

    private void close(int entry, Frame frame) {
        out.put(frame.bytes);
        out.align(word);
        out.set(entry, out.size() - entry - 4, 4);
    }
}
