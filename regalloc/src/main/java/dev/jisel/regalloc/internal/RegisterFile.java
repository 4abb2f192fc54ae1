package dev.jisel.regalloc.internal;

import dev.jisel.codegen.spi.InstrInfo;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.VReg;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Which value is in which register as the {@link QuickAllocator} goes, with the spills and reloads that this takes. */
final class RegisterFile {
    private final MachineIRBuilder builder;
    private final InstrInfo target;
    private final AllocationChecker checker;
    private final long reserved;
    private final @Nullable VReg[] tenants = new VReg[Long.SIZE];
    /** By value: its register while it is the tenant there, and otherwise the one that it would like. */
    private final @Nullable PhysReg[] registers;

    private final @Nullable StackObject[] slots;
    private long occupied;
    /** The units whose tenants are in no slot yet. */
    private long unsaved;

    RegisterFile(MachineIRBuilder builder, InstrInfo target, AllocationChecker checker, long reserved) {
        this.builder = builder;
        this.target = target;
        this.checker = checker;
        this.reserved = reserved;
        this.registers = new PhysReg[builder.function().vregCount()];
        this.slots = new StackObject[registers.length];
    }

    /** Asks for a register for a value that is in none. */
    void prefer(VReg value, PhysReg register) {
        registers[value.id()] = register;
    }

    private @Nullable PhysReg registerOf(VReg value) {
        PhysReg register = registers[value.id()];
        return register != null
                        && (register.units() & occupied) != 0
                        && tenants[Long.numberOfTrailingZeros(register.units())] == value
                ? register
                : null;
    }

    /** The register of a value, which is loaded outside the units to avoid if it is in none. */
    PhysReg fetch(VReg value, long avoid) {
        PhysReg register = registerOf(value);
        if (register == null) {
            register = take(value, null, avoid);
            load(register, slot(value), value);
        }
        return register;
    }

    /** A register for a value that is about to be written. */
    PhysReg define(VReg value, @Nullable PhysReg wanted, long avoid) {
        PhysReg register = take(value, wanted, avoid);
        unsaved |= register.units();
        return register;
    }

    /** Defines a value as what is in a slot. */
    void receive(VReg value, StackObject slot, long avoid) {
        load(define(value, null, avoid), slot, value);
    }

    /** A value that has a slot before it is written is used by a block that comes earlier, and so is not dead. */
    void releaseIfDead(VReg value) {
        PhysReg register = value.useCount() == 0 ? registerOf(value) : null;
        if (register != null && (slots[value.id()] == null || (unsaved & register.units()) == 0)) {
            occupied &= ~register.units();
            unsaved &= ~register.units();
        }
    }

    /** Sends the tenants of these units to their slots. */
    void vacate(long units) {
        for (long rest = units & unsaved; rest != 0; rest &= rest - 1) {
            VReg value = Objects.requireNonNull(tenants[Long.numberOfTrailingZeros(rest)]);
            store(slot(value), Objects.requireNonNull(registers[value.id()]), value);
        }
        occupied &= ~units;
        unsaved &= ~units;
    }

    private PhysReg take(VReg value, @Nullable PhysReg wanted, long avoid) {
        RegisterClass registerClass = value.registerClass();
        long allowed = registerClass.units() & ~reserved & ~avoid;
        long best = (allowed & ~occupied) != 0 ? allowed & ~occupied : allowed;
        PhysReg register = wanted != null && (wanted.units() & best) != 0 ? wanted : registers[value.id()];
        if (register == null || (register.units() & best) == 0) {
            register = registerClass.firstIn(best);
        }
        if (register == null) {
            throw Assignment.tooFew(registerClass);
        }
        vacate(register.units());
        occupied |= register.units();
        tenants[Long.numberOfTrailingZeros(register.units())] = value;
        registers[value.id()] = register;
        return register;
    }

    private StackObject slot(VReg value) {
        StackObject slot = slots[value.id()];
        if (slot == null) {
            slot = newSlot(value);
            slots[value.id()] = slot;
        }
        return slot;
    }

    StackObject newSlot(VReg value) {
        int bytes = value.registerClass().spillBytes();
        return builder.function().frame().addSpill(bytes);
    }

    void move(PhysReg to, PhysReg from, VReg value) {
        if (to != from) {
            checker.move(to, from);
            builder.insert(
                    target.move(value.registerClass(), to, from, value.type().bits()));
        }
    }

    void store(StackObject to, PhysReg from, VReg value) {
        checker.move(to, from);
        builder.insert(target.spill(value.registerClass(), to, from));
    }

    private void load(PhysReg to, StackObject from, VReg value) {
        checker.move(to, from);
        builder.insert(target.reload(value.registerClass(), to, from));
    }
}
