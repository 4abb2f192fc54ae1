package dev.jisel.regalloc.internal;

import dev.jisel.mir.ClobberSet;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The allocator of {@code -O0}: one walk over each block, with no live ranges. A value stays in its register until its
 * count of uses runs out, and passes from block to block in a slot of its own.
 */
final class QuickAllocator {
    /** With this many to choose from, taking registers in the order of the operands never leaves one without. */
    private static final int FEWEST_REGISTERS = 12;

    /** The operand of a phi that names an input. */
    private record PhiInput(MachineInstr phi, int operand) {}

    private final MachineFunction function;
    private final AllocationChecker checker;
    private final ValueNotes notes;
    private final MachineIRBuilder builder;
    private final RegisterFile file;
    private final ClobberSet plainCall;

    /** The number of the one register file that the values live in. */
    private final int number;

    private final Map<MachineBasicBlock, List<PhiInput>> phiInputs = new HashMap<>();
    /** The slot into which the predecessors put the input of a phi, by its result. */
    private final Map<VReg, StackObject> phiSlots = new HashMap<>();
    /**
     * The units that the code names itself and that are live, behind the last instruction of a block and on upwards.
     */
    private long[] fixed = new long[32];

    QuickAllocator(
            MachineFunction function,
            AllocationTarget machine,
            AllocationChecker checker,
            ValueNotes notes,
            int number,
            long reserved) {
        this.function = function;
        this.checker = checker;
        this.notes = notes;
        this.builder = new MachineIRBuilder(function);
        this.file = new RegisterFile(builder, machine.instructions(), checker, reserved);
        this.plainCall = machine.plainCall();
        this.number = number;
    }

    /** The register file of all values; or -1 unless there is one, control stays on the branches, no value is recorded where
     * it lies, and registers are plenty and single.
     */
    static int fileFor(MachineFunction function) {
        FrameInfo frame = function.frame();
        RegisterClass checked = null;
        for (int id = 0; id < function.vregCount(); id++) {
            VReg value = function.vreg(id);
            if (value.hasRegisterClass() && value.registerClass() != checked) {
                boolean sameFile = checked == null
                        || checked.file() == value.registerClass().file();
                checked = value.registerClass();
                int count = checked.registers().size();
                if (!sameFile || count < FEWEST_REGISTERS || count != Long.bitCount(checked.units())) {
                    return -1;
                }
            }
        }
        return frame.has(FrameInfo.Flag.LANDING_PADS)
                        || frame.has(FrameInfo.Flag.RETURNS_TWICE)
                        || frame.has(FrameInfo.Flag.SITES)
                ? -1
                : checked == null ? 0 : checked.file();
    }

    void run() {
        List<MachineInstr> phis = new ArrayList<>();
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr phi = block.first(); phi != null && phi.isPhi(); phi = phi.next()) {
                phis.add(phi);
                phiSlots.put(phi.reg(0), file.newSlot(phi.reg(0)));
                for (int i = 1; i < phi.operandCount(); i += 2) {
                    phiInputs
                            .computeIfAbsent(phi.block(i + 1), key -> new ArrayList<>())
                            .add(new PhiInput(phi, i));
                }
            }
        }
        for (MachineBasicBlock block : function.blocks()) {
            allocate(block);
        }
        phis.forEach(MachineInstr::erase);
    }

    private void allocate(MachineBasicBlock block) {
        checker.enterBlock(block);
        int below = lookAhead(block);
        MachineInstr body = block.firstNonPhi();
        MachineInstr terminator = block.firstTerminator();
        builder.at(block, body);
        for (MachineInstr phi = block.first(); phi != null && phi.isPhi(); phi = phi.next()) {
            StackObject slot = Objects.requireNonNull(phiSlots.get(phi.reg(0)));
            builder.setPosition(phi.position());
            notes.appears(phi.reg(0), slot, block, body);
            file.receive(phi.reg(0), slot, fixed[below]);
        }
        MachineInstr instr = body;
        for (; instr != null && instr != terminator; below--) {
            MachineInstr next = instr.next();
            builder.before(instr);
            allocate(instr, fixed[below], fixed[below - 1]);
            instr = next;
        }
        builder.at(block, terminator).setPosition(terminator == null ? builder.position() : terminator.position());
        for (PhiInput input : phiInputs.getOrDefault(block, List.of())) {
            pass(input.phi, input.operand, fixed[below]);
        }
        // Nothing can go between terminators, so each keeps the registers that it reads.
        for (long read = 0; instr != null; instr = instr.next(), below--) {
            read |= allocate(instr, fixed[below] | read, fixed[below - 1]);
        }
        file.vacate(-1);
    }

    /** Fills {@link #fixed}, notes where copies will want their values, and returns the number of instructions. */
    private int lookAhead(MachineBasicBlock block) {
        int count = 0;
        long live = 0;
        for (MachineInstr instr = block.last(); instr != null && !instr.isPhi(); instr = instr.previous()) {
            live &= ~instr.desc().clobbers().units(number);
            for (int i = 0; i < instr.operandCount(); i++) {
                if (instr.operand(i) instanceof PhysReg register) {
                    live = i < instr.defCount() ? live & ~register.unitsIn(number) : live | register.unitsIn(number);
                    if (i == 0 && instr.opcode() == Opcode.COPY && instr.operand(1) instanceof VReg value) {
                        file.prefer(value, register);
                    }
                }
            }
            if (++count == fixed.length) {
                fixed = Arrays.copyOf(fixed, 2 * count);
            }
            fixed[count] = live;
        }
        return count;
    }

    private void pass(MachineInstr phi, int operand, long taken) {
        VReg input = phi.reg(operand);
        StackObject slot = Objects.requireNonNull(phiSlots.get(phi.reg(0)));
        file.store(slot, file.fetch(input, taken), input);
        checker.phiInput(phi, operand);
        phi.setOperand(operand, slot);
        file.releaseIfDead(input);
    }

    /** Gives an instruction its registers, between the fixed units that are live around it. Returns those it reads. */
    private long allocate(MachineInstr instr, long before, long after) {
        MachineOperand[] original = instr.operands();
        int defs = instr.defCount();
        long clobbered = after | instr.clobberedUnits(number, plainCall);
        for (int i = 0; i < defs; i++) {
            clobbered |= original[i] instanceof PhysReg register ? register.unitsIn(number) : 0;
        }
        long read = 0;
        long readTwice = 0;
        int tie = -1;
        for (int i = defs; i < original.length; i++) {
            if (original[i] instanceof VReg value) {
                PhysReg register = file.fetch(value, before | read);
                instr.setOperand(i, register);
                readTwice |= read & register.units();
                read |= register.units();
                tie = tie < 0 && instr.info(i).tiedTo() >= 0 ? i : tie;
            }
        }
        for (int i = defs; read != 0 && i < original.length; i++) {
            if (original[i] instanceof VReg value) {
                file.releaseIfDead(value);
            }
        }
        file.vacate(clobbered);
        long written = 0;
        for (int i = tie; i >= 0 && i < original.length; i++) {
            int result = instr.info(i).tiedTo();
            if (result >= 0 && original[i] instanceof VReg source && original[result] instanceof VReg value) {
                PhysReg from = (PhysReg) instr.operand(i);
                long others = (read & ~from.units()) | readTwice | (source.useCount() > 0 ? from.units() : 0);
                PhysReg register = file.define(value, from, before | clobbered | written | others);
                file.move(register, from, source);
                instr.setOperand(i, register);
                instr.setOperand(result, register);
                written |= register.units();
            }
        }
        boolean copy = instr.opcode() == Opcode.COPY;
        for (int i = 0; i < defs; i++) {
            if (instr.operand(i) instanceof VReg value) {
                long early = instr.info(i).earlyClobber() ? before | read : 0;
                PhysReg register =
                        file.define(value, copy ? (PhysReg) instr.operand(1) : null, clobbered | written | early);
                instr.setOperand(i, register);
                written |= register.units();
            }
        }
        finish(instr, original);
        return read;
    }

    private void finish(MachineInstr instr, MachineOperand[] original) {
        if (instr.opcode() == Opcode.COPY) {
            checker.use(original[1], instr.operand(1));
            VReg value = original[1] instanceof VReg source ? source : (VReg) original[0];
            file.move((PhysReg) instr.operand(0), (PhysReg) instr.operand(1), value);
            checker.rename(original[0], original[1]);
        } else {
            checker.execute(instr, original);
        }
        notes.defined(instr, original, instr.next());
        for (int i = 0; i < instr.defCount(); i++) {
            if (original[i] instanceof VReg value) {
                file.releaseIfDead(value);
            }
        }
        if (instr.opcode() == Opcode.COPY || instr.opcode() == Opcode.IMPLICIT_DEF) {
            instr.erase();
        }
    }
}
