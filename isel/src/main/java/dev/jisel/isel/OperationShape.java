package dev.jisel.isel;

import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Operation;
import dev.jisel.mir.RegisterBank;
import dev.jisel.mir.VReg;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** An operation with shapes for its leading uses: the root of a pattern, or something that is folded into it. */
public final class OperationShape implements Shape {
    private static final RegisterBank[] AT_HOME = {};

    private final InstrDesc desc;
    private final @Nullable LLT type;
    private final int accessBytes;
    private final Shape[] uses;
    private final RegisterBank[] banks;
    private final boolean commutative;

    OperationShape(InstrDesc desc, @Nullable LLT type, int accessBytes, Shape... uses) {
        this(desc, type, accessBytes, uses, AT_HOME);
    }

    private OperationShape(InstrDesc desc, @Nullable LLT type, int accessBytes, Shape[] uses, RegisterBank[] banks) {
        this.desc = desc;
        this.banks = banks;
        this.type = type;
        this.accessBytes = accessBytes;
        this.uses = uses;
        this.commutative = desc.is(InstrDesc.Trait.COMMUTATIVE);
    }

    /**
     * The same operation with the values of its first type indices in these banks. Without this, each value must be in the bank of
     * its type. For a {@code COPY}, the banks are the result's and the source's, and a source may otherwise be in any.
     */
    public OperationShape on(RegisterBank... banks) {
        return new OperationShape(desc, type, accessBytes, uses, banks.clone());
    }

    List<RegisterBank> banks() {
        return List.of(banks);
    }

    InstrDesc desc() {
        return desc;
    }

    @Nullable
    LLT type() {
        return type;
    }

    int accessBytes() {
        return accessBytes;
    }

    List<Shape> uses() {
        return List.of(uses);
    }

    @Override
    public boolean matches(MachineOperand operand, Selection selection) {
        Operation definition = operand instanceof VReg register ? selection.definition(register) : null;
        if (definition == null || definition.desc() != desc) {
            return selection.decline(operand, "is not defined by", desc);
        }
        if (type != null && ((VReg) operand).type() != type) {
            return selection.decline(operand, "is not of type", type);
        }
        if (!selection.canFold(definition)) {
            return selection.decline(operand, "has other uses, or cannot be moved here:", desc);
        }
        return matchesUses(definition, selection);
    }

    boolean matchesUses(Operation operation, Selection selection) {
        if (accessBytes != 0 && operation.access().bytes() != accessBytes) {
            return selection.decline(desc, "accesses another number of bytes than in", this);
        }
        if (!selection.isOn(operation, banks)) {
            return false;
        }
        if (matchesUses(operation, 0, selection)) {
            return true;
        }
        if (!commutative) {
            return false;
        }
        // If both orders fail, the reason from the order as written is the telling one.
        boolean wasQuiet = selection.quiet;
        selection.quiet = true;
        boolean matches = matchesUses(operation, 1, selection);
        selection.quiet = wasQuiet;
        return matches;
    }

    private boolean matchesUses(Operation operation, int exchange, Selection selection) {
        for (int i = 0; i < uses.length; i++) {
            if (!uses[i].matches(operation.use(i ^ exchange), selection)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(
                ", ",
                desc + (type == null ? "" : ":" + type) + (accessBytes == 0 ? "" : "[" + accessBytes + "]") + "(",
                ")");
        for (Shape use : uses) {
            text.add(use.toString());
        }
        return text + (banks.length == 0 ? "" : " on " + Arrays.toString(banks));
    }
}
