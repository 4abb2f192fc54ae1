package dev.jisel.cli.internal;

import dev.jisel.ir.Diagnostic;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Source;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** The standard streams. Output is a plain stream, since a {@link PrintStream} would hide a full disk. */
record Terminal(InputStream in, OutputStream out, PrintStream err) {
    /** The file name that stands for standard input or output. */
    static final String STANDARD_STREAM = "-";

    void print(String text) throws IOException {
        out.write(text.getBytes(StandardCharsets.UTF_8));
    }

    void error(String file, String message) {
        err.println(new Diagnostic(Diagnostic.Severity.ERROR, file, 0, 0, message, ""));
    }

    void error(Source source, InputError error) {
        err.println(source.diagnose(Diagnostic.Severity.ERROR, error.position(), String.valueOf(error.getMessage())));
    }

    /** Says why a task with a file has failed. */
    void cannot(String file, String task, Exception error) {
        error(file, "cannot " + task + ": " + reason(error));
    }

    private static String reason(Exception error) {
        if (error instanceof NoSuchFileException) {
            return "No such file or directory";
        }
        if (error instanceof AccessDeniedException) {
            return "Permission denied";
        }
        if (error instanceof FileAlreadyExistsException clash) {
            return clash.getFile() + " is in the way";
        }
        return String.valueOf(error instanceof FileSystemException failure ? failure.getReason() : error.getMessage());
    }
}
