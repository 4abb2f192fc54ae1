package dev.jisel.testkit.internal.check;

/** A step of the comparison cannot be done. The message is for the user. */
public final class CompareError extends Exception {
    private static final long serialVersionUID = 1;

    public CompareError(String message) {
        super(message);
    }
}
