package dev.jisel.mir;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The stack objects of a function, and the facts that decide the shape of its frame. */
public final class FrameInfo {
    /** A fact about a frame. */
    public enum Flag {
        /** The stack pointer moves by amounts that are known only at run time. */
        DYNAMIC,
        /** The function must keep a frame pointer. */
        FRAME_POINTER,
        /** The function must keep a frame pointer if it makes calls. */
        FRAME_POINTER_IF_CALLS,
        /** Nothing may be kept below the stack pointer. */
        NO_RED_ZONE,
        /** A callee such as {@code setjmp} may return again, so no slot may serve two values. */
        RETURNS_TWICE,
        /** The function has stack maps or patch points, each of which may be patched into a call. */
        SITES,
        /** Some calls unwind to blocks of the function. */
        LANDING_PADS,
        /** Each new page of the stack is touched before any below it. */
        PROBED,

        /** Some calls must keep places of their own, even where the code around them is the same. */
        DISTINCT_CALLS,
        /** The function gets neither prologue nor epilogue, and so can keep nothing on the stack. */
        NAKED
    }

    /** The size of the smallest guard page. */
    public static final int PAGE = 4096;

    private final List<StackObject> objects = new ArrayList<>();
    private final Set<Flag> flags = EnumSet.noneOf(Flag.class);
    private final List<PhysReg> reserved = new ArrayList<>(0);
    private int callAlignment = 1;
    private long size;

    /** How far the prologue lowers the stack pointer, once the frame is laid out. */
    public long size() {
        return size;
    }

    public void setSize(long size) {
        this.size = size;
    }

    public List<StackObject> objects() {
        return objects;
    }

    public StackObject add(StackObject.Kind kind, long size, int alignment, long offset) {
        StackObject object = new StackObject(objects.size(), kind, size, alignment, offset);
        objects.add(object);
        return object;
    }

    public StackObject addLocal(long size, int alignment) {
        return add(StackObject.Kind.LOCAL, size, alignment, 0);
    }

    public boolean has(Flag flag) {
        return flags.contains(flag);
    }

    public void set(Flag flag) {
        flags.add(flag);
    }

    /** The registers that the target's frame code needs in this function, which are not allocated. */
    public List<PhysReg> reserved() {
        return reserved;
    }

    public void reserve(PhysReg register) {
        if (!reserved.contains(register)) {
            reserved.add(register);
        }
    }

    /** The alignment that calls need of the stack pointer. A dynamic allocation must keep it. */
    public int callAlignment() {
        return callAlignment;
    }

    public void requireCallAlignment(int alignment) {
        callAlignment = Math.max(callAlignment, alignment);
    }

    /** A slot for the allocator. It comes too late to make the frame realign the stack, so the widest registers get no more than the usual alignment. */
    public StackObject addSpill(int bytes) {
        return add(StackObject.Kind.SPILL, bytes, Math.min(bytes, 16), 0);
    }
}
