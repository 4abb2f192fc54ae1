package dev.jisel.testkit.internal;

import static dev.jisel.mir.Opcode.*;

import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.ir.Condition;
import dev.jisel.ir.InputError;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.MemoryAccess;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.OperandInfo;
import dev.jisel.mir.Operation;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.SymbolRef;
import dev.jisel.mir.VReg;
import dev.jisel.mir.verifier.MachineVerifier;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function that does one generic operation.
 *
 * @param types one for each type index
 * @param detail the immediate, the rank of the condition, or the bytes of the access
 */
record Sample(TargetMachine machine, Opcode opcode, List<LLT> types, int detail) {
    /** Where an operand comes from. */
    enum Source {
        UNKNOWN,
        ZERO,
        ONE,
        MINUS_ONE,
        LARGE,
        LOAD,
        FRAME,
        SYMBOL;

        boolean suits(LLT type) {
            return compareTo(FRAME) < 0 || (type.isPointer() && type.addressSpace() == 0);
        }
    }

    private static final Symbol PLACE = Symbol.external("place");

    /** The operation, or null if its types and its detail do not go together. */
    @Nullable
    Operation wellFormed() {
        MachineIRBuilder builder = start();
        Operation operation = add(builder, -1, Source.UNKNOWN);
        try {
            MachineVerifier.verify(builder.function(), machine, any -> true);
            return operation;
        } catch (InputError malformed) {
            return null;
        }
    }

    /** The function in which one use has this source, and the others are unknown. */
    MachineFunction build(int use, Source source) {
        MachineIRBuilder builder = start();
        add(builder, use, source);
        return builder.function();
    }

    private MachineIRBuilder start() {
        MachineFunction function = new MachineFunction(
                Symbol.external("sample"),
                0,
                LLT.pointer(0, machine.dataLayout().pointerBits(0)));
        return new MachineIRBuilder(function).atEnd(function.addBlock());
    }

    private Operation add(MachineIRBuilder builder, int special, Source source) {
        InstrDesc row = opcode.desc();
        int defs = opcode == G_UNMERGE_VALUES ? ratio(1, 0) : row.defCount();
        boolean joins = opcode == G_MERGE_VALUES || opcode == G_BUILD_VECTOR || opcode == G_CONCAT_VECTORS;
        MachineOperand[] operands =
                new MachineOperand[defs + (joins ? ratio(0, 1) : row.operandCount() - row.defCount())];
        for (int i = 0; i < operands.length; i++) {
            operands[i] = operand(
                    builder,
                    row.operand(joins ? Math.min(i, 1) : i, defs),
                    i - defs == special ? source : Source.UNKNOWN);
        }
        boolean accesses = row.is(InstrDesc.Trait.LOADS) || row.is(InstrDesc.Trait.STORES);
        Operation operation = builder.insert(
                row, defs, accesses ? new MemoryAccess(detail, Integer.highestOneBit(2 * detail - 1)) : null, operands);
        for (int i = 0; i < defs; i++) {
            VReg result = operation.reg(i);
            if (machine.legalizerInfo().isRegisterType(result.type())) {
                builder.copy(registerFor(result.type()), result);
            } else {
                builder.storeValue(result, builder.symbolAddress(PLACE), 1, true);
            }
        }
        if (opcode == G_BRCOND) {
            builder.emit(G_BR, successor(builder));
        } else if (!row.is(InstrDesc.Trait.TERMINATOR)) {
            builder.emit(G_RETURN);
        }
        return operation;
    }

    private int ratio(int whole, int part) {
        return Math.max(2, types.get(whole).bits() / types.get(part).bits());
    }

    private PhysReg registerFor(LLT type) {
        return machine.classOf(type).registers().get(0);
    }

    private static MachineBasicBlock successor(MachineIRBuilder builder) {
        MachineBasicBlock block = builder.function().addBlock();
        builder.block().addSuccessor(block, 1);
        new MachineIRBuilder(builder.function()).atEnd(block).emit(G_RETURN);
        return block;
    }

    private MachineOperand operand(MachineIRBuilder builder, OperandInfo info, Source source) {
        MachineFunction function = builder.function();
        return switch (info.kind()) {
            case DEF -> function.newVReg(types.get(info.typeIndex()));
            case USE -> value(builder, types.get(info.typeIndex()), source);
            case CONDITION -> new MachineOperand.Cond(Condition.values()[detail]);
            case BLOCK -> successor(builder);
            case SYMBOL -> new SymbolRef(PLACE);
            case STACK_OBJECT -> function.frame().addLocal(1, 1);
            case JUMP_TABLE -> function.addJumpTable(List.of(successor(builder)));
            default -> Imm.of(detail);
        };
    }

    private VReg value(MachineIRBuilder builder, LLT type, Source source) {
        return switch (source) {
            case UNKNOWN ->
                machine.legalizerInfo().isRegisterType(type)
                        ? builder.build(COPY, type, registerFor(type))
                        : builder.loadValue(type, builder.symbolAddress(PLACE), 1, true);
            case ZERO -> builder.constant(type, 0);
            case ONE -> builder.constant(type, 1);
            case MINUS_ONE -> builder.constant(type, -1);
            case LARGE -> builder.constant(type, 0x1234_5678_9ABCL);
            case LOAD ->
                builder.loadValue(
                        type, builder.symbolAddress(PLACE), Integer.highestOneBit(2 * type.bytes() - 1), false);
            case FRAME -> builder.frameIndex(builder.function().frame().addLocal(1, 1));
            case SYMBOL -> builder.symbolAddress(PLACE);
        };
    }
}
