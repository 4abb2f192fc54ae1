package dev.jisel.codegen;

import dev.jisel.ir.Diagnostic;
import dev.jisel.ir.InputError;

/** The input is malformed or not supported. The message is the diagnostic as the command line prints it. */
public final class CompileException extends Exception {
    private static final long serialVersionUID = 1;

    private final transient Diagnostic diagnostic;

    CompileException(Diagnostic diagnostic, InputError cause) {
        super(diagnostic.toString(), cause);
        this.diagnostic = diagnostic;
    }

    public Diagnostic diagnostic() {
        return diagnostic;
    }
}
