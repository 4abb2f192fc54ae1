package dev.jisel.aarch64;

import static dev.jisel.aarch64.AArch64Instructions.*;

import dev.jisel.codegen.spi.AssemblyReader;
import dev.jisel.codegen.spi.AssemblyText;
import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.Encoder;
import dev.jisel.ir.InputError;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.SymbolRef;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Prints and encodes instructions from their rows. */
record AArch64Encoder(AArch64Subtarget subtarget) implements Encoder {
    private static final int NOP = 0xD503201F;

    /** How many bits the distance of a branch has, in instructions. */
    private static final int TEST_REACH = 14;

    private static final int CONDITIONAL_REACH = 19;
    private static final int JUMP_REACH = 26;

    /** What inline assembly mostly consists of, up to the first dot. */
    private static final String MNEMONICS =
            " add adds adr adrp and asr b bl blr br brk cas casal cbnz cbz clrex cmp csel cset dc dmb dsb eor fmov hint ic isb ldadd ldar ldaxr ldp ldr ldrb ldxr lsl lsr mov movk mrs msr mul nop orr prfm ret rev sev stlr stlxr stp str strb stxr sub subs svc umulh wfe wfi yield ";

    @Override
    public Format format() {
        return new Format(
                183,
                0,
                Map.of(2, 259, 4, 258, 8, 257),
                Map.of(2, 262, 4, 261, 8, 260),
                4,
                AArch64Registers.LR.dwarfNumber(),
                0);
    }

    /** The relocation type of AAELF64 for a symbol in an instruction, or 0 if there is none. */
    static int relocation(AArch64Row row, String modifier) {
        if (row == ADRP) {
            return switch (modifier) {
                case "" -> 275;
                case "got" -> 311;
                case "gottprel" -> 541;
                case "tlsdesc" -> 562;
                default -> 0;
            };
        }
        boolean loadsEntry = row == Access.LOAD.byLowBits.at(Size.D);
        return switch (modifier) {
            case "" -> row == BL ? 283 : row == B_SYMBOL ? 282 : row == Sequence.DESCRIPTOR_CALL ? 569 : 0;
            case "lo12" ->
                row == ADD_LOW
                        ? 277
                        : !row.isAccess()
                                ? 0
                                : row.size == Size.B ? 278 : row.size == Size.Q ? 299 : 283 + row.size.log();
            case "got_lo12" -> loadsEntry ? 312 : 0;
            case "gottprel_lo12" -> loadsEntry ? 542 : 0;
            case "tlsdesc_lo12" -> loadsEntry ? 563 : row == ADD_LOW ? 564 : 0;
            case "tprel_lo12" -> row == ADD_LOW ? 550 : 0;
            case "tprel_lo12_nc" -> row == ADD_LOW ? 551 : 0;
            default -> 0;
        };
    }

    @Override
    public String mappingSymbol() {
        return "$x";
    }

    @Override
    public String eagerCallModifier() {
        return Sequence.THROUGH_TABLE;
    }

    @Override
    public Scope scope(Encoder file, boolean handwritten, boolean exact) {
        String extensions =
                handwritten ? AArch64Processors.forAssembler(subtarget.features()) : subtarget.has("lse") ? "+lse" : "";
        return extensions.isEmpty()
                ? new Scope("", "")
                : new Scope("\t.arch\tarmv8-a" + extensions + "\n", "\t.arch\tarmv8-a\n");
    }

    @Override
    public boolean isMnemonic(String word) {
        return MNEMONICS.contains(" " + word.split("\\.", 2)[0] + " ");
    }

    @Override
    public List<String> spellings(PhysReg register) {
        return (AArch64Registers.isVector(register) ? "vqdshb" : "xw")
                .chars()
                .mapToObj(view -> AArch64Registers.spell(register, (char) view))
                .toList();
    }

    @Override
    public AssemblyReader assemblyReader() {
        return new AArch64AssemblyReader(this);
    }

    @Override
    public Map<String, String> aliases() {
        return Map.of(
                "neg",
                "sub $1, xzr, $2",
                "sxtb",
                "sbfx $1, $2, #0, #8",
                "sxth",
                "sbfx $1, $2, #0, #16",
                "smull",
                "smaddl $1, $2, $3, xzr",
                "umull",
                "umaddl $1, $2, $3, xzr",
                "ror",
                "extr $1, $2, $2, $3");
    }

    private static List<MachineInstr> steps(MachineInstr instr) {
        return instr.desc() instanceof Sequence sequence ? sequence.expansion.of(instr) : List.of(instr);
    }

    @Override
    public void print(MachineInstr instr, AssemblyText out) {
        String separator = "";
        for (MachineInstr step : steps(instr)) {
            AArch64Row row = (AArch64Row) step.desc();
            out.add(separator).add(row == Sequence.DESCRIPTOR_CALL ? "." : "").add(row.mnemonic);
            for (int i = 0; i < row.family.fields.size(); i++) {
                Family.Field field = row.family.fields.get(i);
                print(row, field, row.operand(step, i), out.add(field.before()));
            }
            out.add(row.family.end);
            separator = "\n\t";
        }
    }

    private static void print(AArch64Row row, Family.Field field, MachineOperand operand, AssemblyText out) {
        if (operand instanceof PhysReg register) {
            out.add(row.spell(field, register));
        } else if (operand instanceof Imm number) {
            out.add(Objects.requireNonNull(field.immediate()).text(number.value(), row.size));
        } else if (operand instanceof MachineBasicBlock block) {
            out.label(block);
        } else if (operand instanceof SymbolRef symbol) {
            out.add(symbol.modifier().isEmpty() ? "" : ":" + symbol.modifier() + ":")
                    .name(symbol.symbol().name())
                    .offset(symbol.offset());
        }
    }

    @Override
    public void encode(MachineInstr instr, CodeBuffer out) {
        for (MachineInstr step : steps(instr)) {
            AArch64Row row = (AArch64Row) step.desc();
            int word = row.bits;
            for (int i = 0; i < row.family.fields.size(); i++) {
                Family.Field field = row.family.fields.get(i);
                MachineOperand operand = row.operand(step, i);
                if (operand instanceof PhysReg register) {
                    word += AArch64Row.encode(field, register);
                } else if (operand instanceof Imm number) {
                    word += field.immediate() == Immediate.LABEL
                            ? (int) (number.value() / 4 & ((1 << reachBits(row)) - 1)) << (row == BRANCH ? 0 : 5)
                            : Objects.requireNonNull(field.immediate()).bits(number.value(), row.size);
                } else if (operand instanceof SymbolRef symbol) {
                    out.relocate(relocation(row, symbol.modifier()), symbol.symbol(), symbol.offset());
                }
            }
            out.put(word, 4);
        }
    }

    private static int reachBits(AArch64Row branch) {
        return branch == BRANCH
                ? JUMP_REACH
                : branch.family == TBZ || branch.family == TBNZ ? TEST_REACH : CONDITIONAL_REACH;
    }

    @Override
    public int longestNearFunction() {
        return (1 << (TEST_REACH - 1)) - 1;
    }

    @Override
    public int reach(MachineInstr branch) {
        return (1 << (reachBits((AArch64Row) branch.desc()) - 1)) - 1;
    }

    @Override
    public int length(MachineInstr instr) {
        return steps(instr).size() + (instr.is(Trait.TERMINATOR) ? 1 : 0);
    }

    /** A conditional branch that does not reach becomes its inverse, which skips a jump. */
    @Override
    public int branchSize(MachineInstr branch, long distance) {
        if (Math.abs(distance) / 4 >= (1 << (JUMP_REACH - 1)) - 1) {
            throw new InputError("a branch over more than 128 MiB is not supported");
        }
        return (distance < 0 ? ~distance : distance) / 4 <= reach(branch) ? 4 : 8;
    }

    @Override
    public void encodeBranch(MachineInstr branch, int size, long distance, CodeBuffer out) {
        encode(size == 4 ? over(branch, distance) : skip(branch), out);
        if (size > 4) {
            encode(BRANCH.with(Imm.of(distance - 4)), out);
        }
    }

    @Override
    public void printFarBranch(MachineInstr branch, AssemblyText out) {
        if (branch.desc() != BRANCH) {
            print(skip(branch), out);
            out.add("\n\t");
        }
        print(BRANCH.with(branch.operand(branch.operandCount() - 1)), out);
    }

    /** The same branch, with a distance for its block. */
    private static MachineInstr over(MachineInstr branch, long distance) {
        MachineOperand[] operands = branch.operands();
        operands[operands.length - 1] = Imm.of(distance);
        return new MachineInstr(branch.desc(), 0, operands);
    }

    private static MachineInstr skip(MachineInstr branch) {
        MachineInstr skip = over(branch, 8);
        new AArch64InstrInfo().invertBranch(skip);
        return skip;
    }

    @Override
    public int shortestInstruction() {
        return 4;
    }

    @Override
    public void pad(int bytes, CodeBuffer out) {
        out.putZeros(bytes % 4);
        for (int i = 0; i < bytes / 4; i++) {
            out.put(NOP, 4);
        }
    }
}
