package dev.jisel.avr;

import static dev.jisel.legalizer.CustomAction.replaceWith;
import static dev.jisel.mir.LLT.*;
import static dev.jisel.mir.Opcode.*;

import dev.jisel.legalizer.CustomAction;
import dev.jisel.legalizer.CustomAction.Outcome;
import dev.jisel.legalizer.LegalityQuery;
import dev.jisel.legalizer.LegalizerInfo;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.JumpTable;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MemoryAccess;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.SymbolRef;
import dev.jisel.mir.VReg;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Only {@code s8} is legal. What the processor does well on several bytes at once, and all that takes an address, is
 * custom.
 */
final class AVRLegalizerInfo extends LegalizerInfo {
    static final LLT RAM = LLT.pointer(0, 16);
    static final LLT FLASH = LLT.pointer(1, 16);

    /** A wider access is cut into bytes by the default rules. */
    private static final int WIDEST_ACCESS = 16;

    AVRLegalizerInfo(AVRSubtarget subtarget) {
        super(List.of(S8));
        forOps(G_CONSTANT, G_AND, G_OR, G_XOR).legalFor(S8);
        forOps(G_SELECT).legalFor(List.of(S8), List.of(S8));
        forOps(G_ADD, G_SUB).legalFor(S8).customIf(query -> isBytes(query.type(0)), AVRLegalizerInfo::sum);
        forOps(G_UADDO, G_USUBO, G_UADDE, G_USUBE).lower();
        forOps(G_ICMP).customIf(query -> isBytes(query.type(1)), AVRLegalizerInfo::compare);
        forOps(G_SHL, G_LSHR, G_ASHR)
                .legalFor(S8)
                .customIf(
                        query -> isBytes(query.type(0)) && query.type(0).bytes() <= AVRInstructions.WIDEST_SHIFT,
                        AVRLegalizerInfo::shift);
        if (subtarget.multiply()) {
            forOps(G_MUL, G_UMULH).legalFor(S8);
        }
        AVRRow wordProduct = subtarget.multiply() ? AVRInstructions.MUL16 : AVRInstructions.SOFT_MUL16;
        forOps(G_MUL)
                .customFor((product, b) -> onBytes(AVRInstructions.SOFT_MUL8, product, b), S8)
                .customFor((product, b) -> onBytes(wordProduct, product, b), S16)
                .libcallFor(S32, S64)
                .widenToPowerOf2(0);
        forOps(G_SDIV, G_UDIV, G_SREM, G_UREM)
                .customFor(AVRLegalizerInfo::divide, S8, S16, S32)
                .libcallFor(S64)
                .widenToPowerOf2(0);

        forOps(G_LOAD)
                .customIf(
                        query -> isWhole(query) && (query.type(1) == RAM || query.type(1) == FLASH),
                        AVRLegalizerInfo::load);
        forOps(G_STORE).customIf(query -> isWhole(query) && query.type(1) == RAM, AVRLegalizerInfo::store);
        forOps(G_GLOBAL_VALUE)
                .customFor((global, b) -> replaceWith(address(AVRNodes.SYMBOL_ADDRESS, global, b)), RAM, FLASH);
        forOps(G_FRAME_INDEX).custom(AVRLegalizerInfo::frameIndex);
        forOps(G_STACKSAVE).customFor(AVRLegalizerInfo::stackSave, RAM);
        forOps(G_STACKRESTORE)
                .custom((restore, b) -> effect(AVRInstructions.SET_SP, b, bytes(b, b.offset(restore.reg(0), -1))));
        forOps(G_BRINDIRECT).custom((jump, b) -> effect(AVRInstructions.IJMP, b, bytes(b, jump.operand(0))));
        forOps(G_BRJT).custom(AVRLegalizerInfo::jumpThroughTable);
        forOps(G_CALL, G_TAIL_CALL).customFor(AVRLegalizerInfo::call, RAM, FLASH);
    }

    private static boolean isBytes(LLT type) {
        return type.isScalar() && type.bits() % 8 == 0;
    }

    private static boolean isWhole(LegalityQuery access) {
        return isBytes(access.type(0)) && access.detail() == access.type(0).bytes() && access.detail() <= WIDEST_ACCESS;
    }

    /** The operands, with each value replaced by its bytes. */
    private static MachineOperand[] bytes(CodeBuilder b, MachineOperand... operands) {
        List<MachineOperand> bytes = new ArrayList<>();
        for (MachineOperand operand : operands) {
            bytes.addAll(operand instanceof VReg value ? List.of(b.toParts(S8, value)) : List.of(operand));
        }
        return bytes.toArray(new MachineOperand[0]);
    }

    private static VReg value(
            CodeBuilder b, LLT type, InstrDesc desc, @Nullable MemoryAccess access, MachineOperand... uses) {
        return b.fromParts(type, b.compute(desc, Collections.nCopies(type.bytes(), S8), access, bytes(b, uses)));
    }

    private static Outcome effect(InstrDesc desc, CodeBuilder b, MachineOperand... uses) {
        b.emit(desc, uses);
        return replaceWith();
    }

    private static Outcome onBytes(InstrDesc desc, Operation binary, CodeBuilder b) {
        return replaceWith(value(b, binary.reg(0).type(), desc, null, binary.use(0), binary.use(1)));
    }

    private static Outcome sum(Operation sum, CodeBuilder b) {
        return onBytes(sum.opcode() == G_ADD ? AVRNodes.SUM : AVRNodes.DIFFERENCE, sum, b);
    }

    private static Outcome divide(Operation division, CodeBuilder b) {
        return onBytes(
                AVRInstructions.division(
                        division.opcode(), division.reg(0).type().bytes()),
                division,
                b);
    }

    private static Outcome compare(Operation comparison, CodeBuilder b) {
        VReg holds = value(b, S8, AVRNodes.COMPARISON, null, comparison.use(0), comparison.use(1), comparison.use(2));
        return replaceWith(b.resize(G_ZEXT, comparison.reg(0).type(), holds));
    }

    /**
     * Of a known amount, the default rules move the whole bytes, and only the bytes that are left shift by the rest.
     */
    private static Outcome shift(Operation shift, CodeBuilder b) {
        Opcode opcode = shift.opcode();
        VReg value = shift.reg(1);
        LLT type = value.type();
        BigInteger known = b.constantValue(shift.reg(2));
        if (known == null) {
            return replaceWith(value(
                    b,
                    type,
                    AVRInstructions.shift(opcode, type.bytes(), false),
                    null,
                    value,
                    b.resize(G_TRUNC, S8, shift.reg(2))));
        }
        int amount = known.min(BigInteger.valueOf(type.bits())).intValue();
        if (amount % 8 == 0) {
            return CustomAction.decline();
        }
        if (amount < 8) {
            return replaceWith(value(
                    b,
                    type,
                    AVRInstructions.shift(opcode, type.bytes(), true),
                    null,
                    value,
                    MachineOperand.Imm.of(amount)));
        }
        int whole = amount & ~7;
        LLT kept = LLT.scalar(type.bits() - whole);
        VReg shifted =
                b.binary(opcode, b.resize(G_TRUNC, kept, opcode == G_SHL ? value : b.lshr(value, whole)), amount % 8);
        VReg extended = b.resize(opcode == G_ASHR ? G_SEXT : G_ZEXT, type, shifted);
        return replaceWith(opcode == G_SHL ? b.shl(extended, whole) : extended);
    }

    private static Outcome load(Operation load, CodeBuilder b) {
        InstrDesc node = load.reg(1).type() == FLASH ? AVRNodes.FLASH_LOAD : AVRNodes.LOAD;
        return replaceWith(value(b, load.reg(0).type(), node, load.access(), load.reg(1)));
    }

    private static Outcome store(Operation store, CodeBuilder b) {
        b.insert(AVRNodes.STORE, 0, store.access(), bytes(b, store.reg(1), store.reg(0)));
        return replaceWith();
    }

    private static VReg address(InstrDesc node, Operation named, CodeBuilder b) {
        return value(b, named.reg(0).type(), node, null, named.use(0));
    }

    /** Y does not reach outgoing arguments once the stack pointer has moved away from it. */
    private static Outcome frameIndex(Operation index, CodeBuilder b) {
        StackObject object = (StackObject) index.use(0);
        boolean moved = object.kind() == StackObject.Kind.OUTGOING
                && b.function().frame().has(FrameInfo.Flag.DYNAMIC);
        return replaceWith(
                moved
                        ? b.offset(b.build(G_STACKSAVE, RAM), object.offset())
                        : address(AVRNodes.FRAME_ADDRESS, index, b));
    }

    /** The stack pointer is one below the lowest byte in use. */
    private static Outcome stackSave(Operation save, CodeBuilder b) {
        return replaceWith(b.offset(value(b, RAM, AVRInstructions.GET_SP, null), 1));
    }

    private static Outcome jumpThroughTable(Operation jump, CodeBuilder b) {
        JumpTable table = (JumpTable) jump.use(1);
        VReg entry = b.build(
                G_PTR_ADD, FLASH, b.build(G_GLOBAL_VALUE, FLASH, new SymbolRef(table.symbol())), b.shl(jump.reg(0), 1));
        return effect(AVRInstructions.IJMP_TABLE, b, bytes(b, b.loadValue(S16, entry, 1, false), table));
    }

    private static Outcome call(Operation call, CodeBuilder b) {
        MachineOperand[] operands = bytes(b, call.operands());
        boolean tail = call.opcode() == G_TAIL_CALL;

        b.insert(tail ? AVRNodes.TAIL_CALL_AT : AVRNodes.CALL_AT, call.defCount(), null, operands);
        return replaceWith();
    }
}
