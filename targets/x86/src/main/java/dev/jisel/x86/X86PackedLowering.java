package dev.jisel.x86;

import static dev.jisel.mir.LLT.*;
import static dev.jisel.mir.Opcode.*;
import static dev.jisel.x86.PackedInstructions.*;

import dev.jisel.isel.Lanes;
import dev.jisel.legalizer.CustomAction;
import dev.jisel.legalizer.LegalizerInfo;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.util.function.Supplier;

/** The custom actions for the vector operations that the processor has only in part. */
record X86PackedLowering(X86Subtarget subtarget) {
    void addRules(LegalizerInfo rules) {
        LLT[] integers = subtarget.vectors("sse2", S8, S16, S32, S64).toArray(new LLT[0]);
        rules.forOps(G_SHL, G_LSHR, G_ASHR).customFor(this::shift, integers);
        rules.forOps(G_SMULH)
                .customFor(
                        X86PackedLowering::signedHigh,
                        subtarget.vectors("sse2", S32).toArray(new LLT[0]));
        rules.forOps(G_CTPOP).customFor(X86PackedLowering::countOnes, integers);
        for (int bits = subtarget.avx() ? 256 : 128; bits >= 128; bits -= 128) {
            convert(rules, G_SITOFP, F64, S32, "cvtdq2pd", bits);
            convert(rules, G_FPTOSI, S32, F64, "cvttpd2dq", bits);
            convert(rules, G_FPEXT, F64, F32, "cvtps2pd", bits);
            convert(rules, G_FPTRUNC, F32, F64, "cvtpd2ps", bits);
            if (subtarget.has("f16c")) {
                convert(rules, G_FPEXT, F32, F16, "vcvtph2ps", bits);
            }
            for (int from = 8; subtarget.has(bits == 256 ? "avx2" : "sse4.1") && from < 64; from *= 2) {
                for (int to = 2 * from; to <= 64; to *= 2) {
                    String sizes = suffix(scalar(from)) + suffix(scalar(to));
                    convert(rules, G_SEXT, scalar(to), scalar(from), "pmovsx" + sizes, bits);
                    convert(rules, G_ZEXT, scalar(to), scalar(from), "pmovzx" + sizes, bits);
                }
            }
        }
    }

    private record Named(String mnemonic, int bits) implements Supplier<InstrDesc> {
        @Override
        public InstrDesc get() {
            return PackedInstructions.get(mnemonic).at(bits);
        }
    }

    /** The wider lanes fill a register of so many bits, and the others lie in an XMM register. */
    private static void convert(LegalizerInfo rules, Opcode opcode, LLT to, LLT from, String mnemonic, int bits) {
        boolean widens = to.bits() > from.bits();
        rules.forOps(opcode)
                .convertWith(
                        new Named(mnemonic, bits),
                        vector((widens ? bits : 128) / to.bits(), to),
                        vector((widens ? 128 : bits) / from.bits(), from));
    }

    private static CustomAction.Outcome signedHigh(Operation product, CodeBuilder b) {
        VReg left = product.reg(1);
        VReg right = product.reg(2);
        return CustomAction.replaceWith(b.sub(
                b.sub(b.binary(G_UMULH, left, right), b.and(b.ashr(left, 31), right)), b.and(b.ashr(right, 31), left)));
    }

    private static LLT asWords(LLT type) {
        return vector(type.bits() / 16, S16);
    }

    /** Counts in each byte, and adds the bytes of a lane. */
    private static CustomAction.Outcome countOnes(Operation count, CodeBuilder b) {
        LLT type = count.reg(0).type();
        VReg value = b.reinterpret(asWords(type), count.reg(1));
        VReg pairs = b.sub(value, b.binary(G_AND, b.lshr(value, 1), 0x5555));
        VReg nibbles = b.add(b.binary(G_AND, pairs, 0x3333), b.binary(G_AND, b.lshr(pairs, 2), 0x3333));
        VReg sum = b.reinterpret(type, b.binary(G_AND, b.add(nibbles, b.lshr(nibbles, 4)), 0x0F0F));
        if (type.element() == S64) {
            return CustomAction.replaceWith(b.compute(get("psadbw").at(type.bits()), type, sum, b.constant(type, 0)));
        }
        for (int by = 8; by < type.element().bits(); by *= 2) {
            sum = b.add(sum, b.shl(sum, by));
        }
        return CustomAction.replaceWith(b.lshr(sum, type.element().bits() - 8));
    }

    /** Bytes have no shifts, and 64 bits no arithmetic one. Only with AVX2 may lanes of 32 or 64 bits have amounts of their own. */
    private CustomAction.Outcome shift(Operation shift, CodeBuilder b) {
        Opcode opcode = shift.opcode();
        VReg value = shift.reg(1);
        VReg amounts = shift.reg(2);
        LLT type = value.type();
        LLT lane = type.element();
        VReg amount = Lanes.splatOf(amounts);
        if (amount == null && !(subtarget.has("avx2") && lane.bits() >= 32)) {
            return CustomAction.decline();
        }
        if (opcode == G_ASHR && (lane == S8 || lane == S64)) {
            long top = 1L << (lane.bits() - 1);
            VReg sign = amount == null
                    ? b.binary(G_LSHR, b.constant(type, top), amounts)
                    : b.splat(type, b.binary(G_LSHR, b.constant(lane, top), amount));
            return CustomAction.replaceWith(b.sub(b.xor(b.binary(G_LSHR, value, amounts), sign), sign));
        }
        String stem = opcode == G_SHL ? "psll" : opcode == G_LSHR ? "psrl" : "psra";
        if (amount == null) {
            return CustomAction.replaceWith(
                    b.compute(get("v" + stem + "v" + suffix(lane)).at(type.bits()), type, value, amounts));
        }
        if (lane == S8) {
            VReg pairs = b.binary(
                    opcode, b.reinterpret(asWords(type), value), b.splat(asWords(type), b.resize(G_ZEXT, S16, amount)));
            return CustomAction.replaceWith(b.and(
                    b.reinterpret(type, pairs), b.splat(type, b.binary(opcode, b.constant(S8, -1), amount))));
        }
        return CustomAction.replaceWith(shiftAll(b, stem + suffix(lane), value, amount));
    }

    /** Shifts all lanes by a scalar. An amount that reaches their width shifts all bits out. */
    static VReg shiftAll(CodeBuilder b, String mnemonic, VReg value, VReg amount) {
        LLT type = value.type();
        Operation constant = amount.definedBy(G_CONSTANT);
        return constant != null
                ? b.compute(
                        byImmediate(mnemonic).at(type.bits()),
                        type,
                        value,
                        Imm.of(constant.imm(1) >>> 6 == 0 ? constant.imm(1) : 64))
                : b.compute(
                        get(mnemonic).at(type.bits()), type, value, b.reinterpret(F64, b.resize(G_ZEXT, S64, amount)));
    }
}
