package dev.jisel.mc.internal;

import dev.jisel.codegen.spi.Encoder;
import dev.jisel.ir.IRModule;
import dev.jisel.mir.MachineFunction;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Takes a module's contents in order, and makes a file of them. */
public interface Streamer {
    /**
     * The code of a function, ready to be added.
     *
     * @param size its bytes, or -1 if an assembler decides them
     * @param writer adds it to the current section, behind the function's label
     */
    record Code(int size, Runnable writer) {}

    /** The labels of a pointer to a function's personality routine, and of the table that this reads. */
    record Handler(String personality, String table) {
        /** DWARF's encoding of four bytes that lead from their own place to a pointer. */
        public static final int INDIRECT_PCREL_SDATA4 = 0x9B;
    }

    /** Prints or encodes a function. Unlike all other methods, this one may run on many threads at once. */
    Code prepare(
            MachineFunction function,
            Encoder encoder,
            boolean unwinds,
            @Nullable Handler handler,
            @Nullable CodeMarks marks);

    /** Sends the rules for unwinding to {@code .debug_frame}, which is not loaded. This comes before any code. */
    void unwindForDebuggers();

    /** Whether an assembler makes the line table. Otherwise the caller has to write it. */
    default boolean delegatesLines() {
        return false;
    }

    /**
     * Says how the assembler's line table counts its files.
     *
     * @param numbers gives each file its place in the list, from 1 on, and may add to that until the output is finished
     */
    default void numberFiles(List<CodeMarks.SourceFile> files, ToIntFunction<CodeMarks.SourceFile> numbers) {}

    /** Adds the lines of module-level assembly. */
    void assembly(List<IRModule.Directive> lines);

    void section(Section section);

    void align(long alignment);

    /** Describes a symbol, be it defined here or not. */
    void declare(String name, SymbolInfo info);

    void label(String name);

    /** Ends the symbol that {@link #label} began, which gives it its size. */
    void end(String name);

    void common(String name, long size, long alignment);

    void alias(String name, String target, long offset, long size);

    void zeros(long count);

    /** Adds one byte for each character. */
    void bytes(String bytes);

    /** Adds a number of 1, 2, 4 or 8 bytes. */
    void number(long value, int size);

    void value(Relocatable value, int size);

    /** Adds a function of a symbol, given by the assembler's word for it and by the type of its relocation. */
    void operator(String word, int relocation, String symbol, int size);

    /** Adds the place of a thread-local variable in its module's block. */
    void threadOffset(Encoder.ThreadOffset form, String symbol, int size);

    byte[] finish();
}
