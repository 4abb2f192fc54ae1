package dev.jisel.cli.internal;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The run from which the launcher's JVM learns which classes belong in its archive. */
public final class Training {
    private Training() {}

    /** The arguments are the folder of the samples, and one for the output. */
    public static void main(String[] arguments) throws IOException {
        Terminal terminal = new Terminal(System.in, OutputStream.nullOutputStream(), System.err);
        List<String> words = new ArrayList<>(List.of("compile", "-filetype=obj", "--out-dir", arguments[1]));
        try (Stream<Path> samples = Files.list(Path.of(arguments[0]))) {
            samples.map(Path::toString).filter(name -> name.endsWith(".ll")).forEach(words::add);
        }
        int status = Main.run(words, terminal);
        words.add("-O0");
        Main.run(words, terminal);
        // Without clang this fails, and the archive only lacks what could not be used anyway.
        Main.run(List.of("cc", "-g", "-O2", "-c", arguments[0] + "/unit.c", "-o", arguments[1] + "/unit.o"), terminal);
        System.exit(status);
    }
}
