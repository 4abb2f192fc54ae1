package dev.jisel.mir.interpreter;

/** The interpreted program did something that has no defined outcome, or ran for too long. */
public final class ExecutionError extends RuntimeException {
    private static final long serialVersionUID = 1;

    public ExecutionError(String message) {
        super(message);
    }
}
