package dev.jisel.mir;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A virtual register: an SSA value with one definition. It gains a bank in RegBankSelect and a class in
 * InstructionSelect.
 *
 * <p>There are no use lists. Instructions keep the definition and the number of uses current as they enter and leave
 * blocks, and {@link #replaceWith} leaves a forwarding pointer that operands follow when they are next read.
 */
public final class VReg extends Register {
    private final int id;
    private final LLT type;
    private @Nullable RegisterBank bank;
    private @Nullable RegisterClass registerClass;

    @Nullable
    Operation definition;

    @Nullable
    VReg replacement;

    int useCount;

    VReg(int id, LLT type) {
        this.id = id;
        this.type = type;
    }

    /** A dense number below {@link MachineFunction#vregCount()}. */
    public int id() {
        return id;
    }

    public LLT type() {
        return type;
    }

    public @Nullable RegisterBank bank() {
        return bank;
    }

    public void setBank(RegisterBank bank) {
        this.bank = bank;
    }

    public boolean hasRegisterClass() {
        return registerClass != null;
    }

    public RegisterClass registerClass() {
        return Objects.requireNonNull(registerClass, "not selected yet");
    }

    public void setRegisterClass(RegisterClass registerClass) {
        this.registerClass = registerClass;
    }

    /** The operation that defines this register, or null while it has none. */
    public @Nullable Operation definition() {
        return definition != null && definition.claimed ? definition : null;
    }

    /** The definition, even if it has been removed since. Debug info finds there what became of a value. */
    public @Nullable Operation lastDefinition() {
        return definition;
    }

    /** The definition, for passes that work on MIR alone. */
    public @Nullable MachineInstr definingInstr() {
        return (MachineInstr) definition();
    }

    /** The defining instruction if it has this opcode, else null. */
    public @Nullable Operation definedBy(Opcode opcode) {
        return definition != null && definition.opcode() == opcode && definition.claimed ? definition : null;
    }

    public int useCount() {
        return useCount;
    }

    /** Makes every use of this register a use of another, in constant time. The definition is left as it is. */
    public void replaceWith(VReg other) {
        VReg target = other.resolve();
        if (target != this) {
            target.useCount += useCount;
            useCount = 0;
            replacement = target;
        }
    }

    /** The register that stands for this one now. */
    public VReg resolve() {
        VReg last = this;
        while (last.replacement != null) {
            last = last.replacement;
        }
        for (VReg link = this; link.replacement != null && link.replacement != last; ) {
            VReg next = link.replacement;
            link.replacement = last;
            link = next;
        }
        return last;
    }

    @Override
    public String toString() {
        return "%" + id;
    }
}
