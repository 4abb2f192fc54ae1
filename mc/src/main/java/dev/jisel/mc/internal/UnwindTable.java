package dev.jisel.mc.internal;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.Encoder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.Symbol;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The {@code .eh_frame} section: common entries, and one for each function (DWARF 5, 6.4). */
final class UnwindTable {
    private static final int ADVANCE_LOC = 0x40;
    private static final int OFFSET = 0x80;
    private static final int ADVANCE_LOC4 = 0x04;
    private static final int REMEMBER_STATE = 0x0a;
    private static final int RESTORE_STATE = 0x0b;
    private static final int DEF_CFA = 0x0c;
    static final int PCREL_SDATA4 = 0x1b;

    private final CodeBuffer out;
    private final Encoder.Format format;
    private final PhysReg stackPointer;
    private final Map<@Nullable String, Integer> commons = new HashMap<>();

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
            bytes.putUnsigned(register.dwarfNumber());
            bytes.putUnsigned(offset);
        }

        private void saved(int register, long depth) {
            bytes.put(OFFSET | register);
            bytes.putUnsigned(depth);
        }
    }

    UnwindTable(CodeBuffer out, Encoder.Format format, PhysReg stackPointer) {
        this.out = out;
        this.format = format;
        this.stackPointer = stackPointer;
    }

    /** Writes the common entry for functions with this pointer to a personality routine, or with none. */
    private int addCommon(@Nullable String personality) {
        Program initial = new Program();
        initial.defineCfa(stackPointer, format.returnAddressBytes());
        if (format.returnAddressBytes() > 0) {
            initial.saved(format.returnAddressColumn(), format.returnAddressBytes());
        }
        int entry = out.size();
        out.putZeros(8);
        // The version, the augmentation, the factors for code and data, and the size of the augmentation's data.
        out.put(1);
        out.put((personality == null ? "zR\0" : "zPLR\0").getBytes(StandardCharsets.US_ASCII));
        out.put(new byte[] {1, 0x7f, (byte) format.returnAddressColumn(), (byte) (personality == null ? 1 : 7)});
        if (personality != null) {
            out.put(Streamer.Handler.INDIRECT_PCREL_SDATA4);
            distanceTo(personality);
            out.put(PCREL_SDATA4);
        }
        out.put(PCREL_SDATA4);
        close(entry, initial);
        return entry;
    }

    void add(String start, int size, Program program, Streamer.@Nullable Handler handler) {
        int common = commons.computeIfAbsent(handler == null ? null : handler.personality(), this::addCommon);
        int entry = out.size();
        out.putZeros(4);
        out.put((long) out.size() - common, 4);
        distanceTo(start);
        out.put(size, 4);
        out.put(handler == null ? 0 : 4);
        if (handler != null) {
            distanceTo(handler.table());
        }
        close(entry, program);
    }

    private void distanceTo(String label) {
        out.relocate(Objects.requireNonNull(format.relative().get(4)), new Symbol(label, Symbol.Reach.LOCAL), 0);
        out.putZeros(4);
    }

    private void close(int entry, Program program) {
        out.put(program.bytes);
        out.align(4);
        out.set(entry, out.size() - entry - 4, 4);
    }
}
