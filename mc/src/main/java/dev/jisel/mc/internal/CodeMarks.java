package dev.jisel.mc.internal;

import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The places in a function's code that debug info refers to. They count as <em>times</em>: the instruction with index
 * {@code i} among those that {@link #isCode take room} starts at time {@code 2i}, and has its last byte at time
 * {@code 2i + 1}. An unwinder looks there for the state during a call.
 */
public final class CodeMarks {
    /** A file of the source program. */
    public record SourceFile(String directory, String name) {
        public String path() {
            return directory.isEmpty() || name.startsWith("/") ? name : directory + "/" + name;
        }
    }

    /** A row of the line table. */
    public record Row(
            SourceFile file, int line, int column, int discriminator, boolean statement, boolean endsPrologue) {}

    /** The row that starts at each instruction, if any. */
    public final @Nullable Row[] rows;

    /** The times that a table names, other than by a row. */
    public final BitSet named = new BitSet();

    private final String prefix;

    /** By time; null if an assembler or a linker decides them. */
    int @Nullable [] offsets;

    public CodeMarks(MachineFunction function, @Nullable Row[] rows) {
        this.prefix = ".Ldebug." + function.number() + ".";
        this.rows = rows;
        named.set(0);
        named.set(end());
    }

    public static boolean isCode(MachineInstr instr) {
        return instr.opcode() == Opcode.TARGET
                || instr.opcode() == Opcode.NOPS
                || (instr.opcode() == Opcode.INLINEASM
                        && !FunctionAssembler.text(instr).isBlank());
    }

    public int end() {
        return 2 * rows.length;
    }

    /** Whether a streamer that writes no line table itself has to know where a time lies. */
    boolean isWanted(int time) {
        return named.get(time) || (time % 2 == 0 && rows[time / 2] != null);
    }

    /** The label of an odd time lies behind its instruction. */
    String label(int time) {
        return prefix + time;
    }

    /** Whether the distances between the marks are known, once the function is prepared. */
    public boolean isRigid() {
        return offsets != null;
    }

    public Relocatable address(int time) {
        int[] known = offsets;
        return known != null
                ? new Relocatable(label(0), null, known[time])
                : new Relocatable(label(time), null, -(time % 2));
    }

    /** The distance between two times, as a number if the code is {@link #isRigid rigid}. */
    public int bytes(int from, int to) {
        int[] known = Objects.requireNonNull(offsets);
        return known[to] - known[from];
    }

    /** The distance between the starts of two instructions, for the assembler or the linker to work out. */
    public Relocatable distance(int from, int to) {
        return Relocatable.distance(label(from), label(to));
    }
}
