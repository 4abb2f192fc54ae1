package dev.jisel.ir.internal;

import dev.jisel.ir.InputError;

/** Inline or module-level assembly cannot go into an object. The module may still compile to assembly text. */
public final class AssemblyError extends InputError {
    private static final long serialVersionUID = 1;

    public AssemblyError(int position, String message) {
        super(position, message);
    }

    public AssemblyError(String message) {
        super(message);
    }

    @Override
    public InputError orAt(int fallback) {
        return position() == NO_POSITION ? new AssemblyError(fallback, String.valueOf(getMessage())) : this;
    }
}
