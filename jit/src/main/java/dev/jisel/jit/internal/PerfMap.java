package dev.jisel.jit.internal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;

/** The file in which perf looks for the names of code that no file holds: a start, a size and a name on each line. */
final class PerfMap {
    private PerfMap() {}

    static synchronized void add(Map<String, Link.Definition> definitions) {
        StringBuilder lines = new StringBuilder();
        definitions.forEach((name, symbol) -> {
            if (symbol.isCode() && symbol.size() > 0) {
                lines.append(Long.toHexString(symbol.place().address()) + " " + Long.toHexString(symbol.size()) + " "
                        + name.replace('\n', '?') + "\n");
            }
        });
        try {
            Files.writeString(
                    Path.of("/tmp/perf-" + ProcessHandle.current().pid() + ".map"),
                    lines,
                    StandardCharsets.ISO_8859_1,
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND,
                    LinkOption.NOFOLLOW_LINKS);
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }
}
