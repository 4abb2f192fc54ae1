package dev.jisel.legalizer;

import static dev.jisel.mir.LLT.S1;
import static dev.jisel.mir.Opcode.G_BITCAST;
import static dev.jisel.mir.Opcode.G_CONSTANT;
import static dev.jisel.mir.Opcode.G_TRUNC;

import dev.jisel.legalizer.internal.Bits;
import dev.jisel.mir.LLT;
import dev.jisel.mir.Operation;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.VReg;
import java.math.BigInteger;
import java.util.Arrays;

/** Constants and undefined values of types that the target cannot make directly. */
final class Constants {
    private Constants() {}

    static VReg lower(Rewriter b, Operation instr) {
        LegalizerInfo info = b.info();
        LLT type = instr.reg(0).type();
        BigInteger bits = instr.wideImm(1);
        if (type.isFloat() && info.isRegisterType(type) && !info.has(G_BITCAST, type, type.asScalar(), 0)) {
            int size = Bits.powerOf2Ceiling(type.bytes());
            Symbol entry = b.function().poolConstant(bits.and(Bits.mask(type.bits())), size);
            return b.loadValue(type, b.symbolAddress(entry), size, false);
        }
        if (!type.isScalar()) {
            return b.reinterpret(type, b.constant(type.asScalar(), bits));
        }
        for (LLT wider : info.integers()) {
            if (wider.bits() > type.bits() && info.has(G_CONSTANT, wider)) {
                return b.resize(G_TRUNC, type, b.constant(wider, type == S1 ? bits.abs() : bits));
            }
        }
        if (type.bits() <= info.word().bits()) {
            throw Rewriter.unsupported(instr);
        }
        return inParts(b, type, bits, info.word());
    }

    static VReg inParts(Rewriter b, LLT type, BigInteger bits, LLT part) {
        VReg[] parts = new VReg[Bits.partCount(type, part)];
        for (int i = 0; i < parts.length; i++) {
            parts[i] = b.constant(part, bits.shiftRight(i * part.bits()));
        }
        return IntegerArtifacts.join(b, type, parts);
    }

    static VReg undefined(Rewriter b, Operation instr) {
        LLT type = instr.reg(0).type();
        if (b.info().isRegisterType(type)) {
            return b.constant(type, 0);
        }
        if (type.isVector()) {
            return b.splat(type, b.undefined(type.element()));
        }
        if (!type.isScalar()) {
            return b.reinterpret(type, b.undefined(type.asScalar()));
        }
        LLT part = b.info().holder(type.bits());
        VReg[] parts = new VReg[Bits.partCount(type, part)];
        Arrays.fill(parts, b.undefined(part));
        return IntegerArtifacts.join(b, type, parts);
    }
}
