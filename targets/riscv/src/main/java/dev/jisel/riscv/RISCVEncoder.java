package dev.jisel.riscv;

import static dev.jisel.riscv.RISCVCompressor.gather;
import static dev.jisel.riscv.RISCVInstructions.*;
import static dev.jisel.riscv.RISCVRegisters.SCRATCH;

import dev.jisel.codegen.spi.AssemblyReader;
import dev.jisel.codegen.spi.AssemblyText;
import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.Encoder;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.SymbolRef;
import java.util.Map;

/** Encodes instructions from their rows. With the feature {@code relax}, it lets the linker shorten calls and addresses. */
record RISCVEncoder(RISCVSubtarget subtarget, RISCVArchitecture architecture) implements Encoder {
    static final String THROUGH_TABLE = "got_pcrel_hi";

    private static final int EF_RISCV_RVC = 1;
    private static final int EF_RISCV_TSO = 0x10;
    static final int R_RISCV_BRANCH = 16;
    static final int R_RISCV_JAL = 17;
    static final int R_RISCV_CALL_PLT = 19;
    static final int R_RISCV_GOT_HI20 = 20;
    static final int R_RISCV_TLS_GOT_HI20 = 21;
    static final int R_RISCV_TLS_GD_HI20 = 22;
    static final int R_RISCV_PCREL_HI20 = 23;
    static final int R_RISCV_PCREL_LO12_I = 24;
    private static final int R_RISCV_ALIGN = 43;
    private static final int R_RISCV_RVC_BRANCH = 44;
    private static final int R_RISCV_RVC_JUMP = 45;
    static final int R_RISCV_RELAX = 51;
    private static final int R_RISCV_32_PCREL = 57;
    static final int JUMP_REACH = 1 << 20;

    /** The instruction in front of the one that is relocated. */
    static final SymbolRef PREVIOUS = new SymbolRef(CodeBuffer.NEARBY_LABEL).plus(-4);

    private static final Relaxation RELAXATION = new Relaxation(
            R_RISCV_RELAX, R_RISCV_ALIGN, 2, Map.of(1, 33, 2, 34, 4, 35, 8, 36), Map.of(1, 37, 2, 38, 4, 39, 8, 40));

    /** What inline assembly mostly consists of, up to the first dot. */
    private static final String MNEMONICS =
            " add addi addiw addw amoadd amoand amoor amoswap amoxor and andi auipc beq beqz bge bgeu blt bltu bne bnez call "
                    + "csrc csrci csrr csrrc csrrci csrrs csrrsi csrrw csrrwi csrs csrsi csrw csrwi ebreak ecall fence j jal jalr jr la lb lbu ld lh lhu li lla lr lui lw mul mv nop or ori "
                    + "pause rdcycle rdtime sb sc sd sfence sh slli srai srli sub sw wfi xor xori ";

    @Override
    public Format format() {

        return new Format(
                243,
                contagiousFlags() | subtarget.abiFlen() / 16,
                subtarget.is64() ? Map.of(4, 1, 8, 2) : Map.of(4, 1),
                Map.of(4, R_RISCV_32_PCREL),
                shortestInstruction(),
                RISCVRegisters.RA.dwarfNumber(),
                0);
    }

    @Override
    public int contagiousFlags() {
        return (subtarget.compressed() ? EF_RISCV_RVC : 0) | (subtarget.has("ztso") ? EF_RISCV_TSO : 0);
    }

    @Override
    public BuildAttributes buildAttributes() {
        return architecture.attributes();
    }

    @Override
    public Scope scope(Encoder file, boolean handwritten, boolean exact) {
        return architecture.scope(
                file instanceof RISCVEncoder other ? other.architecture : architecture, handwritten, exact);
    }

    @Override
    public Relaxation relaxation() {
        return RELAXATION;
    }

    @Override
    public boolean relaxes() {
        return subtarget.has("relax");
    }

    @Override
    public String eagerCallModifier() {
        return THROUGH_TABLE;
    }

    @Override
    public boolean isMnemonic(String word) {
        return MNEMONICS.contains(" " + word.split("\\.", 2)[0] + " ");
    }

    @Override
    public void print(MachineInstr instr, AssemblyText out) {
        RISCVPrinter.print(instr, subtarget, out);
    }

    @Override
    public AssemblyReader assemblyReader() {
        return new RISCVAssemblyReader(this, subtarget.positionIndependent(), null);
    }

    @Override
    public Map<String, String> aliases() {
        return RISCVAliases.ALL;
    }

    /** No row stands for more than eight instructions. */
    @Override
    public int longestNearFunction() {
        return JUMP_REACH / 32;
    }

    @Override
    public void printFarBranch(MachineInstr branch, AssemblyText out) {
        RISCVPrinter.printFarBranch(branch, out);
    }

    private static int number(MachineInstr instr, int operand) {
        return ((PhysReg) instr.operand(operand)).encoding();
    }

    @Override
    public void encode(MachineInstr instr, CodeBuffer out) {
        RISCVRow row = (RISCVRow) instr.desc();
        switch (row.format) {
            case EXCHANGE_LOOP -> {
                int address = number(instr, 1) << 15;
                int notEqual = RISCVInstructions.bits(RISCVInstructions.OP_BRANCH, 1, 0);
                out.put(row.bits | number(instr, 0) << 7 | address, 4);
                out.put(bType(notEqual, number(instr, 0), number(instr, 2), 12), 4);
                out.put(row.bits | 1 << 27 | SCRATCH.encoding() << 7 | address | number(instr, 3) << 20, 4);
                out.put(bType(notEqual, SCRATCH.encoding(), 0, -12), 4);
            }
            case SKIP_MOVE -> {
                CodeBuffer move = new CodeBuffer();
                int source = number(instr, 2);
                put(
                        RISCVRegisters.isFloat((PhysReg) instr.operand(0))
                                ? RISCVInstructions.bits(
                                                RISCVInstructions.OP_FP, 0, subtarget.flen() == 64 ? 0x11 : 0x10)
                                        | number(instr, 0) << 7
                                        | source << 15
                                        | source << 20
                                : iType(OP_IMM, number(instr, 0), source, 0),
                        move);
                int size = isCompressible(row, number(instr, 3), number(instr, 4)) ? 2 : 4;
                branch(row.bits, number(instr, 3), number(instr, 4), size, size + move.size(), out);
                out.put(move);
            }
            case REGISTERS, SPELLED_OUT, ATOMIC -> {
                int sources = (row.operandCount() > 1 ? number(instr, 1) << 15 : 0)
                        | (row.operandCount() > 2 ? number(instr, 2) << 20 : 0)
                        | (row.operandCount() > 3 ? number(instr, 3) << 27 : 0);
                put(row.bits | number(instr, 0) << 7 | sources, out);
            }
            case IMMEDIATE, LOAD -> put(iType(row.bits, number(instr, 0), number(instr, 1), (int) instr.imm(2)), out);
            case STORE ->
                put(
                        row.bits
                                | number(instr, 0) << 20
                                | number(instr, 1) << 15
                                | ((int) instr.imm(2) >> 5) << 25
                                | ((int) instr.imm(2) & 31) << 7,
                        out);
            case UPPER -> put(row.bits | number(instr, 0) << 7 | (int) instr.imm(1) << 12, out);
            case INDIRECT -> put(row.bits | number(instr, instr.defCount()) << 15, out);
            case FIXED -> put(row.bits, out);
            case CONSTANT -> {
                int source = 0;
                for (RISCVConstants.Step step : RISCVConstants.steps(instr.imm(1), subtarget.is64())) {
                    put(
                            step.bits() == OP_LUI
                                    ? OP_LUI | number(instr, 0) << 7 | step.immediate() << 12
                                    : iType(step.bits(), number(instr, 0), source, step.immediate()),
                            out);
                    source = number(instr, 0);
                }
            }
            case ADDRESS, ADDRESS_FROM_TABLE -> {
                int type = switch (((SymbolRef) instr.use(0)).modifier()) {
                    case RISCVTargetLowering.THREAD_OFFSET -> R_RISCV_TLS_GOT_HI20;
                    case RISCVTargetLowering.THREAD_INDEX -> R_RISCV_TLS_GD_HI20;
                    default -> row.format == RISCVRow.Format.ADDRESS ? R_RISCV_PCREL_HI20 : R_RISCV_GOT_HI20;
                };
                upperAddress(type, (SymbolRef) instr.use(0), number(instr, 0), out);
                relocate(R_RISCV_PCREL_LO12_I, PREVIOUS, out);
                out.put(iType(row.bits, number(instr, 0), number(instr, 0), 0), 4);
            }
            case CALL -> {
                int through = (row.is(InstrDesc.Trait.CALL) ? RISCVRegisters.RA : RISCVRegisters.T1).encoding();
                SymbolRef callee = (SymbolRef) instr.use(0);
                if (callee.modifier().equals(THROUGH_TABLE)) {
                    upperAddress(R_RISCV_GOT_HI20, callee, through, out);
                    relocate(R_RISCV_PCREL_LO12_I, PREVIOUS, out);
                    out.put(
                            iType(
                                    RISCVInstructions.bits(RISCVInstructions.OP_LOAD, subtarget.is64() ? 3 : 2, 0),
                                    through,
                                    through,
                                    0),
                            4);
                    put(row.bits | through << 15, out);
                } else {
                    upperAddress(R_RISCV_CALL_PLT, callee, through, out);
                    out.put(row.bits | through << 15, 4);
                }
            }
            case BRANCH, JUMP -> throw new IllegalArgumentException("a branch needs its distance");
        }
    }

    /** Relocates the next instruction. The linker may then shorten it, unless it is a jump or reads the table for a thread's variable. */
    void relocate(int type, SymbolRef target, CodeBuffer out) {
        out.relocate(type, target.symbol(), target.offset());
        if (type >= R_RISCV_CALL_PLT && type != R_RISCV_TLS_GOT_HI20 && type != R_RISCV_TLS_GD_HI20 && relaxes()) {
            out.relocate(R_RISCV_RELAX, CodeBuffer.NO_SYMBOL, 0);
        }
    }

    void upperAddress(int relocation, SymbolRef target, int register, CodeBuffer out) {
        relocate(relocation, target, out);
        out.put(OP_AUIPC | register << 7, 4);
    }

    private static int iType(int bits, int rd, int rs1, int immediate) {
        return bits | rd << 7 | rs1 << 15 | immediate << 20;
    }

    static int jType(int bits, int offset) {
        return bits | (offset & 0xFF000) | gather(offset, 31, 20, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 11);
    }

    private static int bType(int bits, int rs1, int rs2, int offset) {
        return bits
                | rs1 << 15
                | rs2 << 20
                | gather(offset, 31, 12, 10, 9, 8, 7, 6, 5)
                | gather(offset, 11, 4, 3, 2, 1, 11);
    }

    /** Compresses the instruction if it can. */
    void put(int word, CodeBuffer out) {
        int compressed =
                subtarget.compressed() ? RISCVCompressor.compress(word, subtarget.is64()) : RISCVCompressor.NONE;
        if (compressed != RISCVCompressor.NONE) {
            out.put(compressed, 2);
        } else {
            out.put(word, 4);
        }
    }

    private static boolean within(long distance, int reach) {
        return distance >= -reach && distance < reach;
    }

    /** A conditional branch that does not reach becomes its inverse, which skips a jump. */
    @Override
    public int branchSize(MachineInstr branch, long distance) {
        RISCVRow row = (RISCVRow) branch.desc();
        if (row.format == RISCVRow.Format.JUMP) {
            return subtarget.compressed() && within(distance, 2048) ? 2 : within(distance, JUMP_REACH) ? 4 : 8;
        }
        return isCompressible(row, number(branch, 0), number(branch, 1)) && within(distance, 256)
                ? 2
                : within(distance, 4096) ? 4 : within(distance - 4, JUMP_REACH) ? 8 : 12;
    }

    @Override
    public void encodeBranch(MachineInstr branch, int size, long distance, CodeBuffer out) {
        RISCVRow row = (RISCVRow) branch.desc();
        int offset = (int) distance;
        if (row.format == RISCVRow.Format.JUMP) {
            jump(size, offset, out);
        } else if (size <= 4) {
            branch(row.bits, number(branch, 0), number(branch, 1), size, offset, out);
        } else {
            branch(row.bits ^ 0x1000, number(branch, 0), number(branch, 1), 4, size, out);
            jump(size - 4, offset - 4, out);
        }
    }

    @Override
    public void encodeRelocatedBranch(MachineInstr branch, int size, long distance, CodeBuffer out) {
        boolean conditional = ((RISCVRow) branch.desc()).format == RISCVRow.Format.BRANCH;
        int skipped = conditional && size > 4 ? 4 : 0;
        int type = conditional && skipped == 0
                ? (size == 2 ? R_RISCV_RVC_BRANCH : R_RISCV_BRANCH)
                : size == 2 ? R_RISCV_RVC_JUMP : size - skipped == 4 ? R_RISCV_JAL : R_RISCV_CALL_PLT;
        out.relocations()
                .add(new CodeBuffer.Relocation(
                        (long) out.size() + skipped, type, CodeBuffer.NEARBY_LABEL, distance - skipped));
        // GNU ld adds the distance of a call to the bits that are there.
        encodeBranch(branch, size, type == R_RISCV_CALL_PLT ? skipped : distance, out);
    }

    private boolean isCompressible(RISCVRow branch, int rs1, int rs2) {
        return subtarget.compressed()
                && branch.bits >> 13 == 0
                && (rs1 == 0 || rs2 == 0)
                && RISCVCompressor.isPopular(rs1 | rs2);
    }

    private static void branch(int bits, int rs1, int rs2, int size, int offset, CodeBuffer out) {
        out.put(
                size == 4
                        ? bType(bits, rs1, rs2, offset)
                        : 0xC001
                                | (bits & 0x1000) << 1
                                | ((rs1 | rs2) - 8) << 7
                                | gather(offset, 12, 8, 4, 3)
                                | gather(offset, 6, 7, 6, 2, 1, 5),
                size);
    }

    private static void jump(int size, int offset, CodeBuffer out) {
        if (size == 2) {
            out.put(0xA001 | gather(offset, 12, 11, 4, 9, 8, 10, 6, 7, 3, 2, 1, 5), 2);
        } else if (size == 4) {
            out.put(jType(OP_JAL, offset), 4);
        } else {
            out.put(OP_AUIPC | SCRATCH.encoding() << 7 | RISCVConstants.high(offset) << 12, 4);
            out.put(iType(OP_JALR, 0, SCRATCH.encoding(), RISCVConstants.low(offset)), 4);
        }
    }

    @Override
    public int shortestInstruction() {
        return subtarget.compressed() ? 2 : 4;
    }

    @Override
    public void pad(int bytes, CodeBuffer out) {
        out.put(1, bytes % 4); // c.nop
        for (int i = 0; i < bytes / 4; i++) {
            out.put(OP_IMM, 4);
        }
    }
}
