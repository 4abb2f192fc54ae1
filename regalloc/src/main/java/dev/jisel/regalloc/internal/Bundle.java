package dev.jisel.regalloc.internal;

import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.VReg;
import org.jspecify.annotations.Nullable;

/** Values that are never live at once and so share a register or a home. Bundles merge as a union-find forest. */
final class Bundle {
    final RegisterClass registerClass;
    /** All positions and uses of the bundle. */
    final Piece whole = new Piece(this);

    int bits;
    /** The constant that this bundle is, if its instruction can be repeated wherever it is needed. */
    @Nullable
    VReg constant;

    @Nullable
    MachineInstr recipe;
    /** A register that would save a move. */
    @Nullable
    PhysReg hint;
    /** A bundle that could not be merged with this one, but whose register would save a move. */
    @Nullable
    Bundle partner;

    @Nullable
    PhysReg latestRegister;

    @Nullable
    StackObject slot;
    /** The positions at which the bundle is in a register, and its slot may hold an older value. */
    @Nullable
    Piece stale;

    /** The block in which a phi last defined this bundle while the edges were resolved. */
    @Nullable
    MachineBasicBlock phiBlock;

    private @Nullable Bundle mergedInto;

    Bundle(VReg value) {
        registerClass = value.registerClass();
        bits = value.type().bits();
        MachineInstr definition = value.definingInstr();
        if (definition != null && definition.is(InstrDesc.Trait.REMATERIALIZABLE)) {
            constant = value;
            recipe = new MachineInstr(definition.desc(), 1, definition.operands());
        }
    }

    Bundle root() {
        Bundle root = this;
        while (root.mergedInto != null) {
            root = root.mergedInto;
        }
        if (root != this) {
            mergedInto = root;
        }
        return root;
    }

    /** Keeps even a constant in a register or a slot. */
    void needPlace() {
        constant = null;
        recipe = null;
    }

    boolean isStaleAt(int position) {
        return stale != null && stale.covers(position);
    }

    boolean isSplit() {
        return whole.register == null;
    }

    /** Merges two roots unless they interfere. */
    static boolean merge(Bundle one, Bundle other) {
        Bundle larger = one.whole.bounds.size + one.whole.uses.size >= other.whole.bounds.size + other.whole.uses.size
                ? one
                : other;
        Bundle smaller = larger == one ? other : one;
        if (one.registerClass != other.registerClass || larger.whole.overlaps(smaller.whole)) {
            return false;
        }
        larger.whole.absorb(smaller.whole);
        larger.bits = Math.max(one.bits, other.bits);
        larger.hint = larger.hint != null ? larger.hint : smaller.hint;
        larger.partner = larger.partner != null ? larger.partner : smaller.partner;
        larger.needPlace();
        smaller.mergedInto = larger;
        return true;
    }
}
