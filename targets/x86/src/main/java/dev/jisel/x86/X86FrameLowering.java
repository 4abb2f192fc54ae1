package dev.jisel.x86;

import static dev.jisel.mir.Opcode.*;
import static dev.jisel.x86.X86Instructions.*;
import static dev.jisel.x86.X86Registers.*;
import static dev.jisel.x86.X86Registers.R11;

import dev.jisel.codegen.spi.Frame;
import dev.jisel.codegen.spi.FrameLowering;
import dev.jisel.ir.DataLayout;
import dev.jisel.mir.CallEffects;
import dev.jisel.mir.ClobberSet;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.StackObject;
import java.util.ArrayList;
import java.util.List;

/**
 * Frames: the return address, room for tail calls that need more arguments, the pushed registers with {@code rbp} first, the
 * saved XMM registers, padding, and the body.
 */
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
        // Other conventions than C's preserve r11, or pass an argument in it.
        ClobberSet convention = loop.function().convention();
        boolean borrows = convention != null && !convention.preserved().equals(X86Registers.INFO.calleeSaved());
        long depth = borrows ? 16 : 8;
        if (borrows) {
            builder.emit(PUSH, R11);
            builder.emit(CFI_DEF_CFA, RSP, Imm.of(depth));
        }
        builder.emit(LEA.at(64), X86Addresses.join(R11, X86Addresses.at(RSP, Imm.of(-bytes))));
        builder.emit(CFI_DEF_CFA, R11, Imm.of(bytes + depth));
        builder.atEnd(loop).emit(SUB.ri().at(64), RSP, RSP, Imm.of(FrameInfo.PAGE));
        builder.emit(X86Instructions.MOV_MI.at(32), X86Addresses.join(X86Addresses.at(RSP, Imm.of(0)), Imm.of(0)));
        builder.emit(X86Instructions.CMP.rr().at(64), RSP, R11);
        builder.emit(X86Instructions.JCC, loop, X86FlagPatterns.NOT_EQUAL);
        builder.atEnd(after).emit(ADD.ri().at(64), RSP, RSP, Imm.of(bytes));
        builder.emit(CFI_DEF_CFA, RSP, Imm.of(depth));
        if (borrows) {
            builder.emit(POP, R11);
            builder.emit(CFI_DEF_CFA, RSP, Imm.of(8));
        }
    }

    @Override
    public List<PhysReg> otherBasePointers() {
        return List.of(X86Registers.R15, X86Registers.R14, X86Registers.R13, X86Registers.R12);
    }

    @Override
    public boolean mayBuildLate(MachineFunction function) {
        return true;
    }

    @Override
    public Layout layOut(Frame frame) {
        return layOut(frame, RBX);
    }

    @Override
    public Layout layOut(Frame frame, PhysReg basePointer) {
        List<PhysReg> general = new ArrayList<>(frame.saved().size());
        List<PhysReg> vectors = new ArrayList<>(0);
        for (PhysReg register : frame.saved()) {
            (X86Registers.VR128.accepts(register) ? vectors : general).add(register);
        }
        long gap = Math.max(0, frame.argumentSaveBytes() - 8);
        long pushed = gap + 8L * (1 + general.size() + (frame.framePointer() ? 1 : 0));
        long needed = frame.bodyBytes() + (long) savedBits(vectors) / 8 * vectors.size();
        boolean leaf = !frame.makesCalls() && !frame.dynamic();
        long body = leaf && needed == 0 ? 0 : DataLayout.alignTo(pushed + needed, STACK_ALIGNMENT) - pushed;
        boolean realigned = frame.alignment() > STACK_ALIGNMENT;
        boolean inRedZone = leaf && !realigned && frame.redZoneAllowed() && body <= RED_ZONE;
        return new X86Layout(frame, basePointer, general, vectors, gap, pushed, body, inRedZone ? 0 : body, realigned);
    }

    private static int savedBits(List<PhysReg> vectors) {
        return !vectors.isEmpty() && X86Registers.VR256.contains(vectors.get(0)) ? 256 : 128;
    }

    /**
     * The {@code pushed} bytes start with the return address and the {@code gap}. Below them lies the {@code body}; the stack
     * pointer drops by {@code allocated} to cover it.
     */
    private record X86Layout(
            Frame frame,
            PhysReg basePointer,
            List<PhysReg> general,
            List<PhysReg> vectors,
            long gap,
            long pushed,
            long body,
            long allocated,
            boolean realigned)
            implements Layout {
        @Override
        public void emitPrologue(MachineIRBuilder builder) {
            long depth = 8 + gap;
            if (gap != 0) {
                // A copy of the return address keeps the frame record whole.
                builder.emit(X86Instructions.MOV_RM.at(64), X86Addresses.join(R11, X86Addresses.at(RSP, Imm.of(0))));
                emitStackAdjustment(builder, -gap);
                builder.emit(CFI_DEF_CFA, RSP, Imm.of(depth));
                builder.emit(X86Instructions.MOV_MR.at(64), X86Addresses.join(X86Addresses.at(RSP, Imm.of(0)), R11));
            }
            if (frame.framePointer()) {
                depth = push(builder, RBP, depth, true);
                builder.emit(MOV_RR.at(64), RBP, RSP);
                builder.emit(CFI_DEF_CFA, RBP, Imm.of(depth));
            }
            for (PhysReg register : general) {
                depth = push(builder, register, depth, !frame.framePointer());
            }
            if (allocated == 8) {
                builder.emit(PUSH, X86Registers.RAX);
            } else {
                emitStackAdjustment(builder, -allocated);
            }
            if (allocated != 0 && !frame.framePointer()) {
                builder.emit(CFI_DEF_CFA, RSP, Imm.of(depth + allocated));
            }
            for (int i = 0; i < vectors.size(); i++) {
                builder.emit(
                        SseInstructions.MOVUPS_MR.at(savedBits(vectors)),
                        X86Addresses.join(vectorSlot(i), vectors.get(i)));
                builder.emit(CFI_OFFSET, vectors.get(i), Imm.of(-vectorDepth(i)));
            }
            if (realigned) {
                builder.emit(AND.ri().at(64), RSP, RSP, Imm.of(-frame.alignment()));
            }
            if (realigned && frame.dynamic()) {
                builder.emit(MOV_RR.at(64), basePointer, RSP);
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

        private long vectorDepth(int index) {
            return pushed + savedBits(vectors) / 8L * (index + 1);
        }

        private MachineOperand[] vectorSlot(int index) {
            return frame.framePointer()
                    ? X86Addresses.at(RBP, Imm.of(aboveFramePointer() - vectorDepth(index)))
                    : X86Addresses.at(RSP, Imm.of(pushed + allocated - vectorDepth(index)));
        }

        /** How far above the frame pointer the stack arguments start. */
        private long aboveFramePointer() {
            return 16 + gap;
        }

        /** A plain return pops its arguments itself. A jump leaves the stack pointer where the return address has moved to. */
        @Override
        public void emitEpilogue(MachineIRBuilder builder, MachineInstr exit) {
            // A pop is the shortest way to drop a word, if rcx is neither preserved nor a result.
            ClobberSet convention = builder.function().convention();
            boolean pops = (convention == null || convention.clobbered().overlaps(X86Registers.RCX))
                    && exit.desc() == X86Instructions.RET
                    && !List.of(exit.operands()).contains(X86Registers.RCX);
            emitEpilogue(builder, pops);
            CallEffects effects = exit.callEffects();
            long rest = gap + (effects != null && exit.desc() != X86Instructions.RET_POP ? effects.popped() : 0);
            emitStackAdjustment(builder, rest);
            if (rest != 0) {
                builder.emit(CFI_DEF_CFA, RSP, Imm.of(8));
            }
        }

        @Override
        public void emitEpilogue(MachineIRBuilder builder) {
            emitEpilogue(builder, false);
        }

        private void emitEpilogue(MachineIRBuilder builder, boolean mayPop) {
            for (int i = 0; i < vectors.size(); i++) {
                builder.emit(
                        SseInstructions.MOVUPS_RM.at(savedBits(vectors)),
                        X86Addresses.join(vectors.get(i), vectorSlot(i)));
            }
            long depth = pushed;
            if (realigned || frame.dynamic()) {
                builder.emit(
                        LEA.at(64), X86Addresses.join(RSP, X86Addresses.at(RBP, Imm.of(aboveFramePointer() - pushed))));
            } else if (allocated != 0) {
                if (mayPop && allocated == 8) {
                    builder.emit(POP, X86Registers.RCX);
                } else {
                    emitStackAdjustment(builder, allocated);
                }
                if (!frame.framePointer()) {
                    builder.emit(CFI_DEF_CFA, RSP, Imm.of(depth));
                }
            }
            for (int i = general.size() - 1; i >= 0; i--) {
                builder.emit(POP, general.get(i));
                depth -= 8;
                if (!frame.framePointer()) {
                    builder.emit(CFI_DEF_CFA, RSP, Imm.of(depth));
                }
            }
            if (frame.framePointer()) {
                builder.emit(POP, RBP);
                builder.emit(CFI_DEF_CFA, RSP, Imm.of(8 + gap));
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
                offset += frame.framePointer() ? aboveFramePointer() : pushed + allocated;
            } else if (object.kind() != StackObject.Kind.OUTGOING && frame.dynamic()) {
                base = realigned ? basePointer : RBP;
                offset += realigned ? 0 : aboveFramePointer() - pushed - body;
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
