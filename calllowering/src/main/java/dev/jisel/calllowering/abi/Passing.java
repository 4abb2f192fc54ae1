package dev.jisel.calllowering.abi;

import dev.jisel.ir.PointerType;
import dev.jisel.ir.Type;
import java.util.List;

/**
 * What a front end does with one C value at a call. Each piece is one IR argument or one member of the IR result; a
 * value with no pieces is not passed at all.
 *
 * <p>A piece is loaded from its offset in the value, and stored there by the receiver. But a {@code byval} or
 * {@code sret} piece is the address of the value, and so is the one piece of a value that goes {@code byReference}, for
 * which the caller makes a copy first.
 */
public record Passing(List<Piece> pieces, boolean byReference) {
    public static final Passing IGNORED = new Passing(List.of(), false);
    public static final Passing BY_REFERENCE = new Passing(List.of(new Piece(Param.of(PointerType.PTR), 0)), true);

    /** An IR value, and its offset in the C value in bytes. */
    public record Piece(Param param, long offset) {
        public Piece(Type type, long offset) {
            this(Param.of(type), offset);
        }
    }

    public static Passing of(Param param) {
        return inPieces(List.of(new Piece(param, 0)));
    }

    public static Passing inPieces(List<Piece> pieces) {
        return new Passing(List.copyOf(pieces), false);
    }

    /** Whether this is a result that the callee stores through a pointer, which is the first IR argument. */
    public boolean isSret() {
        return pieces.size() == 1 && pieces.get(0).param.isSret();
    }
}
