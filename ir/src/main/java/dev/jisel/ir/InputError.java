package dev.jisel.ir;

/** The input is malformed, or asks for something that cannot be compiled correctly. */
public class InputError extends RuntimeException {
    public static final int NO_POSITION = -1;
    private static final long serialVersionUID = 1;

    private final int position;

    /** Reports a fault at a byte offset in the source. */
    public InputError(int position, String message) {
        super(message);
        this.position = position;
    }

    /** Reports a fault whose position a caller further out adds with {@link #orAt}. */
    public InputError(String message) {
        this(NO_POSITION, message);
    }

    public int position() {
        return position;
    }

    /** This error, placed at the given offset unless it has a position already. */
    public InputError orAt(int fallback) {
        return position == NO_POSITION ? new InputError(fallback, String.valueOf(getMessage())) : this;
    }
}
