package dev.jisel.cli.internal;

import dev.jisel.codegen.spi.Target;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;

/** The outcome of one command, run in this process. */
record Run(int status, String out, String err) {
    /** Runs a command whose words are separated by spaces, followed by further words. */
    static Run of(String input, String command, Object... more) {
        List<String> words = new ArrayList<>(command.isEmpty() ? List.of() : List.of(command.split(" ")));
        for (Object word : more) {
            words.add(word.toString());
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = Main.run(
                words,
                new Terminal(
                        new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8)),
                        out,
                        new PrintStream(err, true, StandardCharsets.UTF_8)));
        return new Run(status, out.toString(StandardCharsets.ISO_8859_1), err.toString(StandardCharsets.UTF_8));
    }

    /** The output of compiling text, which must succeed. */
    static String compile(String input, String options) {
        Run run = of(input, "compile -mtriple=x86_64-linux-gnu - " + options);
        if (run.status() != 0) {
            throw new AssertionError(run.err());
        }
        return run.out();
    }

    /** Writes a jar that names a target of the tests, and returns the option that loads it. */
    static String plugin(Path folder, Class<? extends Target> target) throws IOException {
        Path jar = folder.resolve("plugin.jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            out.putNextEntry(new JarEntry("META-INF/services/" + Target.class.getName()));
            out.write(target.getName().getBytes(StandardCharsets.UTF_8));
        }
        return "--plugin=" + jar;
    }
}
