package dev.jisel.codegen.internal.emit;

import dev.jisel.codegen.spi.Encoder;
import dev.jisel.ir.Function;
import dev.jisel.mc.internal.Streamer;
import java.util.List;

/** What lies in front of a function's entry: the words of the function sanitizer. */
final class FunctionPrefix {
    private final List<Integer> words;
    private final long alignment;

    FunctionPrefix(Function source, Encoder encoder) {
        words = source.sanitizerWords();
        alignment = Math.max(
                Math.max(source.header().alignment(), encoder.format().functionAlignment()),
                words.isEmpty() ? 1 : Integer.BYTES);
    }

    /** Leaves the streamer at the entry, which keeps its alignment. */
    void write(Streamer out) {
        out.align(alignment);
        out.zeros(-(long) Integer.BYTES * words.size() & (alignment - 1));
        words.forEach(word -> out.number(word, Integer.BYTES));
    }
}
