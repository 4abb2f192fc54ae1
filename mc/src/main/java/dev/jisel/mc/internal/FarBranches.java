package dev.jisel.mc.internal;

import dev.jisel.codegen.spi.Encoder;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.internal.Edges;
import java.util.HashSet;
import java.util.Set;

/** Finds the branches that an assembler may be unable to make reach. Lengths count instructions, and err upwards. */
final class FarBranches {
    private static final long UNBOUNDED = Integer.MAX_VALUE;

    /** The directives that add no bytes, or no more than an instruction for each of their operands. */
    private static final Set<String> BOUNDED = Set.of(
            ".option", ".insn", ".byte", ".half", ".short", ".word", ".long", ".dword", ".quad", ".2byte", ".4byte",
            ".8byte", ".globl", ".type", ".size");

    private FarBranches() {}

    static Set<MachineInstr> of(MachineFunction function, Encoder encoder) {
        if (encoder.longestNearFunction() == Integer.MAX_VALUE) {
            return Set.of();
        }
        long[] starts = new long[function.blockIdCount()];
        long[] ends = new long[function.blockIdCount()];
        long position = 0;
        for (MachineBasicBlock block : function.blocks()) {
            position += block.alignment() - 1;
            starts[block.id()] = position;
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                position += instr.opcode() == Opcode.NOPS
                        ? instr.imm(0)
                        : instr.opcode() == Opcode.INLINEASM
                                ? length(FunctionAssembler.text(instr), encoder)
                                : instr.opcode() == Opcode.TARGET ? encoder.length(instr) : 1;
            }
            ends[block.id()] = position;
        }
        if (position <= encoder.longestNearFunction()) {
            return Set.of();
        }
        Set<MachineInstr> far = new HashSet<>();
        for (MachineBasicBlock block : function.blocks()) {
            int behind = 0;
            for (MachineInstr instr = block.last(); instr != null; instr = instr.previous()) {
                behind += instr.opcode() == Opcode.TARGET ? encoder.length(instr) : 1;
                int target = Edges.targetOperand(instr);
                // Only terminators follow a branch.
                if (target >= 0
                        && Math.abs(starts[instr.block(target).id()] - ends[block.id()]) + behind
                                > encoder.reach(instr)) {
                    far.add(instr);
                }
            }
        }
        return far;
    }

    /** The most bytes that inline assembly can come to, where no instruction has more than twice those of the shortest. */
    static long bytes(String assembly, Encoder encoder) {
        return assembly.isBlank() ? 0 : 2L * encoder.shortestInstruction() * length(assembly, encoder);
    }

    /** What is not known to be an instruction or a short directive may be of any length: a macro, a fill, a file. */
    private static long length(String assembly, Encoder encoder) {
        long length = 0;
        for (String statement : assembly.split("[\n;]", -1)) {
            String word =
                    statement.replaceFirst("^(\\s*[\\w.$]+:)*+", "").strip().split("\\s", 2)[0];
            if (encoder.isMnemonic(word)) {
                length++;
            } else if (BOUNDED.contains(word)) {
                length += statement.length();
            } else if (!word.isEmpty() && !word.startsWith("#") && !word.startsWith(".cfi_")) {
                return UNBOUNDED;
            }
        }
        return length;
    }
}
