package dev.jisel.mir.internal;

import dev.jisel.ir.InputError;
import dev.jisel.ir.Names;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineDescription;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.text.MirPrinter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which instruction each reader of the flags gets them from. The flags are no operand, so one function alone does not
 * always show that a writer is out of place; the flows before and after a pass do. Only verification computes one.
 */
public final class FlagFlow {
    /** A reader, and an instruction whose flags reach it; null if it can be reached with none written. */
    public record Link(MachineInstr reader, @Nullable MachineInstr writer) {}

    private final List<Link> links = new ArrayList<>();

    /** Takes time linear in the size of the function. */
    public FlagFlow(MachineFunction function) {
        ArrayDeque<MachineBasicBlock> work = new ArrayDeque<>();
        // For each block that needs flags from its predecessors, one of the readers that it needs them for.
        Map<MachineBasicBlock, MachineInstr> waiting = new HashMap<>();
        for (MachineBasicBlock block : function.blocks()) {
            MachineInstr writer = null;
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                if (instr.is(Trait.READS_FLAGS) && writer != null) {
                    links.add(new Link(instr, writer));
                } else if (instr.is(Trait.READS_FLAGS) && waiting.putIfAbsent(block, instr) == null) {
                    work.add(block);
                }
                writer = changesFlags(instr) ? instr : writer;
            }
        }
        Set<MachineBasicBlock> searched = new HashSet<>();
        for (MachineBasicBlock block = work.poll(); block != null; block = work.poll()) {
            MachineInstr reader = Objects.requireNonNull(waiting.get(block));
            if (block == function.entry()) {
                links.add(new Link(reader, null));
            }
            for (MachineBasicBlock predecessor : block.predecessors()) {
                if (searched.add(predecessor)) {
                    MachineInstr writer = lastWriter(predecessor.last());
                    if (writer != null) {
                        links.add(new Link(reader, writer));
                    } else if (waiting.putIfAbsent(predecessor, reader) == null) {
                        work.add(predecessor);
                    }
                }
            }
        }
    }

    /** Whether an instruction runs code that the compiler does not see, which may leave anything in the flags. */
    public static boolean runsOtherCode(MachineInstr instr) {
        return instr.is(Trait.CALL) || instr.opcode() == Opcode.INLINEASM;
    }

    private static boolean changesFlags(MachineInstr instr) {
        return instr.is(Trait.WRITES_FLAGS) || runsOtherCode(instr);
    }

    /** The last instruction up to this one in its block that changes the flags, if any. */
    private static @Nullable MachineInstr lastWriter(@Nullable MachineInstr from) {
        MachineInstr instr = from;
        while (instr != null && !changesFlags(instr)) {
            instr = instr.previous();
        }
        return instr;
    }

    public List<Link> links() {
        return links;
    }

    /**
     * Checks that a pass has left each reader with its writer. A pass that erases a writer answers for what stands in
     * its place.
     *
     * @throws InputError at a reader whose writer is still there, but no longer reaches it
     */
    public void checkKept(MachineFunction function, MachineDescription target) {
        Map<MachineInstr, MachineInstr> earlier = new HashMap<>();
        Set<MachineInstr> wereRead = new HashSet<>();
        for (Link link : links) {
            earlier.put(link.reader, link.writer);
            wereRead.add(link.writer);
        }
        for (Link link : new FlagFlow(function).links) {
            MachineInstr old = earlier.get(link.reader);
            MachineInstr now = link.writer;
            // Blocks that have come to share their tail bring each its own writer.
            if (old != null
                    && now != null
                    && old != now
                    && !old.isErased()
                    && (now.parent() == link.reader.parent() || !wereRead.contains(now))) {
                throw new InputError(
                        link.reader.position(),
                        "in @" + Names.quoted(function.symbol().name()) + ", bb."
                                + now.parent().id() + ": '"
                                + MirPrinter.print(now, target) + "' overwrites the flags that '"
                                + MirPrinter.print(old, target) + "' sets for '" + MirPrinter.print(link.reader, target)
                                + "'");
            }
        }
    }
}
