package dev.jisel.ir;

import java.util.ArrayList;
import java.util.List;

/** Phis, then other instructions, then one terminator. */
public final class BasicBlock implements Value {
    private final String name;
    private final List<Instruction> instructions = new ArrayList<>();
    private int index = -1;

    public BasicBlock(String name) {
        this.name = name;
    }

    /** The label without its {@code %}; the number of an unnamed block. */
    public String name() {
        return name;
    }

    /** The place in {@link FunctionBody#blocks()}. */
    public int index() {
        return index;
    }

    public void setIndex(int index) {
        this.index = index;
    }

    public List<Instruction> instructions() {
        return instructions;
    }

    public Instruction terminator() {
        return instructions.get(instructions.size() - 1);
    }

    @Override
    public Type type() {
        return SpecialType.LABEL;
    }
}
