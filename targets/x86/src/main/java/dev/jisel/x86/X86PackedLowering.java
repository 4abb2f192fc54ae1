package dev.jisel.x86;

import static dev.jisel.isel.Lanes.splatOf;
import static dev.jisel.mir.LLT.*;
import static dev.jisel.mir.Opcode.*;
import static dev.jisel.x86.PackedInstructions.*;
import static dev.jisel.x86.X86PackedPatterns.*;

import dev.jisel.legalizer.CustomAction;
import dev.jisel.legalizer.LegalizerInfo;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;

/** The custom actions for the vector operations that SSE2 has only in part. */
final class X86PackedLowering {
    private X86PackedLowering() {}

    static void addRules(LegalizerInfo rules) {
        rules.forOps(G_SHL, G_LSHR, G_ASHR).customFor(X86PackedLowering::shift, V16S8, V8S16, V4S32, V2S64);
        rules.forOps(G_SMULH).customFor(X86PackedLowering::signedHigh, V4S32);
        rules.forOps(G_CTPOP).customFor(X86PackedLowering::countOnes, V16S8, V8S16, V4S32, V2S64);
        rules.forOps(G_SITOFP).convertWith(() -> get("cvtdq2pd"), V2F64, V4S32);
        rules.forOps(G_FPTOSI).convertWith(() -> get("cvttpd2dq"), V4S32, V2F64);
        rules.forOps(G_FPEXT).convertWith(() -> get("cvtps2pd"), V2F64, V4F32);
        rules.forOps(G_FPTRUNC).convertWith(() -> get("cvtpd2ps"), V4F32, V2F64);
    }

    private static CustomAction.Outcome signedHigh(Operation product, CodeBuilder b) {
        VReg left = product.reg(1);
        VReg right = product.reg(2);
        return CustomAction.replaceWith(b.sub(
                b.sub(b.binary(G_UMULH, left, right), b.and(b.ashr(left, 31), right)), b.and(b.ashr(right, 31), left)));
    }

    /** Counts in each byte, and adds the bytes of a lane. */
    private static CustomAction.Outcome countOnes(Operation count, CodeBuilder b) {
        LLT type = count.reg(0).type();
        VReg value = b.reinterpret(V8S16, count.reg(1));
        VReg pairs = b.sub(value, b.binary(G_AND, b.lshr(value, 1), 0x5555));
        VReg nibbles = b.add(b.binary(G_AND, pairs, 0x3333), b.binary(G_AND, b.lshr(pairs, 2), 0x3333));
        VReg sum = b.reinterpret(type, b.binary(G_AND, b.add(nibbles, b.lshr(nibbles, 4)), 0x0F0F));
        if (type == V2S64) {
            return CustomAction.replaceWith(b.compute(get("psadbw"), type, sum, b.constant(type, 0)));
        }
        for (int by = 8; by < type.element().bits(); by *= 2) {
            sum = b.add(sum, b.shl(sum, by));
        }
        return CustomAction.replaceWith(b.lshr(sum, type.element().bits() - 8));
    }

    /** SSE2 shifts all lanes by one amount, and has no shifts of bytes and no arithmetic shift of 64 bits. */
    private static CustomAction.Outcome shift(Operation shift, CodeBuilder b) {
        Opcode opcode = shift.opcode();
        VReg value = shift.reg(1);
        LLT type = value.type();
        LLT lane = type.element();
        VReg amount = splatOf(shift.reg(2));
        if (amount == null) {
            return CustomAction.decline();
        }
        if (opcode == G_ASHR && (lane == S8 || lane == S64)) {
            VReg sign = b.splat(type, b.binary(G_LSHR, b.constant(lane, 1L << (lane.bits() - 1)), amount));
            return CustomAction.replaceWith(b.sub(b.xor(b.binary(G_LSHR, value, shift.reg(2)), sign), sign));
        }
        if (lane == S8) {
            VReg pairs = b.binary(opcode, b.reinterpret(V8S16, value), b.splat(V8S16, b.resize(G_ZEXT, S16, amount)));
            return CustomAction.replaceWith(b.and(
                    b.reinterpret(type, pairs), b.splat(type, b.binary(opcode, b.constant(S8, -1), amount))));
        }
        String mnemonic = (opcode == G_SHL ? "psll" : opcode == G_LSHR ? "psrl" : "psra") + suffix(lane);
        Operation constant = amount.definedBy(G_CONSTANT);
        return CustomAction.replaceWith(
                constant != null
                        ? b.compute(byImmediate(mnemonic), type, value, Imm.of(constant.imm(1) & 63))
                        : b.compute(get(mnemonic), type, value, b.reinterpret(F64, b.resize(G_ZEXT, S64, amount))));
    }
}
