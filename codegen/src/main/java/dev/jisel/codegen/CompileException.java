package dev.jisel.codegen;

import dev.jisel.ir.Diagnostic;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Source;

/** The input is malformed or not supported. The message is the diagnostic as the command line prints it. */
public final class CompileException extends Exception {
    private static final long serialVersionUID = 1;

    private final transient Diagnostic diagnostic;

    private CompileException(Diagnostic diagnostic, InputError cause) {
        super(diagnostic.toString(), cause);
        this.diagnostic = diagnostic;
    }

    /** The exception for a fault in a source. */
    public static CompileException of(Source source, InputError error) {
        return new CompileException(
                source.diagnose(Diagnostic.Severity.ERROR, error.position(), String.valueOf(error.getMessage())),
                error);
    }

    public Diagnostic diagnostic() {
        return diagnostic;
    }
}
