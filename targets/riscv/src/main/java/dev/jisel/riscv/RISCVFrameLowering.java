package dev.jisel.riscv;

import static dev.jisel.mir.Opcode.*;
import static dev.jisel.riscv.RISCVRegisters.*;

import dev.jisel.codegen.spi.Frame;
import dev.jisel.codegen.spi.FrameLowering;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.InputError;
import dev.jisel.mir.ClobberSet;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.StackObject;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Frames: the variadic save area, the saved registers, and the body. The frame pointer is the stack pointer at entry,
 * less the variadic save area.
 */
record RISCVFrameLowering(RISCVSubtarget subtarget, RISCVInstructions rows, RISCVRegisters registers)
        implements FrameLowering {
    private static final int STACK_ALIGNMENT = 16;
    private static final int LARGEST_OFFSET = 2047;

    @Override
    public int stackAlignment() {
        return STACK_ALIGNMENT;
    }

    @Override
    public PhysReg basePointer() {
        return S1;
    }

    @Override
    public List<PhysReg> scratchRegisters() {
        return List.of(SCRATCH);
    }

    /** The register that reaches far offsets. */
    private static PhysReg scratch(MachineIRBuilder builder) {
        return builder.function().frame().reserved().contains(RISCVRegisters.T2) ? RISCVRegisters.T2 : SCRATCH;
    }

    @Override
    public List<PhysReg> otherBasePointers() {
        return RISCVRegisters.SAVED_INTEGERS.subList(2, RISCVRegisters.SAVED_INTEGERS.size());
    }

    @Override
    public boolean mayBuildLate(MachineFunction function) {
        return true;
    }

    @Override
    public Layout layOut(Frame frame) {
        return layOut(frame, S1);
    }

    @Override
    public Layout layOut(Frame frame, PhysReg basePointer) {
        return new RISCVLayout(frame, basePointer);
    }

    @Override
    public void emitProbes(long bytes, MachineBasicBlock before, MachineBasicBlock loop, MachineBasicBlock after) {
        ClobberSet convention = loop.function().convention();
        if (convention != null && convention.preserved().contains(RISCVRegisters.T0)) {
            throw new InputError("stack probes are not supported in an interrupt handler");
        }
        MachineIRBuilder builder = new MachineIRBuilder(loop.function()).atEnd(before);
        add(builder, RISCVRegisters.T0, SP, -bytes);
        builder.emit(CFI_DEF_CFA, RISCVRegisters.T0, Imm.of(bytes));
        add(builder.atEnd(loop), SP, SP, -FrameInfo.PAGE);
        builder.emit(rows.get("sw"), RISCVRegisters.ZERO, SP, Imm.of(0));
        builder.emit(rows.get("bne"), SP, RISCVRegisters.T0, loop);
        add(builder.atEnd(after), SP, SP, bytes);
        builder.emit(CFI_DEF_CFA, SP, Imm.of(0));
    }

    private int bytes(PhysReg register) {
        return (isFloat(register) ? registers.fpr : registers.gpr).spillBytes();
    }

    /** Sets one register to another plus a number. */
    private void add(MachineIRBuilder builder, PhysReg to, PhysReg from, long amount) {
        if (amount != RISCVConstants.low(amount)) {
            builder.emit(rows.get("li"), scratch(builder), Imm.of(amount));
            builder.emit(rows.get("add"), to, from, scratch(builder));
        } else if (amount != 0 || to != from) {
            builder.emit(rows.get("addi"), to, from, Imm.of(amount));
        }
    }

    private final class RISCVLayout implements Layout {
        private final Frame frame;
        private final PhysReg basePointer;
        /** How far below the stack pointer at entry each saved register lies. */
        private final Map<PhysReg, Long> depths = new LinkedHashMap<>();

        private final long variadic;
        private final long total;
        /**
         * The first of the two steps in which a large frame is made; short offsets reach the saved registers from it.
         */
        private final long first;

        private final boolean realigned;

        RISCVLayout(Frame frame, PhysReg basePointer) {
            this.basePointer = basePointer;
            this.frame = frame;
            List<PhysReg> saved = new ArrayList<>(frame.saved());
            if (frame.framePointer()) {
                saved.add(0, FP);
            }
            if (frame.makesCalls() || frame.framePointer()) {
                saved.add(0, RA);
            }
            variadic = DataLayout.alignTo(frame.argumentSaveBytes(), STACK_ALIGNMENT);
            long depth = variadic;
            for (PhysReg register : saved) {
                depth = DataLayout.alignTo(depth + bytes(register), bytes(register));
                depths.put(register, depth);
            }
            total = DataLayout.alignTo(depth + frame.bodyBytes(), STACK_ALIGNMENT);
            first = total <= LARGEST_OFFSET ? total : DataLayout.alignTo(depth, STACK_ALIGNMENT);
            realigned = frame.alignment() > STACK_ALIGNMENT;
        }

        private void moveStack(MachineIRBuilder builder, long amount, long depth) {
            add(builder, SP, SP, amount);
            if (amount != 0) {
                builder.emit(CFI_DEF_CFA, SP, Imm.of(depth));
            }
        }

        @Override
        public void emitPrologue(MachineIRBuilder builder) {
            moveStack(builder, -first, first);
            depths.forEach((register, depth) ->
                    builder.emit(rows.store(isFloat(register), bytes(register)), register, SP, Imm.of(first - depth)));
            depths.forEach((register, depth) -> builder.emit(CFI_OFFSET, register, Imm.of(-depth)));
            if (!frame.framePointer()) {
                moveStack(builder, first - total, total);
                return;
            }
            add(builder, FP, SP, first - variadic);
            builder.emit(CFI_DEF_CFA, FP, Imm.of(variadic));
            add(builder, SP, SP, first - total);
            if (realigned) {
                builder.emit(rows.get("li"), scratch(builder), Imm.of(-frame.alignment()));
                builder.emit(rows.get("and"), SP, SP, scratch(builder));
            }
            if (realigned && frame.dynamic()) {
                add(builder, basePointer, SP, 0);
            }
        }

        @Override
        public void emitEpilogue(MachineIRBuilder builder) {
            if (frame.framePointer()) {
                add(builder, SP, FP, variadic - first);
                builder.emit(CFI_DEF_CFA, SP, Imm.of(first));
            } else {
                moveStack(builder, total - first, first);
            }
            depths.forEach((register, depth) ->
                    builder.emit(rows.load(isFloat(register), bytes(register)), register, SP, Imm.of(first - depth)));
            depths.keySet().forEach(register -> builder.emit(Opcode.CFI_RESTORE, register));
            moveStack(builder, first, 0);
        }

        @Override
        public void emitStackAdjustment(MachineIRBuilder builder, long bytes) {
            add(builder, SP, SP, bytes);
        }

        @Override
        public long size() {
            return total;
        }

        @Override
        public Address locate(StackObject object) {
            PhysReg base = SP;
            long offset = object.offset();
            if (object.kind() == StackObject.Kind.INCOMING) {
                base = frame.framePointer() ? FP : SP;
                offset += frame.framePointer() ? variadic : total;
            } else if (object.kind() != StackObject.Kind.OUTGOING && frame.dynamic()) {
                base = realigned ? basePointer : FP;
                offset += realigned ? 0 : variadic - total;
            }
            return new Address(base, offset);
        }

        @Override
        public void resolve(MachineInstr instr, int operand) {
            Address address = locate((StackObject) instr.operand(operand));
            PhysReg base = address.base();
            long offset = address.offset() + instr.imm(operand + 1);
            if (offset != RISCVConstants.low(offset)) {
                MachineIRBuilder builder = new MachineIRBuilder(instr.parent().function()).before(instr);
                builder.emit(rows.get("lui"), scratch(builder), Imm.of(RISCVConstants.high(offset)));
                builder.emit(rows.get("add"), scratch(builder), scratch(builder), base);
                base = scratch(builder);
            }
            instr.setOperand(operand, base);
            instr.setOperand(operand + 1, Imm.of(RISCVConstants.low(offset)));
        }
    }
}
