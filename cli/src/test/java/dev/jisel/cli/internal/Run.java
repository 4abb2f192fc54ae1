package dev.jisel.cli.internal;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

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
}
