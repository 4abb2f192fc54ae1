package dev.jisel.mc.internal;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.Encoder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.PhysReg;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code .eh_frame} section: common entries, and one for each function (DWARF 5, 6.4). */
final class UnwindTable {
    private static final int ADVANCE_LOC = 0x40;
    private static final int OFFSET = 0x80;
    private static final int RESTORE = 0xc0;
    private static final int ADVANCE_LOC1 = 0x02;
    private static final int OFFSET_EXTENDED = 0x05;
    private static final int RESTORE_EXTENDED = 0x06;
    private static final int REMEMBER_STATE = 0x0a;
    private static final int RESTORE_STATE = 0x0b;
    private static final int DEF_CFA = 0x0c;
    private static final int NEGATE_RA_STATE = 0x2d;
    static final int PCREL_SDATA4 = 0x1b;

    private final Chunk chunk;
    private final CodeBuffer out;
    private final Distances distances;
    private final Encoder.Format format;
    private final PhysReg stackPointer;
    private final Map<@Nullable ObjectSymbol, Integer> commons = new HashMap<>();

    /** The call frame instructions of one function. Offsets count in single bytes, downwards. */
    static final class Program {
        private final CodeBuffer bytes = new CodeBuffer();
        /** The steps whose operands are left to the linker. */
        private final List<Step> open = new ArrayList<>();

        private int address;

        private record Step(int operand, int size, int from, int to) {}

        /** Adds a directive for an offset in the code. The way from the last one is rigid if the linker cannot shorten it. */
        void add(int at, boolean rigid, MachineInstr directive) {
            int step = at - address;
            if (step > 0 && step < ADVANCE_LOC && rigid) {
                bytes.put(ADVANCE_LOC | step);
            } else if (step > 0) {
                int scale = step < 1 << 8 ? 0 : step < 1 << 16 ? 1 : 2;
                bytes.put(ADVANCE_LOC1 + scale);
                if (!rigid) {
                    open.add(new Step(bytes.size(), 1 << scale, address, at));
                }
                bytes.put(rigid ? step : 0, 1 << scale);
            }
            address = at;
            switch (directive.opcode()) {
                case CFI_DEF_CFA -> defineCfa((PhysReg) directive.operand(0), directive.imm(1));
                case CFI_OFFSET -> saved(((PhysReg) directive.operand(0)).dwarfNumber(), -directive.imm(1));
                case CFI_RESTORE ->
                    onRegister(RESTORE, RESTORE_EXTENDED, ((PhysReg) directive.operand(0)).dwarfNumber());
                case CFI_REMEMBER_STATE -> bytes.put(REMEMBER_STATE);
                case CFI_RESTORE_STATE -> bytes.put(RESTORE_STATE);
                case CFI_NEGATE_RA_STATE -> bytes.put(NEGATE_RA_STATE);
                default -> throw new IllegalStateException(directive + " has no encoding");
            }
        }

        private void defineCfa(PhysReg register, long offset) {
            bytes.put(DEF_CFA);
            bytes.putUnsigned(register.dwarfNumber());
            bytes.putUnsigned(offset);
        }

        private void saved(int register, long depth) {
            onRegister(OFFSET, OFFSET_EXTENDED, register);
            bytes.putUnsigned(depth);
        }

        private void onRegister(int compact, int extended, int register) {
            if (register < 64) {
                bytes.put(compact | register);
            } else {
                bytes.put(extended);
                bytes.putUnsigned(register);
            }
        }
    }

    UnwindTable(Chunk chunk, Distances distances, Encoder.Format format, PhysReg stackPointer) {
        chunk.alignment = 4;
        this.chunk = chunk;
        this.out = chunk.data;
        this.distances = distances;
        this.format = format;
        this.stackPointer = stackPointer;
    }

    /** Writes the common entry for functions with this pointer to a personality routine, or with none. */
    private int addCommon(@Nullable ObjectSymbol personality) {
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

    /** Adds the entry for a range of code. It names labels, since another object may define the function's symbol too. */
    void add(
            Chunk code,
            long start,
            int size,
            Program program,
            @Nullable ObjectSymbol personality,
            @Nullable ObjectSymbol table) {
        int common = commons.computeIfAbsent(personality, this::addCommon);
        int entry = out.size();
        out.putZeros(4);
        out.put((long) out.size() - common, 4);
        distanceTo(code.labelAt(start));
        boolean rigid = code.isRigid(start, start + size);
        if (!rigid) {
            distances.add(chunk, out.size(), 4, code.labelAt(start + size), code.labelAt(start), 0);
        }
        out.put(rigid ? size : 0, 4);
        out.put(table == null ? 0 : 4);
        if (table != null) {
            distanceTo(table);
        }
        for (Program.Step step : program.open) {
            distances.add(
                    chunk,
                    out.size() + step.operand,
                    step.size,
                    code.labelAt(start + step.to),
                    code.labelAt(start + step.from),
                    0);
        }
        close(entry, program);
    }

    private void distanceTo(ObjectSymbol label) {
        chunk.fix(out.size(), Distances.type(format.relative(), 4), label, 0);
        out.putZeros(4);
    }

    private void close(int entry, Program program) {
        out.put(program.bytes);
        out.align(4);
        out.set(entry, out.size() - entry - 4, 4);
    }
}
