package dev.jisel.jit;

/** A module or a library cannot be loaded. The message names the symbols or the library at fault. */
public final class LinkException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public LinkException(String message) {
        super(message);
    }
}
