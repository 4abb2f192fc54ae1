package dev.jisel.codegen.internal.emit;

import dev.jisel.codegen.spi.AssemblyText;
import dev.jisel.codegen.spi.Encoder;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import org.jspecify.annotations.Nullable;

/** Takes a module's contents in order, and makes a file of them. */
interface Streamer {
    /** The code of a function, ready to be added. */
    interface Code {
        /** Adds the code to the current section, behind the function's label. */
        void add();
    }

    /** The labels of a pointer to a function's personality routine, and of the table that this reads. */
    record Handler(String personality, String table) {}

    /** Prints or encodes a function. Unlike all other methods, this one may run on many threads at once. */
    Code prepare(MachineFunction function, Encoder encoder, @Nullable Handler handler);

    /** Adds the text of module-level assembly. */
    void assembly(String text);

    /** The label of a block that a jump table names. */
    static String label(MachineBasicBlock block) {
        return new AssemblyText().label(block).toString();
    }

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

    byte[] finish();
}
