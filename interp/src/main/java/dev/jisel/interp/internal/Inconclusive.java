package dev.jisel.interp.internal;

import dev.jisel.ir.InputError;

/** Ends a run that proves nothing about any compiler. */
public final class Inconclusive extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Why the run proves nothing. */
    public enum Kind {
        /** The program has undefined behaviour. */
        UNDEFINED,
        /** Its course depends on something that IR leaves open, such as an address or an {@code undef}. */
        UNSPECIFIED,
        /** The interpreter does not know something that the program does. */
        UNSUPPORTED,
        /** The program takes too many steps, or too much memory. */
        LIMIT
    }

    private final Kind kind;
    private int position = InputError.NO_POSITION;

    public Inconclusive(Kind kind, String reason) {
        super(reason, null, false, false);
        this.kind = kind;
    }

    static Inconclusive undefined(String what) {
        return new Inconclusive(Kind.UNDEFINED, what);
    }

    static Inconclusive unspecified(String what) {
        return new Inconclusive(Kind.UNSPECIFIED, what);
    }

    static Inconclusive unsupported(String what) {
        return new Inconclusive(Kind.UNSUPPORTED, what);
    }

    public Kind kind() {
        return kind;
    }

    /** The offset in the source of the instruction that ended the run. */
    public int position() {
        return position;
    }

    Inconclusive at(int instruction) {
        position = position == InputError.NO_POSITION ? instruction : position;
        return this;
    }
}
