package dev.jisel.legalizer;

import static dev.jisel.mir.Opcode.G_ANYEXT;
import static dev.jisel.mir.Opcode.G_BITCAST;
import static dev.jisel.mir.Opcode.G_BUILD_VECTOR;
import static dev.jisel.mir.Opcode.G_FCONSTANT;
import static dev.jisel.mir.Opcode.G_TRUNC;

import dev.jisel.mir.LLT;
import dev.jisel.mir.Operation;
import dev.jisel.mir.Register;
import dev.jisel.mir.VReg;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** The same bits as another type. */
final class Casts {
    private Casts() {}

    static VReg[] copy(Rewriter b, Operation instr) {
        if (instr.operand(0) instanceof VReg to && instr.operand(1) instanceof VReg from) {
            return Rewriter.one(b.reinterpret(to.type(), from));
        }
        boolean incoming = instr.operand(0) instanceof VReg;
        VReg value = instr.reg(incoming ? 0 : 1);
        LLT type = value.type();
        LLT holder = b.info().holder(type.bits());
        if (type.isVector() || type.bits() > holder.bits()) {
            throw Rewriter.refusal(instr, "no register holds a value of type " + type);
        }
        if (!incoming) {
            b.copy((Register) instr.operand(0), b.resize(G_ANYEXT, holder, b.reinterpret(type.asScalar(), value)));
            return Rewriter.NONE;
        }
        VReg whole = b.function().newVReg(holder);
        b.copy(whole, (Register) instr.operand(1));
        return Rewriter.one(b.reinterpret(type, b.resize(G_TRUNC, type.asScalar(), whole)));
    }

    static VReg lower(Rewriter b, Operation instr) {
        VReg value = instr.reg(1);
        LLT from = value.type();
        LLT to = instr.reg(0).type();
        if (from == to) {
            return value;
        }
        VReg inRegisters = (from.isVector() || to.isVector()) && b.info().computesOnVectors()
                ? VectorRegisters.reinterpret(b, to, value)
                : null;
        if (inRegisters != null) {
            return inRegisters;
        }
        if (from.isVector() && from.length() == to.length()) {
            return VectorLowering.split(b, instr, 1)[0];
        }
        if (from.isScalar()) {
            return fromInteger(b, instr.reg(0), value);
        }
        return b.reinterpret(to, toInteger(b, value));
    }

    private static VReg toInteger(Rewriter b, VReg value) {
        LLT from = value.type();
        LLT integer = from.asScalar();
        LLT words = asWords(b.info(), from);
        if (words != null
                && b.info().has(G_BITCAST, words, from, 0)
                && value.definedBy(G_BUILD_VECTOR) == null
                && !Pieces.isConstant(value.definition())) {
            return b.merge(integer, b.unmerge(words.element(), b.reinterpret(words, value)));
        }
        if (from.isVector()) {
            VReg[] lanes = b.split(from.element(), value);
            for (int i = 0; i < lanes.length; i++) {
                lanes[i] = b.reinterpret(from.element().asScalar(), lanes[i]);
            }
            return b.merge(integer, lanes);
        }
        if (!b.info().isRegisterType(from)) {
            return b.piecesOf(value)[0];
        }
        BigInteger constant = b.pieces().constant(value);
        if (constant != null) {
            return b.constant(integer, constant);
        }
        return b.info().has(G_BITCAST, integer, from, 0) && b.info().isRegisterType(integer)
                ? b.reinterpret(integer, value)
                : b.throughMemory(integer, value);
    }

    private static VReg fromInteger(Rewriter b, VReg result, VReg value) {
        LLT to = result.type();
        LLT words = asWords(b.info(), to);
        if (to.isFloat() && b.info().isLegal(G_FCONSTANT, to)) {
            BigInteger constant = b.pieces().constant(value);
            if (constant != null) {
                return b.constant(to, constant);
            }
        }
        if (words != null && b.info().has(G_BITCAST, to, words, 0)) {
            return b.reinterpret(to, b.merge(words, b.split(words.element(), value)));
        }
        if (to.isVector()) {
            VReg[] lanes = b.split(to.element().asScalar(), value);
            for (int i = 0; i < lanes.length; i++) {
                lanes[i] = b.reinterpret(to.element(), lanes[i]);
            }
            return b.merge(to, lanes);
        }
        return b.info().isRegisterType(to)
                ? b.throughMemory(to, value)
                : b.pieces().define(result, value);
    }

    /** The vector of words that has the size of another register type, if that is a register type too. */
    private static @Nullable LLT asWords(LegalizerInfo info, LLT type) {
        int size = info.word().bits();
        if (type.bits() <= size || type.bits() % size != 0) {
            return null;
        }
        LLT words = LLT.vector(type.bits() / size, info.word());
        return words != type && info.isRegisterType(type) && info.isRegisterType(words) ? words : null;
    }
}
