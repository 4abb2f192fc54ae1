package dev.jisel.cli.internal;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Where a command finds its streams, its files and its compiler. The defaults are those of a process that works for itself. */
interface Workplace {
    Terminal terminal();

    /** Where this process finds a file that the command names. */
    default Path locate(Path file) {
        return file;
    }

    /** A compiler with these options. Equal keys stand for equal options. */
    default Jisel compiler(List<Object> key, CompileOptions options) {
        return new Jisel(options);
    }

    /** Writes a file as {@link OutputFile} does. */
    default void write(String name, byte[] bytes) throws IOException {
        OutputFile.write(name, bytes);
    }
}
