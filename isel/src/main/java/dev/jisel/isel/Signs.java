package dev.jisel.isel;

import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import org.jspecify.annotations.Nullable;

/**
 * A quick test that rules most patterns out. The type of each use, and the opcode that defines it, set one bit each of a mask. A
 * pattern can match only if the operation has all the bits that its shapes ask for. Bits are shared, so having them proves nothing.
 */
final class Signs {
    private static final int TYPE_BITS = 16;

    private Signs() {}

    static long ofUses(Operation operation) {
        long signs = 0;
        for (int i = operation.defCount(); i < operation.operandCount(); i++) {
            MachineOperand use = operation.operand(i);
            if (use instanceof VReg value) {
                Operation definition = value.definition();
                signs |= of(value.type()) | (definition == null ? 0 : of(definition.opcode()));
            } else if (use instanceof MachineOperand.Imm) {
                signs |= of(Opcode.G_CONSTANT);
            }
        }
        return signs;
    }

    static long neededBy(OperationShape root) {
        long signs = 0;
        for (Shape use : root.uses()) {
            if (use instanceof OperationShape inner) {
                signs |= of(inner.type()) | of(inner.desc().opcode());
            } else if (use instanceof Shapes.Any any) {
                signs |= of(any.type());
            } else if (use instanceof Shapes.InRange) {
                signs |= of(Opcode.G_CONSTANT);
            }
        }
        return signs;
    }

    private static long of(@Nullable LLT type) {
        return type == null ? 0 : 1L << (type.id() & (TYPE_BITS - 1));
    }

    private static long of(Opcode opcode) {
        return Long.MIN_VALUE >>> (opcode.ordinal() % (Long.SIZE - TYPE_BITS));
    }
}
