package dev.jisel.cli.internal;

import dev.jisel.ir.Diagnostic;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/** The standard streams. Output is a plain stream, since a {@link PrintStream} would hide a full disk. */
record Terminal(InputStream in, OutputStream out, PrintStream err) {
    void print(String text) throws IOException {
        out.write(text.getBytes(StandardCharsets.UTF_8));
    }

    void error(String file, String message) {
        err.println(new Diagnostic(Diagnostic.Severity.ERROR, file, 0, 0, message, ""));
    }
}
