package dev.jisel.cli.internal;

/** The command line is wrong. */
final class UsageError extends Exception {
    private static final long serialVersionUID = 1;

    UsageError(String message) {
        super(message);
    }
}
