package dev.jisel.x86;

import static dev.jisel.mir.Opcode.*;
import static dev.jisel.x86.X86Instructions.*;
import static dev.jisel.x86.X86Registers.*;

import dev.jisel.codegen.spi.Frame;
import dev.jisel.codegen.spi.FrameLowering;
import dev.jisel.ir.DataLayout;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.StackObject;

/** Frames: the return address, the pushed registers with {@code rbp} first, padding, and the body. */
final class X86FrameLowering implements FrameLowering {
    private static final int STACK_ALIGNMENT = 16;
    private static final int RED_ZONE = 128;

    @Override
    public int stackAlignment() {
        return STACK_ALIGNMENT;
    }

    @Override
    public PhysReg basePointer() {
        return RBX;
    }

    @Override
    public void emitProbes(long bytes, MachineBasicBlock before, MachineBasicBlock loop, MachineBasicBlock after) {
        MachineIRBuilder builder = new MachineIRBuilder(loop.function()).atEnd(before);
        builder.emit(LEA.at(64), X86Addresses.join(X86Registers.R11, X86Addresses.at(RSP, Imm.of(-bytes))));
        builder.emit(CFI_DEF_CFA, X86Registers.R11, Imm.of(bytes + 8));
        builder.atEnd(loop).emit(SUB.ri().at(64), RSP, RSP, Imm.of(FrameInfo.PAGE));
        builder.emit(X86Instructions.MOV_MI.at(32), X86Addresses.join(X86Addresses.at(RSP, Imm.of(0)), Imm.of(0)));
        builder.emit(X86Instructions.CMP.rr().at(64), RSP, X86Registers.R11);
        builder.emit(X86Instructions.JCC, loop, X86FlagPatterns.NOT_EQUAL);
        builder.atEnd(after).emit(ADD.ri().at(64), RSP, RSP, Imm.of(bytes));
        builder.emit(CFI_DEF_CFA, RSP, Imm.of(8));
    }

    @Override
    public Layout layOut(Frame frame) {
        long pushed = 8L * (1 + frame.saved().size() + (frame.framePointer() ? 1 : 0));
        boolean leaf = !frame.makesCalls() && !frame.dynamic();
        long body = leaf && frame.bodyBytes() == 0
                ? 0
                : DataLayout.alignTo(pushed + frame.bodyBytes(), STACK_ALIGNMENT) - pushed;
        boolean realigned = frame.alignment() > STACK_ALIGNMENT;
        boolean inRedZone = leaf && !realigned && frame.redZoneAllowed() && body <= RED_ZONE;
        return new X86Layout(frame, pushed, body, inRedZone ? 0 : body, realigned);
    }

    /**
     * Below the {@code pushed} bytes lies the {@code body}; the stack pointer drops by {@code allocated} to cover it.
     */
    private record X86Layout(Frame frame, long pushed, long body, long allocated, boolean realigned) implements Layout {
        @Override
        public void emitPrologue(MachineIRBuilder builder) {
            long depth = 8;
            if (frame.framePointer()) {
                depth = push(builder, RBP, depth, true);
                builder.emit(MOV_RR.at(64), RBP, RSP);
                builder.emit(CFI_DEF_CFA, RBP, Imm.of(depth));
            }
            for (PhysReg register : frame.saved()) {
                depth = push(builder, register, depth, !frame.framePointer());
            }
            emitStackAdjustment(builder, -allocated);
            if (allocated != 0 && !frame.framePointer()) {
                builder.emit(CFI_DEF_CFA, RSP, Imm.of(depth + allocated));
            }
            if (realigned) {
                builder.emit(AND.ri().at(64), RSP, RSP, Imm.of(-frame.alignment()));
            }
            if (realigned && frame.dynamic()) {
                builder.emit(MOV_RR.at(64), RBX, RSP);
            }
        }

        private static long push(MachineIRBuilder builder, PhysReg register, long depth, boolean movesCfa) {
            builder.emit(PUSH, register);
            if (movesCfa) {
                builder.emit(CFI_DEF_CFA, RSP, Imm.of(depth + 8));
            }
            builder.emit(CFI_OFFSET, register, Imm.of(-depth - 8));
            return depth + 8;
        }

        @Override
        public void emitEpilogue(MachineIRBuilder builder) {
            long depth = pushed;
            if (realigned || frame.dynamic()) {
                builder.emit(LEA.at(64), X86Addresses.join(RSP, X86Addresses.at(RBP, Imm.of(16 - pushed))));
            } else if (allocated != 0) {
                emitStackAdjustment(builder, allocated);
                if (!frame.framePointer()) {
                    builder.emit(CFI_DEF_CFA, RSP, Imm.of(depth));
                }
            }
            for (int i = frame.saved().size() - 1; i >= 0; i--) {
                builder.emit(POP, frame.saved().get(i));
                depth -= 8;
                if (!frame.framePointer()) {
                    builder.emit(CFI_DEF_CFA, RSP, Imm.of(depth));
                }
            }
            if (frame.framePointer()) {
                builder.emit(POP, RBP);
                builder.emit(CFI_DEF_CFA, RSP, Imm.of(8));
            }
        }

        @Override
        public void emitStackAdjustment(MachineIRBuilder builder, long bytes) {
            if (bytes != 0) {
                builder.emit((bytes < 0 ? SUB : ADD).ri().at(64), RSP, RSP, Imm.of(Math.abs(bytes)));
            }
        }

        @Override
        public long size() {
            return pushed - 8 + allocated;
        }

        @Override
        public Address locate(StackObject object) {
            PhysReg base = RSP;
            long offset = object.offset();
            if (object.kind() == StackObject.Kind.INCOMING) {
                base = frame.framePointer() ? RBP : RSP;
                offset += frame.framePointer() ? 16 : pushed + allocated;
            } else if (object.kind() != StackObject.Kind.OUTGOING && frame.dynamic()) {
                base = realigned ? RBX : RBP;
                offset += realigned ? 0 : 16 - pushed - body;
            } else {
                offset += allocated - body;
            }
            return new Address(base, offset);
        }

        @Override
        public void resolve(MachineInstr instr, int operand) {
            Address address = locate((StackObject) instr.operand(operand));
            instr.setOperand(operand, address.base());
            instr.setOperand(operand + 3, Imm.of(instr.imm(operand + 3) + address.offset()));
        }
    }
}
