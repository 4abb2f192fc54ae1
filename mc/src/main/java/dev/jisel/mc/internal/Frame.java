package dev.jisel.mc.internal;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.Encoder;
import dev.jisel.ir.InputError;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How to unwind a range of code: its call frame instructions (DWARF 5, 6.4.2). Offsets count in single bytes, downwards. */
final class Frame {
    static final int UNDEFINED = 0x07;
    static final int SAME_VALUE = 0x08;
    static final int REGISTER = 0x09;
    static final int DEF_CFA_REGISTER = 0x0d;
    static final int NEGATE_RA_STATE = 0x2d;
    private static final int ADVANCE_LOC = 0x40;
    private static final int OFFSET = 0x80;
    private static final int RESTORE = 0xc0;
    private static final int ADVANCE_LOC1 = 0x02;
    private static final int OFFSET_EXTENDED = 0x05;
    private static final int RESTORE_EXTENDED = 0x06;
    private static final int REMEMBER_STATE = 0x0a;
    private static final int RESTORE_STATE = 0x0b;
    private static final int DEF_CFA = 0x0c;
    private static final int DEF_CFA_OFFSET = 0x0e;
    private static final int OFFSET_EXTENDED_SF = 0x11;
    private static final int DEF_CFA_SF = 0x12;
    private static final int DEF_CFA_OFFSET_SF = 0x13;

    /** A step through the code whose operand is left to the linker. */
    record Step(int operand, int size, long from, long to) {}

    final CodeBuffer bytes = new CodeBuffer();
    final List<Step> open = new ArrayList<>();
    final Layout.Piece start;
    Layout.Piece end;

    /** The symbols of the personality routine, with DWARF's encoding of its address, and of the table that this reads. */
    @Nullable
    String personality;

    int personalityEncoding;

    @Nullable
    String table;

    /** Whether it is the frame of a signal, and whether it starts with no rules at all. */
    boolean signal;

    boolean simple;
    int returnColumn;

    /** The offset in the rule for the frame's address. */
    long cfaOffset;

    private final Deque<Long> remembered = new ArrayDeque<>(0);

    /** The address from which the last rule holds, and the places before it where the linker may delete bytes. */
    private long address = -1;

    private int markersBefore;

    Frame(Layout.Piece start, Encoder.Format format) {
        this.start = start;
        this.end = start;
        this.returnColumn = format.returnAddressColumn();
        this.cfaOffset = format.returnAddressBytes();
    }

    /** Moves on to the place in the code from which the next rules hold. */
    void advance(Layout.Piece place) {
        long from = address < 0 ? start.address : address;
        long step = place.address - from;
        boolean rigid = place.markersBefore == (address < 0 ? start.markersBefore : markersBefore);
        if (step > 0 && step < ADVANCE_LOC && rigid) {
            bytes.put(ADVANCE_LOC | (int) step);
        } else if (step > 0) {
            int scale = step < 1 << 8 ? 0 : step < 1 << 16 ? 1 : 2;
            bytes.put(ADVANCE_LOC1 + scale);
            if (!rigid) {
                open.add(new Step(bytes.size(), 1 << scale, from, place.address));
            }
            bytes.put(rigid ? step : 0, 1 << scale);
        }
        address = place.address;
        markersBefore = place.markersBefore;
    }

    void defineCfa(int register, long offset) {
        onRegister(offset < 0 ? DEF_CFA_SF : DEF_CFA, register);
        putCfaOffset(offset);
    }

    void defineCfaOffset(long offset) {
        bytes.put(offset < 0 ? DEF_CFA_OFFSET_SF : DEF_CFA_OFFSET);
        putCfaOffset(offset);
    }

    private void putCfaOffset(long offset) {
        cfaOffset = offset;
        if (offset < 0) {
            bytes.putSigned(-offset);
        } else {
            bytes.putUnsigned(offset);
        }
    }

    /** Says that a register is saved at an offset from the frame's address. */
    void saved(int register, long offset) {
        if (offset > 0) {
            onRegister(OFFSET_EXTENDED_SF, register);
            bytes.putSigned(-offset);
        } else {
            onRegister(OFFSET, OFFSET_EXTENDED, register);
            bytes.putUnsigned(-offset);
        }
    }

    void restored(int register) {
        onRegister(RESTORE, RESTORE_EXTENDED, register);
    }

    void rememberState() {
        remembered.push(cfaOffset);
        bytes.put(REMEMBER_STATE);
    }

    void restoreState() {
        if (remembered.isEmpty()) {
            throw new InputError("no state of the frame is remembered");
        }
        cfaOffset = remembered.pop();
        bytes.put(RESTORE_STATE);
    }

    void onRegister(int instruction, int register) {
        bytes.put(instruction);
        bytes.putUnsigned(register);
    }

    private void onRegister(int compact, int extended, int register) {
        if (register < 64) {
            bytes.put(compact | register);
        } else {
            onRegister(extended, register);
        }
    }
}
