package dev.jisel.ir.internal;

import dev.jisel.ir.Constant;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.StructType;
import dev.jisel.ir.Type;

/** Follows the indices of a {@code getelementptr} through its type, one after the other. */
public final class ElementWalk {
    private final Instruction address;
    private final DataLayout layout;
    private Type walked;
    private long memberOffset;

    public ElementWalk(Instruction address, DataLayout layout) {
        this.address = address;
        this.layout = layout;
        this.walked = address.detail(Instruction.Indexing.class).sourceType();
    }

    /** Steps over an operand, and returns the bytes by which it is scaled: 0 if it picks the member of a struct. */
    public long stride(int operand) {
        if (operand > 1 && walked instanceof StructType struct) {
            int member = (int) ((Constant.Int) address.operand(operand)).value();
            memberOffset += layout.layout(struct).offset(member);
            walked = struct.members().get(member);
            return 0;
        }
        walked = operand > 1 ? TypeRules.member(walked, 0) : walked;
        return layout.allocSize(walked);
    }

    /** The sum of the offsets of the members picked so far. */
    public long memberOffset() {
        return memberOffset;
    }
}
