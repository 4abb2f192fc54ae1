package org.example.toy;

import static org.example.toy.ToyInstructions.ADD;
import static org.example.toy.ToyInstructions.ADDI;
import static org.example.toy.ToyInstructions.AND;
import static org.example.toy.ToyInstructions.LI;
import static org.example.toy.ToyInstructions.LW;
import static org.example.toy.ToyInstructions.SW;
import static org.example.toy.ToyRegisters.BP;
import static org.example.toy.ToyRegisters.FP;
import static org.example.toy.ToyRegisters.RA;
import static org.example.toy.ToyRegisters.SCRATCH;
import static org.example.toy.ToyRegisters.SP;

import dev.jisel.codegen.spi.Frame;
import dev.jisel.codegen.spi.FrameLowering;
import dev.jisel.ir.DataLayout;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.StackObject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Every function has a frame pointer, which holds the stack pointer at entry. Below it lie the variadic registers, the saved
 * registers, the local objects and the outgoing arguments.
 */
final class ToyFrameLowering implements FrameLowering {
    static final int STACK_ALIGNMENT = 16;

    @Override
    public int stackAlignment() {
        return STACK_ALIGNMENT;
    }

    @Override
    public PhysReg basePointer() {
        return BP;
    }

    @Override
    public List<PhysReg> scratchRegisters() {
        return List.of(SCRATCH);
    }

    @Override
    public Layout layOut(Frame frame) {
        Map<PhysReg, Long> slots = new LinkedHashMap<>();
        long depth = frame.argumentSaveBytes();
        for (PhysReg register : Stream.concat(Stream.of(RA, FP), frame.saved().stream())
                .distinct()
                .toList()) {
            depth += 4;
            slots.put(register, -depth);
        }
        return new Shape(
                frame,
                slots,
                DataLayout.alignTo(depth, STACK_ALIGNMENT),
                DataLayout.alignTo(depth + frame.bodyBytes(), STACK_ALIGNMENT));
    }

    private static boolean fits(long offset) {
        return offset >= -2048 && offset < 2048;
    }

    /** Sets one register to another plus any number. */
    private static void add(MachineIRBuilder builder, PhysReg to, PhysReg from, long amount) {
        if (!fits(amount)) {
            builder.emit(LI, SCRATCH, Imm.of(amount));
            builder.emit(ADD, to, from, SCRATCH);
        } else if (amount != 0 || to != from) {
            builder.emit(ADDI, to, from, Imm.of(amount));
        }
    }

    /**
     * The frame is made in two steps, so that short offsets reach the saved registers however large it is.
     *
     * @param slots where each saved register lies, from the frame pointer
     * @param head the size of the first step
     */
    private record Shape(Frame frame, Map<PhysReg, Long> slots, long head, long size) implements Layout {
        private boolean realigns() {
            return frame.alignment() > STACK_ALIGNMENT;
        }

        /** In a realigned frame, the locals lie at no known distance from the frame pointer. */
        private PhysReg localBase() {
            return frame.dynamic() ? BP : SP;
        }

        @Override
        public void emitPrologue(MachineIRBuilder builder) {
            add(builder, SP, SP, -head);
            builder.emit(Opcode.CFI_DEF_CFA, SP, Imm.of(head));
            slots.forEach((register, slot) -> builder.emit(SW, register, SP, Imm.of(head + slot)));
            slots.forEach((register, slot) -> builder.emit(Opcode.CFI_OFFSET, register, Imm.of(slot)));
            add(builder, FP, SP, head);
            builder.emit(Opcode.CFI_DEF_CFA, FP, Imm.of(0));
            add(builder, SP, SP, head - size);
            if (realigns()) {
                builder.emit(LI, SCRATCH, Imm.of(-frame.alignment()));
                builder.emit(AND, SP, SP, SCRATCH);
                add(builder, localBase(), SP, 0);
            }
        }

        @Override
        public void emitEpilogue(MachineIRBuilder builder) {
            add(builder, SP, FP, -head);
            builder.emit(Opcode.CFI_DEF_CFA, SP, Imm.of(head));
            slots.forEach((register, slot) -> builder.emit(LW, register, SP, Imm.of(head + slot)));
            slots.keySet().forEach(register -> builder.emit(Opcode.CFI_RESTORE, register));
            add(builder, SP, SP, head);
            builder.emit(Opcode.CFI_DEF_CFA, SP, Imm.of(0));
        }

        @Override
        public void emitStackAdjustment(MachineIRBuilder builder, long bytes) {
            add(builder, SP, SP, bytes);
        }

        @Override
        public Address locate(StackObject object) {
            return switch (object.kind()) {
                case INCOMING -> new Address(FP, object.offset());
                case OUTGOING -> new Address(SP, object.offset());
                default ->
                    realigns() ? new Address(localBase(), object.offset()) : new Address(FP, object.offset() - size);
            };
        }

        @Override
        public void resolve(MachineInstr instr, int operand) {
            Address address = locate((StackObject) instr.operand(operand));
            long offset = address.offset() + instr.imm(operand + 1);
            if (!fits(offset)) {
                add(new MachineIRBuilder(instr.parent().function()).before(instr), SCRATCH, address.base(), offset);
            }
            instr.setOperand(operand, fits(offset) ? address.base() : SCRATCH);
            instr.setOperand(operand + 1, Imm.of(fits(offset) ? offset : 0));
        }
    }
}
