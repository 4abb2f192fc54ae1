package org.example.toy;

import static org.example.toy.ToyInstrInfo.inverse;
import static org.example.toy.ToyRegisters.RA;
import static org.example.toy.ToyRegisters.SCRATCH;

import dev.jisel.codegen.spi.AssemblyText;
import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.Encoder;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.SymbolRef;
import java.util.Map;
import org.example.toy.ToyRow.Format;

/** Turns rows into assembly and into bytes. */
final class ToyEncoder implements Encoder {
    private static final int EM_RISCV = 243;
    private static final int R_RISCV_32 = 1;
    private static final int R_RISCV_CALL_PLT = 19;
    private static final int R_RISCV_HI20 = 26;
    private static final int R_RISCV_LO12_I = 27;
    private static final int R_RISCV_32_PCREL = 57;

    private static final int NOP = 0x13;
    private static final int AUIPC = 0x17;
    private static final int LUI = 0x37;
    private static final int JALR = 0x67;

    @Override
    public Format format() {
        return new Format(EM_RISCV, 0, Map.of(4, R_RISCV_32), Map.of(4, R_RISCV_32_PCREL), 4, RA.dwarfNumber(), 0);
    }

    private static ToyRow row(InstrDesc desc) {
        return (ToyRow) desc;
    }

    @Override
    public void print(MachineInstr instr, AssemblyText out) {
        print(row(instr.desc()).text, instr, out);
    }

    private static void print(String text, MachineInstr instr, AssemblyText out) {
        String[] pieces = text.split("\\$", -1);
        out.add(pieces[0]);
        for (int i = 1; i < pieces.length; i++) {
            MachineOperand operand = operand(instr, pieces[i].charAt(0) - '0');
            if (operand instanceof PhysReg register) {
                out.add(register.name());
            } else if (operand instanceof MachineBasicBlock block) {
                out.label(block);
            } else if (operand instanceof SymbolRef symbol) {
                out.name(symbol.symbol().name()).offset(symbol.offset());
            } else {
                out.add(((Imm) operand).value());
            }
            out.add(pieces[i].substring(1));
        }
    }

    /** Counts as the row does. A call has the registers of its results in front of that. */
    private static MachineOperand operand(MachineInstr instr, int index) {
        return instr.operand(index + instr.defCount() - instr.desc().defCount());
    }

    private static int register(MachineInstr instr, int index) {
        return ((PhysReg) operand(instr, index)).encoding();
    }

    @Override
    public void encode(MachineInstr instr, CodeBuffer out) {
        int bits = row(instr.desc()).bits;
        switch (row(instr.desc()).format) {
            case FIXED -> out.put(bits, 4);
            case INDIRECT -> out.put(word(bits, 0, register(instr, 0), 0), 4);
            case REGISTERS -> out.put(word(bits, register(instr, 0), register(instr, 1), register(instr, 2)), 4);
            case IMMEDIATE -> out.put(word(bits, register(instr, 0), register(instr, 1), (int) instr.imm(2)), 4);
            case STORE -> {
                int offset = (int) instr.imm(2);
                out.put(word(bits, offset & 31, register(instr, 1), (offset & ~31) | register(instr, 0)), 4);
            }
            case WIDE -> {
                int to = register(instr, 0);
                int value = instr.operand(1) instanceof Imm number ? (int) number.value() : 0;
                relocate(R_RISCV_HI20, instr.operand(1), out);
                out.put(LUI | to << 7 | upper(value), 4);
                relocate(R_RISCV_LO12_I, instr.operand(1), out);
                out.put(word(bits, to, to, value), 4);
            }
            case CALL -> {
                relocate(R_RISCV_CALL_PLT, operand(instr, 0), out);
                out.put(AUIPC | (bits >> 15) << 7, 4); // It sets the register that the jump reads.
                out.put(bits, 4);
            }
            case BRANCH, JUMP -> throw new IllegalArgumentException("a branch needs its distance");
        }
    }

    /** Leaves a symbol in the next instruction to the linker. */
    private static void relocate(int type, MachineOperand operand, CodeBuffer out) {
        if (operand instanceof SymbolRef symbol) {
            out.relocate(type, symbol.symbol(), symbol.offset());
        }
    }

    /** An instruction with a result, a source, and a second source or the low twelve bits of a number. */
    private static int word(int bits, int result, int source, int last) {
        return bits | result << 7 | source << 15 | last << 20;
    }

    /** What is left of a number without its low twelve bits, which count as signed. */
    private static int upper(int value) {
        return (value + 0x800) & ~0xFFF;
    }

    private static boolean isJump(MachineInstr branch) {
        return branch.is(InstrDesc.Trait.BARRIER);
    }

    /** A jump that does not reach goes through the scratch register, and a branch becomes its inverse in front of such a jump. */
    @Override
    public int branchSize(MachineInstr branch, long distance) {
        int reach = isJump(branch) ? 1 << 20 : 1 << 12;
        return distance >= -reach && distance < reach ? 4 : isJump(branch) ? 8 : 12;
    }

    @Override
    public boolean assemblerSizesBranches() {
        return false;
    }

    @Override
    public void printBranch(MachineInstr branch, int size, AssemblyText out) {
        if (size == 4) {
            print(branch, out);
            return;
        }
        if (size == 12) {
            print(row(inverse(branch.desc())).text.replace("$2", ".+12; "), branch, out);
        }
        print("jump $" + (branch.operandCount() - 1) + ", " + SCRATCH.name(), branch, out);
    }

    @Override
    public void encodeBranch(MachineInstr branch, int size, long distance, CodeBuffer out) {
        int offset = (int) distance;
        if (size == 4) {
            out.put(nearBranch(branch.desc(), branch, offset), 4);
            return;
        }
        if (size == 12) {
            out.put(nearBranch(inverse(branch.desc()), branch, 12), 4);
            offset -= 4;
        }
        out.put(AUIPC | SCRATCH.encoding() << 7 | upper(offset), 4);
        out.put(word(JALR, 0, SCRATCH.encoding(), offset), 4);
    }

    private static int nearBranch(InstrDesc desc, MachineInstr branch, int offset) {
        int bits = row(desc).bits | (offset & 1 << 31);
        int bit11 = offset >> 11 & 1;
        return isJump(branch)
                ? word(bits | (offset & 0xFF000), 0, 0, (offset & 0x7FE) | bit11)
                : word(bits, (offset & 30) | bit11, register(branch, 0), (offset & 0x7E0) | register(branch, 1));
    }

    @Override
    public int shortestInstruction() {
        return 4;
    }

    @Override
    public void pad(int bytes, CodeBuffer out) {
        for (int i = 0; i < bytes; i += 4) {
            out.put(NOP, 4);
        }
    }
}
