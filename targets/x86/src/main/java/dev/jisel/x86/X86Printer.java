package dev.jisel.x86;

import dev.jisel.codegen.spi.AssemblyText;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.SymbolRef;
import dev.jisel.x86.X86Row.Field;
import dev.jisel.x86.X86Row.Role;
import java.util.ArrayList;
import java.util.List;

/** Prints instructions from their rows, in AT&amp;T syntax. */
final class X86Printer {
    static final List<String> CONDITIONS =
            List.of("o", "no", "b", "ae", "e", "ne", "be", "a", "s", "ns", "p", "np", "l", "ge", "le", "g");
    private static final String[] BYTE_NAMES = {"al", "cl", "dl", "bl", "spl", "bpl", "sil", "dil"};
    private static final String[] WORD_NAMES = {"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"};

    private X86Printer() {}

    static void print(MachineInstr instr, AssemblyText out) {
        X86Row row = (X86Row) instr.desc();
        if (row == SystemInstructions.TLS_ADDRESS) {
            symbol(((SymbolRef) instr.use(0)).with("TLSGD"), out.add(".byte\t0x66\n\tleaq\t"));
            out.add(
                    ((SymbolRef) instr.use(0)).modifier().equals(X86Encoder.THROUGH_TABLE)
                            ? "(%rip), %rdi\n\t.byte\t0x66, 0x48\n\tcallq\t*__tls_get_addr@GOTPCREL(%rip)"
                            : "(%rip), %rdi\n\t.byte\t0x66, 0x66, 0x48\n\tcallq\t__tls_get_addr@PLT");
            return;
        }
        if (X86Encoder.isCallThroughTable(instr)) {
            symbol((SymbolRef) instr.use(0), out.add(row.is(InstrDesc.Trait.CALL) ? "callq\t*" : "jmpq\t*"));
            out.add("(%rip)");
            return;
        }
        boolean indirect = row.mnemonic.endsWith("*");
        out.add(indirect ? row.mnemonic.substring(0, row.mnemonic.length() - 1) : row.mnemonic);
        String separator = indirect ? "\t*" : "\t";
        int index = instr.defCount() - row.defCount() + row.operandCount();
        for (int i = row.fields.length - 1; i >= 0; i--) {
            Field field = row.fields[i];
            index -= field.operandCount();
            if (field.role() == Role.CONDITION) {
                out.add(CONDITIONS.get((int) instr.imm(index)));
            } else if (field.role() != Role.HIDDEN) {
                operand(instr, index, field, out.add(separator));
                separator = ", ";
            }
        }
    }

    private static void operand(MachineInstr instr, int index, Field field, AssemblyText out) {
        MachineOperand operand = instr.operand(index);
        if (field.operandCount() > 1) {
            int prefix = ((X86Row) instr.desc()).code.prefix();
            address(
                    instr,
                    index,
                    field.bits(),
                    out.add(
                            prefix == SystemInstructions.FS_PREFIX
                                    ? "%fs:"
                                    : prefix == SystemInstructions.GS_PREFIX ? "%gs:" : ""));

        } else if (operand instanceof PhysReg register) {
            register(register, field.bits(), out);
            int repeats = field.role() == Role.BOTH
                    ? (((X86Row) instr.desc()).code.vex() == 0 ? 1 : 2)
                    : field.role() == Role.MERGED ? 1 : 0;
            for (int i = 0; i < repeats; i++) {
                register(register, field.bits(), out.add(", "));
            }
        } else if (operand instanceof MachineBasicBlock block) {
            out.label(block);
        } else if (operand instanceof SymbolRef symbol) {
            symbol(symbol, out);
        } else {
            out.add("$").add(instr.imm(index));
        }
    }

    static List<String> spellings(PhysReg register) {
        List<String> words = new ArrayList<>();
        for (int bits = register.name().startsWith("r") ? 8 : 64; bits <= 64; bits *= 2) {
            AssemblyText word = new AssemblyText();
            register(register, bits, word);
            words.add(word.toString());
        }
        return words;
    }

    private static void register(PhysReg register, int bits, AssemblyText out) {
        out.add("%").add(name(register, bits));
    }

    static String name(PhysReg register, int bits) {
        int number = register.encoding();
        if (bits == 80) {
            return "st(" + number + ")";
        }
        if (bits >= 64) {
            return bits == 64
                    ? register.name()
                    : (bits == 128 ? X86Registers.XMM : X86Registers.YMM)
                            .get(number)
                            .name();
        }
        return number >= 8
                ? register.name() + (bits == 8 ? "b" : bits == 16 ? "w" : "d")
                : (bits == 32 ? "e" : "") + (bits == 8 ? BYTE_NAMES : WORD_NAMES)[number];
    }

    private static void symbol(SymbolRef symbol, AssemblyText out) {
        out.name(symbol.symbol().name())
                .add(symbol.modifier().isEmpty() ? "" : "@")
                .add(symbol.modifier())
                .offset(symbol.offset());
    }

    private static void address(MachineInstr instr, int at, int indexBits, AssemblyText out) {
        boolean hasBase = instr.operand(at) instanceof PhysReg;
        if (instr.operand(at + 3) instanceof SymbolRef symbol) {
            symbol(symbol, out);
        } else if (instr.imm(at + 3) != 0 || !hasBase) {
            out.add(instr.imm(at + 3));
        }
        if (hasBase || instr.operand(at + 2) instanceof PhysReg) {
            out.add("(");
            if (instr.operand(at) instanceof PhysReg base) {
                register(base, 64, out);
            }
            if (instr.operand(at + 2) instanceof PhysReg index) {
                out.add(",%").add(name(index, indexBits)).add(",").add(instr.imm(at + 1));
            }
            out.add(")");
        }
    }
}
