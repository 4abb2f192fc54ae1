package dev.jisel.examples.sprout;

/** A fault of the Sprout program. */
final class SproutError extends RuntimeException {
    private static final long serialVersionUID = 1;

    SproutError(String message) {
        super(message);
    }
}
