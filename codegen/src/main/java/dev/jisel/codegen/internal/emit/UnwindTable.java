package dev.jisel.codegen.internal.emit;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.Encoder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.Symbol;
import java.util.Objects;

/** The {@code .eh_frame} section: one common entry, and one for each function (DWARF 5, 6.4). */
final class UnwindTable {
    private static final int ADVANCE_LOC = 0x40;
    private static final int OFFSET = 0x80;
    private static final int ADVANCE_LOC4 = 0x04;
    private static final int REMEMBER_STATE = 0x0a;
    private static final int RESTORE_STATE = 0x0b;
    private static final int DEF_CFA = 0x0c;
    private static final int PCREL_SDATA4 = 0x1b;

    private final CodeBuffer out;
    private final Encoder.Format format;

    /** The call frame instructions of one function. Offsets count in single bytes, downwards. */
    static final class Program {
        private final CodeBuffer bytes = new CodeBuffer();
        private int address;

        void add(int at, MachineInstr directive) {
            if (at - address >= ADVANCE_LOC) {
                bytes.put(ADVANCE_LOC4);
                bytes.put(at - address, 4);
            } else if (at > address) {
                bytes.put(ADVANCE_LOC | (at - address));
            }
            address = at;
            switch (directive.opcode()) {
                case CFI_DEF_CFA -> defineCfa((PhysReg) directive.operand(0), directive.imm(1));
                case CFI_OFFSET -> saved(((PhysReg) directive.operand(0)).dwarfNumber(), -directive.imm(1));
                case CFI_REMEMBER_STATE -> bytes.put(REMEMBER_STATE);
                case CFI_RESTORE_STATE -> bytes.put(RESTORE_STATE);
                default -> throw new IllegalStateException(directive + " has no encoding");
            }
        }

        private void defineCfa(PhysReg register, long offset) {
            bytes.put(DEF_CFA);
            unsigned(register.dwarfNumber());
            unsigned(offset);
        }

        private void saved(int register, long depth) {
            bytes.put(OFFSET | register);
            unsigned(depth);
        }

        private void unsigned(long value) {
            long rest = value;
            for (; rest >= 0x80; rest >>>= 7) {
                bytes.put((int) rest | 0x80);
            }
            bytes.put((int) rest);
        }
    }

    UnwindTable(CodeBuffer out, Encoder.Format format, PhysReg stackPointer) {
        this.out = out;
        this.format = format;
        Program entry = new Program();
        entry.defineCfa(stackPointer, format.returnAddressBytes());
        if (format.returnAddressBytes() > 0) {
            entry.saved(format.returnAddressColumn(), format.returnAddressBytes());
        }
        out.putZeros(8);
        // Version 1; augmentation "zR"; code factor 1; data factor -1; one byte of augmentation data.
        out.put(new byte[] {1, 'z', 'R', 0, 1, 0x7f, (byte) format.returnAddressColumn(), 1, PCREL_SDATA4});
        close(0, entry);
    }

    void add(String start, int size, Program program) {
        int entry = out.size();
        out.putZeros(4);
        out.put(out.size(), 4);
        out.relocate(Objects.requireNonNull(format.relative().get(4)), new Symbol(start, Symbol.Reach.LOCAL), 0);
        out.putZeros(4);
        out.put(size, 4);
        out.put(0);
        close(entry, program);
    }

    private void close(int entry, Program program) {
        out.put(program.bytes);
        out.align(4);
        out.set(entry, out.size() - entry - 4, 4);
    }
}
