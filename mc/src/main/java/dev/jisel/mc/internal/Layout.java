package dev.jisel.mc.internal;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.Encoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A stretch of one section: bytes that are known at once, and between them pieces whose sizes depend on where things lie. */
final class Layout {
    /** A place between the bytes. This class adds none of its own, so it serves as a label. */
    static class Piece {
        private int offset;
        private int relocationsBefore;
        private int markersBetween;

        long size;
        long address;

        /** At how many places the linker may delete bytes: in this piece, and before it in the section. */
        int markers;

        int markersBefore;

        /** Sets the size, if that follows from the address alone. */
        void place() {}

        /** Sets the size from where all pieces lie now, and says whether anything has changed. */
        boolean update() {
            return false;
        }

        void write(CodeBuffer out) {}
    }

    /** The bytes without the pieces. */
    final CodeBuffer straight = new CodeBuffer();

    final Map<String, Piece> labels = new LinkedHashMap<>();
    final List<Frame> frames = new ArrayList<>();
    final long start;

    /** Whether the linker must leave the instructions as they are. It is set before there are any. */
    boolean exact;

    private final List<Piece> pieces = new ArrayList<>();
    private final Encoder.@Nullable Relaxation relaxation;
    private final int markersBefore;
    private int counted;
    private long end;

    /** A layout that starts at an offset in its section, behind a number of places where the linker may delete bytes. */
    Layout(Encoder encoder, long start, int markersBefore) {
        this.relaxation = encoder.relaxation();
        this.start = start;
        this.markersBefore = markersBefore;
    }

    <T extends Piece> T add(T added) {
        Piece piece = added;
        piece.offset = straight.size();
        piece.relocationsBefore = straight.relocations().size();
        piece.markersBetween = markers(straight, counted);
        counted = piece.relocationsBefore;
        pieces.add(piece);
        return added;
    }

    /** How many relocations of some code, from one on, let the linker delete bytes. */
    int markers(CodeBuffer code, int from) {
        int count = 0;
        for (int i = from;
                relaxation != null && !exact && i < code.relocations().size();
                i++) {
            count += code.relocations().get(i).type() == relaxation.marker() ? 1 : 0;
        }
        return count;
    }

    /** Gives each piece its address. */
    void place() {
        long inserted = start;
        int markers = markersBefore;
        for (Piece piece : pieces) {
            piece.address = piece.offset + inserted;
            piece.markersBefore = markers + piece.markersBetween;
            piece.place();
            inserted += piece.size;
            markers = piece.markersBefore + piece.markers;
        }
        end = straight.size() + inserted;
    }

    /** Lets each piece look at the addresses, and says whether they have to be given again. */
    boolean update() {
        boolean changed = false;
        for (Piece piece : pieces) {
            changed |= piece.update();
        }
        return changed;
    }

    Map<String, Long> addresses() {
        Map<String, Long> addresses = new LinkedHashMap<>();
        labels.forEach((name, piece) -> addresses.put(name, piece.address));
        return addresses;
    }

    long size() {
        return end - start;
    }

    /** Joins the bytes and the pieces, once those have settled. */
    CodeBuffer join() {
        CodeBuffer code = new CodeBuffer();
        List<CodeBuffer.Relocation> relocations = straight.relocations();
        int copied = 0;
        int moved = 0;
        for (int i = 0; i <= pieces.size(); i++) {
            Piece piece = i < pieces.size() ? pieces.get(i) : null;
            for (; moved < (piece != null ? piece.relocationsBefore : relocations.size()); moved++) {
                CodeBuffer.Relocation next = relocations.get(moved);
                code.relocations()
                        .add(new CodeBuffer.Relocation(
                                next.offset() - copied + code.size(), next.type(), next.symbol(), next.addend()));
            }
            code.put(straight, copied, piece != null ? piece.offset : straight.size());
            if (piece != null) {
                copied = piece.offset;
                piece.write(code);
            }
        }
        if (exact && relaxation != null) {
            int marker = relaxation.marker();
            code.relocations().removeIf(relocation -> relocation.type() == marker);
        }
        return code;
    }
}
