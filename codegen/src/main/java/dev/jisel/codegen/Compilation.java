package dev.jisel.codegen;

import dev.jisel.ir.Diagnostic;
import java.util.List;

/** The output of a compilation, and its warnings. */
public final class Compilation {
    private final byte[] bytes;
    private final List<Diagnostic> warnings;

    Compilation(byte[] bytes, List<Diagnostic> warnings) {
        this.bytes = bytes;
        this.warnings = List.copyOf(warnings);
    }

    /** The file. The array is the caller's to keep. */
    public byte[] bytes() {
        return bytes;
    }

    public List<Diagnostic> warnings() {
        return warnings;
    }
}
