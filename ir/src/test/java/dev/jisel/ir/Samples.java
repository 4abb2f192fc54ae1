package dev.jisel.ir;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** The sample files, and short ways to read text. */
final class Samples {
    private Samples() {}

    static String file(String name) {
        try (InputStream in = Samples.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Source source(String text) {
        return new Source("t.ll", text.getBytes(StandardCharsets.UTF_8));
    }

    static IRModule parse(String text) {
        return IRParser.parse(source(text));
    }

    /** Printing reads and verifies every body. */
    static String reprint(String text) {
        return IRPrinter.print(parse(text));
    }

    static String reprint(byte[] bytes) {
        return IRPrinter.print(IRParser.parse(new Source("t.ll", bytes)));
    }
}
