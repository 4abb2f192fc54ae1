package dev.jisel.codegen.internal;

import dev.jisel.codegen.spi.Frame;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.InputError;
import dev.jisel.mir.CallEffects;
import dev.jisel.mir.ClobberSet;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.FrameInfo.Flag;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterSet;
import dev.jisel.mir.StackObject;
import dev.jisel.regalloc.internal.AllocationTarget;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Finds what a function's frame has to hold, and gives each local object its offset. */
final class FrameContents {
    /** Offsets into the frame and the arguments, with what an address adds to them, fit 32 signed bits. */
    private static final long LARGEST_FRAME = (1L << 31) - (1L << 26);

    private final MachineFunction function;
    private final TargetMachine machine;
    private final FrameRegisters registers;
    private final ClobberSet plainCall;

    /** By register file, the units that the function or its callees overwrite. */
    private final long[] written;

    /** The registers that carry results, which are not put back whatever the convention preserves. */
    private final List<PhysReg> results = new ArrayList<>(2);

    /** By stack object, how many operands name it. */
    private final int[] uses;

    private long outgoing;
    private boolean hasObjects;
    private boolean calls;
    private boolean guarded;

    FrameContents(MachineFunction function, TargetMachine machine, FrameRegisters registers, AllocationTarget target) {
        this.function = function;
        this.machine = machine;
        this.registers = registers;
        this.plainCall = target.plainCall();
        this.written = new long[target.files()];
        this.uses = new int[function.frame().objects().size()];
    }

    boolean hasPlace(StackObject object) {
        return uses[object.id()] > 0 || object.kind() == StackObject.Kind.INCOMING;
    }

    /** A debugger expects unoptimized code to keep even the variables that it never uses. */
    Frame measure(boolean keepsUnused) {
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                survey(instr);
            }
        }
        FrameInfo info = function.frame();
        List<StackObject> locals = new ArrayList<>();
        long fixed = outgoing;
        long below = 0;
        for (StackObject object : info.objects()) {
            if (keepsUnused && object.kind() == StackObject.Kind.LOCAL) {
                uses[object.id()]++;
                hasObjects = true;
            }
            if (uses[object.id()] > 0
                    && object.kind() != StackObject.Kind.INCOMING
                    && object.kind() != StackObject.Kind.OUTGOING) {
                locals.add(object);
                guarded |= object.kind() == StackObject.Kind.GUARD;
            } else if (uses[object.id()] > 0) {
                fixed = Math.max(fixed, object.offset() + object.size());
                below = Math.max(below, -object.offset());
            }
        }
        long size = place(locals, info.has(Flag.DYNAMIC) ? 0 : outgoing);
        if (size > LARGEST_FRAME || fixed > LARGEST_FRAME - size) {
            throw new InputError("a stack frame of more than " + LARGEST_FRAME + " bytes is not supported");
        }
        return new Frame(
                saved(),
                size,
                below,
                hasObjects,
                registers.alignment,
                registers.framePointer,
                info.has(Flag.DYNAMIC),
                calls,
                !info.has(Flag.NO_RED_ZONE));
    }

    private void survey(MachineInstr instr) {
        outgoing = Math.max(outgoing, instr.opcode() == Opcode.ADJCALLSTACKDOWN ? instr.imm(0) : 0);
        calls |= FrameRegisters.mayCall(instr);
        for (int file = 0; file < written.length; file++) {
            written[file] |= instr.clobberedUnits(file, plainCall);
        }
        if (instr.is(Trait.SITE) && instr.opcode() != Opcode.STACKMAP) {
            write(machine.instrInfo().patchScratch());
        }
        boolean namesRegisters =
                instr.desc().clobbers() != RegisterSet.NONE || instr.desc().hasFixedOperands();
        for (int i = 0; namesRegisters && i < registers.pointers.size(); i++) {
            PhysReg pointer = registers.pointers.get(i);
            if (instr.desc().clobbers().overlaps(pointer)
                    || (instr.desc().hasFixedOperands() && needs(instr, pointer))) {
                throw new InputError(
                        instr.position(),
                        instr.desc() + " needs " + pointer.name() + ", and so does this function's frame");
            }
        }
        CallEffects effects = instr.callEffects();

        ClobberSet callee = effects == null ? null : effects.clobbers();
        if (callee != null && instr.is(Trait.CALL)) {
            requirePreserved(callee, registers.pointers, instr.position());
        }
        if (callee != null
                && instr.is(Trait.RETURN)
                && instr.useCount() > 0
                && instr.use(0) instanceof PhysReg address
                && instr.info(instr.defCount()).fixed() == address
                && callee.preserved().contains(address)) {
            throw new InputError(
                    instr.position(),
                    "an indirect tail call is not supported in the calling convention '" + callee + "'");
        }
        for (int i = 0; i < instr.operandCount(); i++) {
            MachineOperand operand = instr.operand(i);
            if (operand instanceof PhysReg register) {
                if (i < instr.defCount()) {
                    write(register);
                } else if (callee == null && instr.is(Trait.RETURN)) {
                    results.add(register);
                }
            } else if (operand instanceof StackObject object) {
                uses[object.id()]++;
                hasObjects = true;
            }
        }
    }

    private static boolean needs(MachineInstr instr, PhysReg register) {
        for (int i = 0; i < instr.operandCount(); i++) {
            if (instr.info(i).fixed() == register) {
                return true;
            }
        }
        return false;
    }

    private void write(PhysReg register) {
        written[register.file()] |= register.units();
    }

    private static void requirePreserved(ClobberSet convention, List<PhysReg> pointers, int position) {
        for (PhysReg pointer : pointers) {
            if (convention.clobbered().overlaps(pointer)) {
                throw new InputError(
                        position,
                        "the calling convention '" + convention + "' does not preserve " + pointer.name()
                                + ", which this function's frame needs");
            }
        }
    }

    /** Returns the end of the last object. */
    private long place(List<StackObject> locals, long start) {
        locals.sort(this::compare);
        long size = start;

        for (StackObject object : locals) {
            object.setOffset(DataLayout.alignTo(size, object.alignment()));
            size = object.offset() + object.size();
            if (size > LARGEST_FRAME) {
                break;
            }
        }
        return size;
    }

    /** Small objects first: they are the most used, and short offsets reach them. */
    private int compare(StackObject one, StackObject other) {
        if (guarded && danger(one) != danger(other)) {
            return danger(one) - danger(other);
        }
        return one.size() != other.size() ? Long.compare(one.size(), other.size()) : uses[other.id()] - uses[one.id()];
    }

    /** An overflow runs upwards, and should meet the guard before it meets anything that is safer than its source. */
    private static int danger(StackObject object) {
        return switch (object.kind()) {
            case GUARD -> 3;
            case LOCAL -> object.isBuffer() ? 2 : 1;
            default -> 0;
        };
    }

    private List<PhysReg> saved() {
        ClobberSet own = Objects.requireNonNullElse(function.convention(), plainCall);
        if (registers.framePointer) {
            requirePreserved(own, List.of(machine.registers().framePointer()), InputError.NO_POSITION);
        }
        if (registers.hasBasePointer()) {
            write(registers.basePointer);
        }
        for (PhysReg register : machine.frameLowering().scratchRegisters()) {
            write(register);
        }
        for (PhysReg register : function.frame().reserved()) {
            write(register);
        }
        List<PhysReg> saved = new ArrayList<>();
        for (PhysReg register : own.preserved()) {
            if ((register.units() & written[register.file()]) != 0 && !register.overlapsAny(results)) {
                saved.add(register);
            }
        }
        return saved;
    }
}
