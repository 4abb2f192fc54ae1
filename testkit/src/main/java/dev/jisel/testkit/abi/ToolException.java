package dev.jisel.testkit.abi;

/** An outside tool is missing, or fails on the simplest program. */
public final class ToolException extends RuntimeException {
    private static final long serialVersionUID = 1;

    ToolException(String message) {
        super(message);
    }
}
