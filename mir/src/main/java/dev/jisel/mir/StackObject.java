package dev.jisel.mir;

/** A piece of the stack frame. As an operand it stands for its address. */
public final class StackObject implements MachineOperand {
    /** Where an object lies. */
    public enum Kind {
        /** A variable or a temporary; the frame layout gives it an offset. */
        LOCAL,
        /** The value of a stack protector; the frame layout puts it above all variables. */
        GUARD,
        /** A slot of the register allocator; the frame layout gives it an offset. */
        SPILL,
        /** At a fixed offset from the stack pointer of the caller at the call. */
        INCOMING,
        /** At a fixed offset from the stack pointer inside a call sequence. */
        OUTGOING
    }

    private final int id;
    private final Kind kind;
    private final long size;
    private final int alignment;
    private long offset;
    private boolean buffer;

    StackObject(int id, Kind kind, long size, int alignment, long offset) {
        this.id = id;
        this.kind = kind;
        this.size = size;
        this.alignment = alignment;
        this.offset = offset;
    }

    /** The place in {@link FrameInfo#objects()}. */
    public int id() {
        return id;
    }

    public Kind kind() {
        return kind;
    }

    public long size() {
        return size;
    }

    public int alignment() {
        return alignment;
    }

    public long offset() {
        return offset;
    }

    public void setOffset(long offset) {
        this.offset = offset;
    }

    /** Whether it holds an array, which a protected frame keeps next to its guard. */
    public boolean isBuffer() {
        return buffer;
    }

    public void setBuffer(boolean buffer) {
        this.buffer = buffer;
    }

    @Override
    public String toString() {
        return "%stack." + id;
    }
}
