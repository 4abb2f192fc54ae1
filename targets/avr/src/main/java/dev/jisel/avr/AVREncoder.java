package dev.jisel.avr;

import static java.util.Map.entry;

import dev.jisel.avr.AVRRow.Code;
import dev.jisel.codegen.spi.AssemblyReader;
import dev.jisel.codegen.spi.AssemblyText;
import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.Encoder;
import dev.jisel.ir.InputError;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.SymbolRef;
import java.util.Map;

/** Prints and encodes the forms of rows. The objects are not marked for linker relaxation, so distances are final. */
record AVREncoder(AVRSubtarget subtarget) implements Encoder {
    private static final int EM_AVR = 83;

    private static final int R_AVR_32 = 1;
    private static final int R_AVR_7_PCREL = 2;
    private static final int R_AVR_13_PCREL = 3;
    private static final int R_AVR_16 = 4;
    private static final int R_AVR_CALL = 18;
    private static final int R_AVR_8 = 26;
    private static final int R_AVR_LDI = 19;
    /** The relocations of {@code ldi}, by the assembler's word for them. */
    private static final Map<String, Integer> BYTE_RELOCATIONS = Map.ofEntries(
            entry("", R_AVR_LDI),
            entry("lo8", 6),
            entry("hi8", 7),
            entry("hh8", 8),
            entry("hlo8", 8),
            entry("hhi8", 22),
            entry("neg_lo8", 9),
            entry("neg_hi8", 10),
            entry("neg_hh8", 11),
            entry("neg_hlo8", 11),
            entry("neg_hhi8", 23),
            entry("pm_lo8", 12),
            entry("pm_hi8", 13),
            entry("pm_hh8", 14),
            entry("neg_pm_lo8", 15),
            entry("neg_pm_hi8", 16),
            entry("gs_lo8", 24),
            entry("gs_hi8", 25));

    @Override
    public Format format() {
        return new Format(
                EM_AVR,
                subtarget.family(),
                Map.of(1, R_AVR_8, 2, R_AVR_16, 4, R_AVR_32),
                Map.of(),
                2,
                0,
                subtarget.returnAddressBytes());
    }

    @Override
    public void print(MachineInstr instr, AssemblyText out) {
        ((AVRRow) instr.desc()).expansion.expand(instr.operands(), new Printer(subtarget, out));
    }

    @Override
    public void encode(MachineInstr instr, CodeBuffer out) {
        ((AVRRow) instr.desc()).expansion.expand(instr.operands(), new Assembler(subtarget, out));
    }

    @Override
    public AssemblyReader assemblyReader() {
        return new AVRAssemblyReader(this);
    }

    @Override
    public Map<String, String> aliases() {
        return Map.of("lsl", "add $1, $1", "rol", "adc $1, $1", "clr", "eor $1, $1", "tst", "and $1, $1");
    }

    private static boolean reaches(long distance, int bits) {
        return distance - 2 >= -(1L << bits) && distance - 2 < 1L << bits;
    }

    /** Where there is no {@code jmp}, a relative jump wraps around the end of the flash. */
    @Override
    public int branchSize(MachineInstr branch, long distance) {
        if (branch.desc() == AVRInstructions.JUMP) {
            return reaches(distance, 12) || !subtarget.longJumps() ? 2 : 4;
        }
        return reaches(distance, 7) ? 2 : reaches(distance - 2, 12) || !subtarget.longJumps() ? 4 : 6;
    }

    @Override
    public boolean dollarEndsStatement() {
        return true;
    }

    /** GNU as takes the mark, and writes an opcode that its own table defines as a step back by five lines. */
    @Override
    public boolean assemblerMarksPrologues() {
        return false;
    }

    @Override
    public boolean assemblerSizesBranches() {
        return false;
    }

    @Override
    public void printBranch(MachineInstr branch, int size, AssemblyText out) {
        Code code = new Printer(subtarget, out);
        code.put(leadIn(branch, size, code), branch.block(branch.operandCount() - 1));
    }

    @Override
    public void encodeBranch(MachineInstr branch, int size, long distance, CodeBuffer out) {
        Code code = new Assembler(subtarget, out);
        AVRForm last = leadIn(branch, size, code);
        code.put(
                last,
                last == AVRForm.JMP
                        ? new SymbolRef(CodeBuffer.NEARBY_LABEL).plus(distance - size + last.bytes())
                        : Imm.of(distance - size));
    }

    /**
     * Returns the form that names the target. A conditional branch that does not reach is its inverse around a jump.
     */
    private static AVRForm leadIn(MachineInstr branch, int size, Code code) {
        if (branch.desc() == AVRInstructions.JUMP) {
            return size == 2 ? AVRForm.RJMP : AVRForm.JMP;
        }
        if (size == 2) {
            return AVRForm.branch(branch.condition(0));
        }
        code.put(AVRForm.branch(branch.condition(0).inverse()), Imm.of(size - 2L));
        return size == 4 ? AVRForm.RJMP : AVRForm.JMP;
    }

    @Override
    public int shortestInstruction() {
        return 2;
    }

    /** Zeros are {@code nop}. */
    @Override
    public void pad(int bytes, CodeBuffer out) {
        out.putZeros(bytes);
    }

    private static String modifier(SymbolRef address, AVRSubtarget subtarget) {
        return subtarget.longAddresses()
                ? address.modifier().replace(AVRModuleConventions.WORD_ADDRESS, AVRModuleConventions.STUB_ADDRESS)
                : address.modifier();
    }

    private static final class Printer implements Code {
        private final AVRSubtarget subtarget;
        private final AssemblyText out;
        private String separator = "";

        Printer(AVRSubtarget subtarget, AssemblyText out) {
            this.subtarget = subtarget;
            this.out = out;
        }

        @Override
        public AVRSubtarget subtarget() {
            return subtarget;
        }

        @Override
        public void put(AVRForm usual, MachineOperand... fields) {
            AVRForm form = subtarget.adapt(usual);
            out.add(separator);
            separator = "\n\t";
            int from = 0;
            for (MachineOperand field : fields) {
                int mark = form.text.indexOf('%', from);
                out.add(form.text.substring(from, mark));
                print(field, form.text.charAt(mark + 1) == 'J');
                from = mark + 2;
            }
            out.add(form.text.substring(from));
        }

        private void print(MachineOperand field, boolean relative) {
            if (field instanceof PhysReg register) {
                out.add(register.name());
            } else if (field instanceof MachineBasicBlock block) {
                out.label(block);
            } else if (field instanceof SymbolRef address) {
                String modifier = modifier(address, subtarget);
                boolean stub = modifier.startsWith(AVRModuleConventions.STUB_ADDRESS);
                out.add(modifier.isEmpty() ? "" : stub ? modifier.substring(3) + "(gs(" : modifier + "(")
                        .name(address.symbol().name())
                        .offset(address.offset())
                        .add(modifier.isEmpty() ? "" : stub ? "))" : ")");
            } else if (relative) {
                out.add(".").offset(((Imm) field).value());
            } else {
                out.add(((Imm) field).value());
            }
        }
    }

    private record Assembler(AVRSubtarget subtarget, CodeBuffer out) implements Code {
        @Override
        public void put(AVRForm usual, MachineOperand... fields) {
            MachineOperand[] adapted = fields.clone();
            for (int i = 0; i < fields.length; i++) {
                adapted[i] =
                        fields[i] instanceof SymbolRef address ? address.with(modifier(address, subtarget)) : fields[i];
            }
            encodeForm(subtarget.adapt(usual), adapted, out);
        }
    }

    static void encodeForm(AVRForm form, MachineOperand[] fields, CodeBuffer out) {
        long[] values = new long[fields.length];
        SymbolRef address = null;
        for (int i = 0; i < fields.length; i++) {
            if (fields[i] instanceof SymbolRef symbol) {
                address = symbol;
            } else {
                values[i] = fields[i] instanceof PhysReg register ? register.encoding() : ((Imm) fields[i]).value();
            }
        }
        long bits = form.encode(values);
        boolean inSecondWord = form == AVRForm.LDS || form == AVRForm.STS;
        if (address != null && !inSecondWord) {
            out.relocate(relocation(form, address.modifier()), address.symbol(), address.offset());
        }
        out.put(bits >> 16, form.bytes() - 2);
        if (address != null && inSecondWord) {
            out.relocate(relocation(form, address.modifier()), address.symbol(), address.offset());
        }
        out.put(bits, 2);
    }

    private static int relocation(AVRForm form, String modifier) {
        int type = switch (form) {
            case CPI, SBCI, SUBI, ORI, ANDI, LDI -> BYTE_RELOCATIONS.getOrDefault(modifier, 0);
            case LDS, STS -> modifier.isEmpty() ? R_AVR_16 : 0;
            case JMP, CALL -> modifier.isEmpty() ? R_AVR_CALL : 0;
            case RJMP, RCALL -> modifier.isEmpty() ? R_AVR_13_PCREL : 0;
            default -> modifier.isEmpty() && form.text.endsWith("%J") ? R_AVR_7_PCREL : 0;
        };
        if (type == 0) {
            throw new InputError("such a symbol is not supported in this place");
        }
        return type;
    }
}
