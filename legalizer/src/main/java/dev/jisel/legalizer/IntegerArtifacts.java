package dev.jisel.legalizer;

import static dev.jisel.mir.Opcode.G_ANYEXT;
import static dev.jisel.mir.Opcode.G_LOAD;
import static dev.jisel.mir.Opcode.G_SEXT;
import static dev.jisel.mir.Opcode.G_SEXTLOAD;
import static dev.jisel.mir.Opcode.G_TRUNC;
import static dev.jisel.mir.Opcode.G_ZEXT;
import static dev.jisel.mir.Opcode.G_ZEXTLOAD;

import dev.jisel.legalizer.internal.Bits;
import dev.jisel.mir.LLT;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.OperationBuilder;
import dev.jisel.mir.VReg;
import java.util.Arrays;

/** Extensions, truncations, merges and unmerges of integers: where {@link Pieces} are made and read. */
final class IntegerArtifacts {
    private IntegerArtifacts() {}

    /** The low bits of the parts, as an integer that may be narrower than all of them together. */
    static VReg join(OperationBuilder b, LLT type, VReg... parts) {
        return b.resize(
                G_TRUNC, type, b.merge(LLT.scalar(parts.length * parts[0].type().bits()), parts));
    }

    static VReg truncate(Rewriter b, Operation instr) {
        VReg result = instr.reg(0);
        VReg[] pieces = b.piecesOf(instr.reg(1));
        if (b.info().isRegisterType(result.type())) {
            return b.resize(G_TRUNC, result.type(), pieces[0]);
        }
        return b.pieces()
                .define(
                        result,
                        resized(pieces, Bits.partCount(result.type(), b.info().word())));
    }

    /** {@code Arrays.copyOf} uses reflection until the JVM's optimizing compiler has run. */
    private static VReg[] resized(VReg[] pieces, int count) {
        VReg[] copy = new VReg[count];
        System.arraycopy(pieces, 0, copy, 0, Math.min(count, pieces.length));
        return copy;
    }

    static VReg extend(Rewriter b, Operation instr) {
        Opcode extension = instr.opcode();
        LLT type = instr.reg(0).type();
        VReg value = instr.reg(1);
        LLT unit = b.info().holder(type.bits());
        VReg[] source = b.piecesOf(value);
        int last = source.length - 1;
        VReg[] words = resized(source, Bits.partCount(type, unit));
        words[last] = source[0] == value && unit != type
                ? b.resize(extension, unit, value)
                : extendPiece(b, extension, unit, source[last], value.type().bits() - last * unit.bits());
        if (source.length < words.length) {
            VReg fill = extension == G_ZEXT
                    ? b.constant(unit, 0)
                    : extension == G_SEXT ? b.ashr(words[last], unit.bits() - 1) : b.undefined(unit);
            Arrays.fill(words, source.length, words.length, fill);
        }
        return join(b, type, words);
    }

    /** Extends the low bits of a register to a register type. */
    private static VReg extendPiece(Rewriter b, Opcode extension, LLT type, VReg piece, int bits) {
        if (extension != G_ANYEXT && bits < piece.type().bits()) {
            Operation load = piece.definedBy(G_LOAD);
            if (load != null && 8 * load.access().bytes() == bits) {
                // The load left these bits undefined, so no other user minds if it defines them.
                load.setDesc((extension == G_ZEXT ? G_ZEXTLOAD : G_SEXTLOAD).desc());
                if (!b.info().isLegal(load)) {
                    load.setDesc(G_LOAD.desc());
                }
            }
            if (KnownBits.isExtended(extension, piece, bits)) {
                return b.resize(extension, type, piece);
            }
        }
        return b.extendInPlace(extension, b.resize(G_ANYEXT, type, piece), bits);
    }

    static VReg merge(Rewriter b, Operation instr) {
        LLT type = instr.reg(0).type();
        LLT part = instr.reg(1).type();
        LLT unit = b.info().holder(type.bits());
        int size = unit.bits();
        if (part == unit) {
            return b.pieces().define(instr.reg(0), VectorLowering.uses(instr));
        }
        VReg[] words = new VReg[Bits.partCount(type, unit)];
        Arrays.fill(words, b.constant(unit, 0));
        int offset = 0;
        for (VReg value : VectorLowering.uses(instr)) {
            VReg[] pieces = b.piecesOf(value);
            for (int i = 0; i < pieces.length; i++) {
                int bits = Math.min(size, part.bits() - i * size);
                Opcode extension = offset + bits == type.bits() || (offset + bits) % size == 0 ? G_ANYEXT : G_ZEXT;
                VReg chunk = pieces[i] == value
                        ? b.resize(extension, unit, value)
                        : extendPiece(b, extension, unit, pieces[i], bits);
                int word = offset / size;
                int shift = offset % size;
                words[word] = b.or(words[word], b.shl(chunk, shift));
                if (shift + bits > size) {
                    words[word + 1] = b.lshr(chunk, size - shift);
                }
                offset += bits;
            }
        }
        return join(b, type, words);
    }

    static VReg[] unmerge(Rewriter b, Operation instr) {
        VReg[] words = b.piecesOf((VReg) instr.use(0));
        LLT unit = words[0].type();
        LLT type = instr.reg(0).type();
        int size = unit.bits();
        VReg[] results = new VReg[instr.defCount()];
        for (int i = 0; i < results.length; i++) {
            VReg[] chunks = new VReg[Bits.partCount(type, unit)];
            for (int j = 0; j < chunks.length; j++) {
                int offset = i * type.bits() + j * size;
                int shift = offset % size;
                chunks[j] = b.lshr(words[offset / size], shift);
                if (shift + Math.min(size, type.bits() - j * size) > size) {
                    chunks[j] = b.or(chunks[j], b.shl(words[offset / size + 1], size - shift));
                }
            }
            results[i] = join(b, type, chunks);
        }
        return results;
    }
}
