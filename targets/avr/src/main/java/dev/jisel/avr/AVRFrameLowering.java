package dev.jisel.avr;

import static dev.jisel.avr.AVRInstructions.*;
import static dev.jisel.avr.AVRRegisters.*;

import dev.jisel.codegen.spi.Frame;
import dev.jisel.codegen.spi.FrameLowering;
import dev.jisel.ir.InputError;
import dev.jisel.mir.ClobberSet;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.StackObject;
import java.util.List;

/** Frames: the saved registers, then the body. Like the stack pointer, Y points one byte below what is in use. */
record AVRFrameLowering(AVRSubtarget subtarget) implements FrameLowering {

    private static final int LARGEST_FRAME = 0xFFFF;

    @Override
    public int stackAlignment() {
        return 1;
    }

    @Override
    public PhysReg basePointer() {
        return YL;
    }

    @Override
    public boolean mayBuildLate(MachineFunction function) {
        return true;
    }

    @Override
    public Layout layOut(Frame frame) {
        if (frame.bodyBytes() > LARGEST_FRAME) {
            throw new InputError("a stack frame of more than " + LARGEST_FRAME + " bytes is not supported");
        }
        boolean usesY = frame.bodyBytes() > 0 || frame.hasObjects() || frame.dynamic();
        return new AVRLayout(subtarget, frame, usesY, join(frame.saved(), usesY ? List.of(YL, YH) : List.of()));
    }

    private record AVRLayout(AVRSubtarget subtarget, Frame frame, boolean usesY, List<PhysReg> saved)
            implements Layout {
        @Override
        public void emitPrologue(MachineIRBuilder builder) {
            if (is(AVRCallLowering.INTERRUPT, builder)) {
                builder.emit(AVRInstructions.SEI);
            }
            if (isHandler(builder)) {
                builder.emit(AVRInstructions.SAVE_STATUS);
            }
            if (savesFlashPage(builder)) {
                builder.emit(AVRInstructions.PUSH_RAMPZ);
            }
            saved.forEach(register -> builder.emit(PUSH, register));
            if (usesY) {
                builder.emit(GET_SP, YL, YH);
            }
            if (frame.bodyBytes() > 0) {
                builder.emit(ADD_Y, Imm.of(-frame.bodyBytes()));
                builder.emit(SET_SP, YL, YH);
            }
        }

        @Override
        public void emitEpilogue(MachineIRBuilder builder) {
            if (frame.bodyBytes() > 0) {
                builder.emit(ADD_Y, Imm.of(frame.bodyBytes()));
            }
            if (frame.bodyBytes() > 0 || frame.dynamic()) {
                builder.emit(SET_SP, YL, YH);
            }
            for (int i = saved.size() - 1; i >= 0; i--) {
                builder.emit(POP, saved.get(i));
            }
            if (savesFlashPage(builder)) {
                builder.emit(AVRInstructions.POP_RAMPZ);
            }
            if (isHandler(builder)) {
                builder.emit(AVRInstructions.RESTORE_STATUS);
            }
        }

        private static boolean is(String convention, MachineIRBuilder builder) {
            ClobberSet own = builder.function().convention();
            return own != null && own.name().equals(convention);
        }

        private static boolean isHandler(MachineIRBuilder builder) {
            return is(AVRCallLowering.INTERRUPT, builder) || is(AVRCallLowering.SIGNAL, builder);
        }

        /** Only a callee may change RAMPZ, which any function is free to do. */
        private boolean savesFlashPage(MachineIRBuilder builder) {
            return subtarget.largeFlash() && frame.makesCalls() && isHandler(builder);
        }

        /** No pair is sure to be free here, to add to. */
        @Override
        public void emitStackAdjustment(MachineIRBuilder builder, long bytes) {
            for (long i = 0; i < Math.abs(bytes); i++) {
                builder.emit(bytes < 0 ? PUSH : POP, TMP);
            }
        }

        @Override
        public long size() {
            return saved.size() + frame.bodyBytes();
        }

        @Override
        public Address locate(StackObject object) {
            return new Address(
                    YL,
                    1
                            + object.offset()
                            + (object.kind() == StackObject.Kind.INCOMING
                                    ? size() + subtarget.returnAddressBytes()
                                    : 0));
        }

        @Override
        public void resolve(MachineInstr instr, int operand) {
            long offset = locate((StackObject) instr.operand(operand)).offset() + instr.imm(operand + 1);
            instr.setOperand(operand, YL);
            instr.setOperand(operand + 1, Imm.of(offset));
        }
    }
}
