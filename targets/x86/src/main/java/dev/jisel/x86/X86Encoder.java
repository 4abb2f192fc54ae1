package dev.jisel.x86;

import static dev.jisel.x86.X86Registers.*;
import static dev.jisel.x86.X86Relocations.R_X86_64_GOTPCRELX;
import static dev.jisel.x86.X86Relocations.R_X86_64_PC32;
import static dev.jisel.x86.X86Relocations.R_X86_64_PLT32;
import static dev.jisel.x86.X86Relocations.R_X86_64_TLSGD;

import dev.jisel.codegen.spi.AssemblyReader;
import dev.jisel.codegen.spi.AssemblyText;
import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.Encoder;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.SymbolRef;
import dev.jisel.x86.X86Row.Field;
import dev.jisel.x86.X86Row.Role;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Encodes instructions from their rows, in the form that an assembler picks for their text. */
final class X86Encoder implements Encoder {
    static final String THROUGH_TABLE = "GOTPCREL";

    private static final int MOVAPS = 0x0F28;
    private static final Field IS4 = X86Row.immediate(8);
    private static final Format FORMAT = new Format(
            62,
            0,
            Map.of(8, 1, 4, 10, 2, 12, 1, 14),
            Map.of(8, X86Relocations.R_X86_64_PC64, 4, R_X86_64_PC32, 2, 13, 1, 15),
            16,
            16,
            8);
    /** The recommended no-operations of 1 to 8 bytes. */
    private static final long[] NOPS = {0x90, 0x9066, 0x001F0F, 0x00401F0F, 0x441F0F, 0x441F0F66, 0x801F0FL, 0x841F0FL};

    private final boolean callsThroughTable;

    /** A call through the GOT is an indirect one, which code with retpolines must not make. */
    X86Encoder(boolean callsThroughTable) {
        this.callsThroughTable = callsThroughTable;
    }

    @Override
    public ThreadOffset threadOffset() {
        return new ThreadOffset(17, "R_X86_64_DTPOFF64");
    }

    @Override
    public Format format() {
        return FORMAT;
    }

    @Override
    public void print(MachineInstr instr, AssemblyText out) {
        X86Printer.print(instr, out);
    }

    @Override
    public AssemblyReader assemblyReader() {
        return new X86AssemblyReader(this, false);
    }

    @Override
    public List<String> spellings(PhysReg register) {
        return X86Printer.spellings(register);
    }

    @Override
    public void encode(MachineInstr instr, CodeBuffer out) {
        X86Row row = (X86Row) instr.desc();
        if (row == SystemInstructions.TLS_ADDRESS) {
            encodeThreadLocalCall((SymbolRef) instr.use(0), out);
            return;
        }
        if (row.sequence != null) {
            for (byte each : row.sequence) {
                out.put(each);
            }
            return;
        }
        if (isCallThroughTable(instr)) {
            out.put(row.is(InstrDesc.Trait.CALL) ? 0x15FF : 0x25FF, 2);
            callee(R_X86_64_GOTPCRELX, ((SymbolRef) instr.use(0)).symbol(), out);
            return;
        }
        int opcode = row.code.opcode();
        int rex = row.code.wide() ? 0x48 : 0;
        int reg = row.code.digit();
        int rm = -1;
        int vvvv = 0;
        int memory = -1;
        boolean gathered = false;
        Field last = null;
        MachineOperand trailing = null;
        int index = instr.defCount() - row.defCount();
        for (Field field : row.fields) {
            MachineOperand operand = instr.operand(index);
            int number = operand instanceof PhysReg register ? register.encoding() : 0;
            // Without a REX prefix, the byte registers 4 to 7 are ah, ch, dh and bh.
            rex |= field.bits() == 8 && number >= 4 ? 0x40 : 0;
            switch (field.role()) {
                case REG -> reg = number;
                case RM -> rm = number;
                case VVVV -> vvvv = number;
                case BOTH, MERGED -> {
                    reg = number;
                    vvvv = number;
                    rm = field.role() == Role.BOTH ? number : rm;
                }
                case IS4 -> {
                    last = IS4;
                    trailing = Imm.of(16L * number);
                }
                case MEMORY, GATHERED -> {
                    gathered = field.role() == Role.GATHERED;
                    memory = index;
                    rex |= (number >= 8 ? 0x41 : 0)
                            | (instr.operand(index + 2) instanceof PhysReg scaled && scaled.encoding() >= 8 ? 0x42 : 0);
                    index += 3;
                }
                case IN_OPCODE -> {
                    opcode += number & 7;
                    rex |= number >= 8 ? 0x41 : 0;
                }
                case CONDITION -> opcode += (int) instr.imm(index);
                case IMMEDIATE, SHRINKING_IMMEDIATE, DESTINATION -> {
                    last = field;
                    trailing = operand;
                }
                case IMPLIED, HIDDEN -> {}
            }
            index++;
        }
        // The short VEX prefix has no bit for the r/m field, so the register there changes places with another if it
        // can.
        if (row.code.vex() != 0 && rm >= 8 && (opcode == MOVAPS ? reg < 8 : vvvv < 8 && commutes(instr, row))) {
            int high = rm;
            rm = opcode == MOVAPS ? reg : vvvv;
            reg = opcode == MOVAPS ? high : reg;
            vvvv = opcode == MOVAPS ? 0 : high;
            opcode += opcode == MOVAPS ? 1 : 0;
        }
        rex |= (reg >= 8 ? 0x44 : 0) | (rm >= 8 ? 0x41 : 0);
        long value = trailing instanceof Imm immediate ? immediate.value() : 0;
        int trailingBytes = last == null ? 0 : last.bits() / 8;
        if (last != null
                && last.role() == Role.SHRINKING_IMMEDIATE
                && trailing instanceof Imm
                && value << -last.bits() >> -last.bits() == (byte) value) {
            opcode |= 2;
            trailingBytes = 1;
        } else if (rm == 0 && row.code.accumulatorOpcode() != 0) {
            opcode = row.code.accumulatorOpcode();
            rm = -1;
        } else if (value == 1 && (opcode & ~1) == 0xC0) {
            opcode += 0x10; // A shift by one has a form of its own.
            trailingBytes = 0;
        }
        if (row.code.vex() != 0) {
            encodeVex(row.code, rex, vvvv, out);
        } else {
            putAll(row.code.prefix(), out);
            putAll(rex, out);
            putAll(opcode >> 8, out);
        }
        out.put(opcode);
        if (memory >= 0 && instr.operand(memory) == X86Registers.RIP) {
            out.put((reg & 7) << 3 | 5);
            if (instr.operand(memory + 3) instanceof SymbolRef target) {
                out.relocate(
                        X86Relocations.relative(target, row.code, rex != 0),
                        target.symbol(),
                        target.offset() - 4 - trailingBytes);
            }
            out.put(instr.operand(memory + 3) instanceof Imm distance ? distance.value() : 0, 4);
        } else if (memory >= 0) {
            encodeAddress(instr, memory, gathered, (reg & 7) << 3, out);
        } else if (rm >= 0) {
            out.put(0xC0 | (reg & 7) << 3 | (rm & 7));
        }
        if (last != null && trailing instanceof SymbolRef target) {
            if (last.role() == Role.DESTINATION) {
                out.relocate(
                        X86Relocations.branch(target, trailingBytes), target.symbol(), target.offset() - trailingBytes);
            } else {
                boolean extended = row.mnemonic.equals("pushq");
                out.relocate(
                        X86Relocations.absolute(target, trailingBytes, row.code.wide() || extended),
                        target.symbol(),
                        target.offset());
            }
        }
        out.put(value, trailingBytes);
    }

    /** Up to two bytes, the high one first. */
    private static void putAll(int bytes, CodeBuffer out) {
        if (bytes > 0xFF) {
            out.put(bytes >> 8);
        }
        if (bytes != 0) {
            out.put(bytes);
        }
    }

    /** A scalar operation takes the other lanes from its first source. Of the comparisons, those for equality and for order commute. */
    private static boolean commutes(MachineInstr instr, X86Row row) {
        int opcode = row.code.opcode();
        return opcode >> 8 == 0x0F
                && (opcode == 0x0FC2 ? (instr.imm(3) & 3) % 3 == 0 : row.is(InstrDesc.Trait.COMMUTATIVE))
                && row.code.prefix() <= 0x66;
    }

    private static void encodeVex(X86Row.Code code, int rex, int vvvv, CodeBuffer out) {
        int map = switch (code.opcode() >> 8) {
            case 0x0F -> 1;
            case 0x0F38 -> 2;
            default -> 3;
        };
        int prefix = switch (code.prefix()) {
            case 0 -> 0;
            case 0x66 -> 1;
            case 0xF3 -> 2;
            default -> 3;
        };
        int rest = (~vvvv & 15) << 3 | (code.vex() == 256 ? 4 : 0) | prefix;
        if (map == 1 && (rex & 0b1011) == 0) {
            out.put(0xC5);
            out.put((~rex & 4) << 5 | rest);
        } else {
            out.put(0xC4);
            out.put((~rex & 7) << 5 | map);
            out.put((rex & 8) << 4 | rest);
        }
    }

    private static void encodeThreadLocalCall(SymbolRef variable, CodeBuffer out) {
        out.put(0x3D8D4866, 4);
        out.relocate(R_X86_64_TLSGD, variable.symbol(), -4);
        out.put(0, 4);
        boolean eager = variable.modifier().equals(THROUGH_TABLE);
        out.put(eager ? 0x15FF4866 : 0xE8486666, 4);
        callee(eager ? R_X86_64_GOTPCRELX : R_X86_64_PLT32, Symbol.external("__tls_get_addr"), out);
    }

    private static void callee(int relocation, Symbol symbol, CodeBuffer out) {
        out.relocate(relocation, symbol, -4);
        out.put(0, 4);
    }

    static boolean isCallThroughTable(MachineInstr instr) {
        return (instr.desc() == X86Instructions.CALL64 || instr.desc() == X86Instructions.TAILJMP)
                && ((SymbolRef) instr.use(0)).modifier().equals(THROUGH_TABLE);
    }

    @Override
    public @Nullable String eagerCallModifier() {
        return callsThroughTable ? THROUGH_TABLE : null;
    }

    private static void encodeAddress(MachineInstr instr, int at, boolean gathered, int regField, CodeBuffer out) {
        MachineOperand offset = instr.operand(at + 3);
        long displacement = offset instanceof Imm number ? number.value() : Integer.MAX_VALUE;
        int index = instr.operand(at + 2) instanceof PhysReg scaled ? scaled.encoding() : RSP.encoding();
        boolean indexed = gathered || index != RSP.encoding();
        int scale = !indexed ? 0 : Long.numberOfTrailingZeros(instr.imm(at + 1));
        int scaledIndex = scale << 6 | (index & 7) << 3;
        if (!(instr.operand(at) instanceof PhysReg register)) {
            out.put(regField | 4);
            out.put(scaledIndex | 5);
            putDisplacement(offset, 4, out);
            return;
        }
        int base = register.encoding() & 7;
        int mode = displacement == 0 && base != RBP.encoding() ? 0 : displacement == (byte) displacement ? 1 : 2;
        boolean sib = indexed || base == RSP.encoding();
        out.put(mode << 6 | regField | (sib ? 4 : base));
        if (sib) {
            out.put(scaledIndex | base);
        }
        putDisplacement(offset, mode * mode, out);
    }

    private static void putDisplacement(MachineOperand offset, int bytes, CodeBuffer out) {
        if (offset instanceof SymbolRef target) {
            out.relocate(X86Relocations.absolute(target, bytes, true), target.symbol(), target.offset());
        }
        out.put(offset instanceof Imm number ? number.value() : 0, bytes);
    }

    @Override
    public int branchSize(MachineInstr branch, long distance) {
        return distance - 2 == (byte) (distance - 2) ? 2 : branch.desc() == X86Instructions.JMP ? 5 : 6;
    }

    @Override
    public void encodeBranch(MachineInstr branch, int size, long distance, CodeBuffer out) {
        if (branch.desc() == X86Instructions.JMP) {
            out.put(size == 2 ? 0xEB : 0xE9);
        } else {
            if (size != 2) {
                out.put(0x0F);
            }
            out.put((size == 2 ? 0x70 : 0x80) + (int) branch.imm(1));
        }
        out.put(distance - size, size == 2 ? 1 : 4);
    }

    @Override
    public void pad(int bytes, CodeBuffer out) {
        for (int left = bytes; left > 0; left -= NOPS.length) {
            int size = Math.min(left, NOPS.length);
            out.put(NOPS[size - 1], size);
        }
    }
}
