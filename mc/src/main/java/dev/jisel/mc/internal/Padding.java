package dev.jisel.mc.internal;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.Encoder;
import org.jspecify.annotations.Nullable;

/** Instructions that do nothing, up to the next multiple of an alignment. */
final class Padding extends Layout.Piece {
    private final Encoder encoder;
    private final long alignment;
    private final long most;
    private final Encoder.@Nullable Relaxation relaxation;

    private Padding(Encoder encoder, long alignment, long most, Encoder.@Nullable Relaxation relaxation) {
        this.encoder = encoder;
        this.alignment = alignment;
        this.most = most;
        this.relaxation = alignment > encoder.shortestInstruction() ? relaxation : null;
    }

    /** Padding that the linker corrects if it deletes bytes in front. */
    static Padding lasting(Encoder encoder, long alignment) {
        return new Padding(encoder, alignment, alignment, encoder.relaxation());
    }

    /** Padding that stays as it is, and is left out if it would be longer than {@code most}. */
    static Padding fixed(Encoder encoder, long alignment, long most) {
        return new Padding(encoder, alignment, most, null);
    }

    @Override
    void place() {
        // Even the start of the section may move, since a relocatable link can put relaxable code before it.
        if (relaxation != null && (encoder.relaxes() || markersBefore > 0)) {
            markers = 1;
            size = (-address & (relaxation.shortestPadding() - 1)) + alignment - relaxation.shortestPadding();
        } else {
            size = (-address & (alignment - 1)) <= most ? -address & (alignment - 1) : 0;
        }
    }

    @Override
    void write(CodeBuffer out) {
        if (relaxation == null || markers == 0) {
            encoder.pad((int) size, out);
            return;
        }
        int deletable = (int) alignment - relaxation.shortestPadding();
        out.putZeros(size - deletable);
        out.relocate(relaxation.alignment(), CodeBuffer.NO_SYMBOL, deletable);
        encoder.pad(deletable, out);
    }
}
