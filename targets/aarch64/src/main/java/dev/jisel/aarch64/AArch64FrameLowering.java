package dev.jisel.aarch64;

import static dev.jisel.aarch64.AArch64Instructions.*;
import static dev.jisel.aarch64.AArch64Registers.*;
import static dev.jisel.mir.Opcode.CFI_DEF_CFA;

import dev.jisel.codegen.spi.Frame;
import dev.jisel.codegen.spi.FrameLowering;
import dev.jisel.ir.DataLayout;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.StackObject;
import java.util.ArrayList;
import java.util.List;

/** Frames: the saved registers, with the frame record lowest, and below them the body. There is no red zone. */
record AArch64FrameLowering() implements FrameLowering {
    private static final int STACK_ALIGNMENT = 16;
    private static final PhysReg BASE = X.get(19);
    private static final int PACIASP = 25;
    private static final int AUTIASP = 29;

    @Override
    public int stackAlignment() {
        return STACK_ALIGNMENT;
    }

    @Override
    public PhysReg basePointer() {
        return BASE;
    }

    @Override
    public List<PhysReg> otherBasePointers() {
        return X.subList(20, 29);
    }

    @Override
    public boolean mayBuildLate(MachineFunction function) {
        return !BranchProtection.signs(function.origin(), false);
    }

    @Override
    public Layout layOut(Frame frame) {
        return layOut(frame, BASE);
    }

    @Override
    public Layout layOut(Frame frame, PhysReg basePointer) {
        return new AArch64Layout(frame, basePointer);
    }

    @Override
    public void emitProbes(long bytes, MachineBasicBlock before, MachineBasicBlock loop, MachineBasicBlock after) {
        MachineIRBuilder builder = new MachineIRBuilder(loop.function()).atEnd(before);
        add(builder, IP1, SP, -bytes);
        builder.emit(CFI_DEF_CFA, IP1, Imm.of(bytes));
        add(builder.atEnd(loop), SP, SP, -FrameInfo.PAGE);
        builder.emit(Access.STORE.at(Size.D, 0, true), ZR, SP, Imm.of(0));
        builder.emit(CMP_SP, IP1);
        builder.emit(BRANCH_IF, AArch64FlagPatterns.NOT_EQUAL, loop);
        add(builder.atEnd(after), SP, SP, bytes);
        builder.emit(CFI_DEF_CFA, SP, Imm.of(0));
    }

    /** Sets one register to another plus a number. */
    private static void add(MachineIRBuilder builder, PhysReg to, PhysReg from, long amount) {
        long distance = Math.abs(amount);
        AArch64Row row = (amount < 0 ? SUB : ADD).immediate().at(Size.D);
        if (distance >= 1 << 24) {
            builder.emit(Sequence.CONSTANT, IP0, Imm.of(amount));
            builder.emit(ADD_SP, to, from, IP0);
        } else if (!Immediate.ARITH.encodes(distance, Size.D)) {
            builder.emit(row, to, from, Imm.of(distance & -4096));
            builder.emit(row, to, to, Imm.of(distance & 4095));
        } else if (amount != 0) {
            builder.emit(row, to, from, Imm.of(distance));
        } else if (to != from) {
            builder.emit(MOV_SP, to, from);
        }
    }

    private static final class AArch64Layout implements Layout {
        private final Frame frame;
        private final PhysReg basePointer;

        /** In the order of their slots, upwards. */
        private final List<PhysReg> saved = new ArrayList<>();

        private final long savedBytes;
        private final long body;
        private final boolean realigned;

        AArch64Layout(Frame frame, PhysReg basePointer) {
            this.basePointer = basePointer;
            this.frame = frame;
            saved.addAll(frame.framePointer() ? List.of(FP, LR) : frame.makesCalls() ? List.of(LR) : List.of());
            saved.addAll(frame.saved());
            savedBytes = DataLayout.alignTo(8L * saved.size(), STACK_ALIGNMENT);
            body = DataLayout.alignTo(frame.bodyBytes(), STACK_ALIGNMENT);
            realigned = frame.alignment() > STACK_ALIGNMENT;
        }

        private void toggleSignature(MachineIRBuilder builder, int hint) {
            if (BranchProtection.signs(builder.function().origin(), saved.contains(LR))) {
                builder.emit(HINT, Imm.of(hint));
                builder.emit(Opcode.CFI_NEGATE_RA_STATE);
            }
        }

        /** The stores or the loads of the saved registers, two at a time where they can be. The first one moves the stack pointer. */
        private List<MachineInstr> transfers(boolean store) {
            List<MachineInstr> transfers = new ArrayList<>();
            for (int i = 0; i < saved.size(); ) {
                boolean floating = isVector(saved.get(i));
                int count = i + 1 < saved.size() && isVector(saved.get(i + 1)) == floating ? 2 : 1;
                Access access = Access.of(store, floating);
                List<MachineOperand> values = List.copyOf(saved.subList(i, i + count));
                transfers.add(
                        i == 0
                                ? access.moving(Size.D, values, SP, store ? -savedBytes : savedBytes, store)
                                : access.staying(Size.D, values, SP, 8L * i));
                i += count;
            }
            return transfers;
        }

        @Override
        public void emitPrologue(MachineIRBuilder builder) {
            toggleSignature(builder, PACIASP);
            List<MachineInstr> stores = transfers(true);
            for (int i = 0; i < stores.size(); i++) {
                builder.insert(stores.get(i));
                if (i == 0) {
                    builder.emit(CFI_DEF_CFA, SP, Imm.of(savedBytes));
                }
            }
            for (int i = 0; i < saved.size(); i++) {
                builder.emit(Opcode.CFI_OFFSET, saved.get(i), Imm.of(8L * i - savedBytes));
            }
            if (frame.framePointer()) {
                add(builder, FP, SP, 0);
                builder.emit(CFI_DEF_CFA, FP, Imm.of(savedBytes));
            }
            add(builder, realigned ? IP0 : SP, SP, -body);
            if (realigned) {
                builder.emit(AND.immediate().at(Size.D), SP, IP0, Imm.of(-frame.alignment()));
                add(builder, frame.dynamic() ? basePointer : SP, SP, 0);
            } else if (!frame.framePointer() && body != 0) {
                builder.emit(CFI_DEF_CFA, SP, Imm.of(size()));
            }
        }

        @Override
        public void emitEpilogue(MachineIRBuilder builder) {
            if (frame.dynamic() || realigned || (frame.framePointer() && body != 0)) {
                add(builder, SP, FP, 0);
            } else {
                add(builder, SP, SP, body);
            }
            if (frame.framePointer() || body != 0) {
                builder.emit(CFI_DEF_CFA, SP, Imm.of(savedBytes));
            }
            List<MachineInstr> loads = transfers(false);
            for (int i = loads.size() - 1; i >= 0; i--) {
                builder.insert(loads.get(i));
            }
            if (!saved.isEmpty()) {
                builder.emit(CFI_DEF_CFA, SP, Imm.of(0));
            }
            for (PhysReg register : saved) {
                builder.emit(Opcode.CFI_RESTORE, register);
            }
            toggleSignature(builder, AUTIASP);
        }

        @Override
        public void emitEpilogue(MachineIRBuilder builder, MachineInstr exit) {
            emitEpilogue(builder);
            add(builder, SP, SP, exit.poppedBytes());
        }

        @Override
        public void emitStackAdjustment(MachineIRBuilder builder, long bytes) {
            add(builder, SP, SP, bytes);
        }

        @Override
        public long size() {
            return savedBytes + body;
        }

        @Override
        public Address locate(StackObject object) {
            if (object.kind() == StackObject.Kind.INCOMING) {
                return frame.framePointer()
                        ? new Address(FP, savedBytes + object.offset())
                        : new Address(SP, size() + object.offset());
            }
            return object.kind() == StackObject.Kind.OUTGOING || !frame.dynamic()
                    ? new Address(SP, object.offset())
                    : realigned ? new Address(basePointer, object.offset()) : new Address(FP, object.offset() - body);
        }

        @Override
        public void resolve(MachineInstr instr, int operand) {
            Address address = locate((StackObject) instr.operand(operand));
            long offset = address.offset() + instr.imm(operand + 1);
            Access access = Access.withOffset(instr.desc());
            Size size = ((AArch64Row) instr.desc()).size;
            long near = (access == null ? Immediate.ARITH.fits(Math.abs(offset), size) : Access.reaches(offset, size))
                    ? offset
                    : access == null || Access.reaches(offset & 0xFFF, size) ? offset & 0xFFF : offset & 0xFF;
            if (near != offset) {
                add(new MachineIRBuilder(instr.parent().function()).before(instr), IP0, address.base(), offset - near);
            }
            instr.setDesc(
                    access != null
                            ? access.at(size, near, instr.is(Trait.SIDE_EFFECTS))
                            : (near < 0 ? SUB : ADD).immediate().at(Size.D));
            instr.setOperand(operand, near != offset ? IP0 : address.base());
            instr.setOperand(operand + 1, Imm.of(access != null ? near : Math.abs(near)));
        }
    }
}
