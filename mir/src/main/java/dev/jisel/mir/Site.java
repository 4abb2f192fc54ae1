package dev.jisel.mir;

import java.math.BigInteger;
import java.util.Collections;
import java.util.List;

/**
 * The operands of a stack map or a patch point. Five uses come first: the id, the bytes of the shadow, the target of
 * the call, the frame's size and the units that are live afterwards; the last two are filled in with the frame. Then
 * each <em>entry</em> takes four: its kind, its size in bytes, its place, and an offset or a constant.
 *
 * <p>A statepoint is a call, and after it a stack map whose target is 1 and whose entries name no register.
 */
public record Site(Operation instr) {
    public static final int ID = 0;
    public static final int BYTES = 1;
    public static final int TARGET = 2;
    public static final int FRAME_SIZE = 3;
    public static final int LIVE_OUT = 4;

    static final int ENTRY = 4;
    private static final int HEADER = 5;
    private static final Kind[] KINDS = Kind.values();

    /** What an entry says of its place. From {@code REGISTER} to {@code CONSTANT}, these are the section's numbers. */
    public enum Kind {
        /** A register that the call reads. It is not recorded. */
        ARGUMENT,
        /** The value is in the register, or in the slot that the allocator puts there instead. */
        REGISTER,
        /** The value is the address. */
        DIRECT,
        /** The value lies at the address. */
        INDIRECT,
        CONSTANT,
        /** An argument of {@code anyregcc}, which must be in a register. */
        ANY_REGISTER
    }

    /** Appends an entry to a list of operands. */
    public static void addEntry(
            List<MachineOperand> operands, Kind kind, long size, MachineOperand place, long offset) {
        Collections.addAll(
                operands,
                MachineOperand.Imm.of(kind.ordinal()),
                MachineOperand.Imm.of(size),
                place,
                MachineOperand.Imm.of(offset));
    }

    public long header(int field) {
        return instr.imm(instr.defCount() + field);
    }

    /** Whether this is a stack map for the place that the call before it returns to. */
    public boolean isStatepoint() {
        return (instr.opcode() == Opcode.STACKMAP || instr.opcode() == Opcode.G_STACKMAP)
                && instr.operand(TARGET) instanceof MachineOperand.Imm mark
                && mark.value() == 1;
    }

    public void setHeader(int field, long value) {
        instr.setOperand(instr.defCount() + field, MachineOperand.Imm.of(value));
    }

    /** Records the units that are live afterwards, given a mask for each register file. */
    public void setLiveOut(long[] masks) {
        BigInteger units = BigInteger.valueOf(masks[masks.length - 1]);
        for (int file = masks.length - 2; file >= 0; file--) {
            units = units.shiftLeft(Long.SIZE).or(new BigInteger(Long.toUnsignedString(masks[file])));
        }
        instr.setOperand(
                instr.defCount() + LIVE_OUT,
                units.bitLength() < Long.SIZE
                        ? MachineOperand.Imm.of(units.longValue())
                        : new MachineOperand.WideImm(units));
    }

    public boolean isLiveOut(PhysReg register) {
        return liveOutUnits(register) != 0;
    }

    /** Those of a register's units that are live afterwards. */
    public long liveOutUnits(PhysReg register) {
        return instr.wideImm(instr.defCount() + LIVE_OUT)
                        .shiftRight(Long.SIZE * register.file())
                        .longValue()
                & register.units();
    }

    public int entryCount() {
        return (instr.useCount() - HEADER) / ENTRY;
    }

    private int start(int entry) {
        return instr.defCount() + HEADER + ENTRY * entry;
    }

    /** The entry that an operand belongs to. */
    public int entryOf(int operand) {
        return (operand - start(0)) / ENTRY;
    }

    public Kind kind(int entry) {
        return KINDS[(int) instr.imm(start(entry))];
    }

    public long size(int entry) {
        return instr.imm(start(entry) + 1);
    }

    public MachineOperand place(int entry) {
        return instr.operand(start(entry) + 2);
    }

    public long offset(int entry) {
        return instr.imm(start(entry) + 3);
    }

    public void set(int entry, Kind kind, MachineOperand place, long offset) {
        instr.setOperand(start(entry), MachineOperand.Imm.of(kind.ordinal()));
        instr.setOperand(start(entry) + 2, place);
        instr.setOperand(start(entry) + 3, MachineOperand.Imm.of(offset));
    }
}
