package dev.jisel.legalizer;

import static dev.jisel.ir.Condition.EQ;
import static dev.jisel.mir.Opcode.G_BUILD_VECTOR;
import static dev.jisel.mir.Opcode.G_LOAD;
import static dev.jisel.mir.Opcode.G_STORE;
import static dev.jisel.mir.Opcode.G_UNMERGE_VALUES;

import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Vectors as shorter vectors, or as their lanes. */
final class VectorLowering {
    private VectorLowering() {}

    static VReg[] uses(Operation instr) {
        VReg[] uses = new VReg[instr.useCount()];
        for (int i = 0; i < uses.length; i++) {
            uses[i] = (VReg) instr.use(i);
        }
        return uses;
    }

    /** Whether this works on vectors, and does the same for each lane. */
    static boolean isLaneWise(Operation instr) {
        return switch (instr.opcode()) {
            case G_PHI,
                    G_FREEZE,
                    G_IMPLICIT_DEF,
                    G_BITCAST,
                    G_UNMERGE_VALUES,
                    G_BUILD_VECTOR,
                    G_CONCAT_VECTORS,
                    G_INSERT_VECTOR_ELT -> false;
            default -> {
                LLT type = instr.typeAt(0);
                yield type != null && type.isVector();
            }
        };
    }

    /**
     * Whether a legal instruction loads a vector that is only taken apart, or stores one that was just put together.
     */
    static boolean isBetterInLanes(Rewriter b, Operation instr, @Nullable BitSet usedWhole) {
        Opcode opcode = instr.opcode();
        if ((opcode != G_LOAD && opcode != G_STORE)
                || !instr.reg(0).type().isVector()
                || instr.access().isVolatile()) {
            return false;
        }
        VReg value = instr.reg(0);
        if (!b.info().isLegal(opcode, value.type().element())) {
            return false;
        }
        if (opcode == G_LOAD) {
            return usedWhole != null && !usedWhole.get(value.id());
        }
        Operation vector = value.definedBy(G_BUILD_VECTOR);
        for (int i = 1; vector != null && i < vector.operandCount(); i++) {
            if (!Pieces.isConstant(vector.reg(i).definition())
                    && !(b.info().computesOnVectors() && vector.reg(i).definedBy(G_UNMERGE_VALUES) != null)) {
                return true;
            }
        }
        return false;
    }

    /** Repeats a lane-wise operation on parts with this many lanes. */
    static VReg[] split(Rewriter b, Operation instr, int lanes) {
        if (instr.memory() != null) {
            return MemoryLowering.splitVector(b, instr, lanes);
        }
        int count = instr.reg(0).type().length() / lanes;
        List<LLT> types = new ArrayList<>();
        for (int i = 0; i < instr.defCount(); i++) {
            types.add(LLT.vector(lanes, instr.reg(i).type().element()));
        }
        MachineOperand[][] uses = new MachineOperand[count][instr.useCount()];
        for (int i = 0; i < instr.useCount(); i++) {
            VReg[] parts = instr.use(i) instanceof VReg value && value.type().isVector()
                    ? b.split(LLT.vector(lanes, value.type().element()), value)
                    : null;
            for (int j = 0; j < count; j++) {
                uses[j][i] = parts == null ? instr.use(i) : parts[j];
            }
        }
        VReg[][] parts = new VReg[types.size()][count];
        for (int j = 0; j < count; j++) {
            VReg[] built = b.build(instr.opcode(), types, uses[j]);
            for (int i = 0; i < built.length; i++) {
                parts[i][j] = built[i];
            }
        }
        VReg[] results = new VReg[types.size()];
        for (int i = 0; i < results.length; i++) {
            results[i] = b.merge(instr.reg(i).type(), parts[i]);
        }
        return results;
    }

    static VReg[] unmerge(Rewriter b, Operation instr) {
        VReg vector = (VReg) instr.use(0);
        LLT part = instr.reg(0).type();
        LLT element = vector.type().element();
        VReg[] lanes;
        if (!b.info().isRegisterType(vector.type())) {
            lanes = b.piecesOf(vector);
        } else if (part != element) {
            lanes = b.unmerge(element, vector);
        } else {
            throw Rewriter.unsupported(instr);
        }
        VReg[] results = new VReg[instr.defCount()];
        for (int i = 0; i < results.length; i++) {
            results[i] = b.merge(part, Arrays.copyOfRange(lanes, i * part.length(), (i + 1) * part.length()));
        }
        return results;
    }

    static VReg assemble(Rewriter b, Operation instr) {
        LLT type = instr.reg(0).type();
        if (instr.opcode() == G_BUILD_VECTOR) {
            if (b.info().isRegisterType(type)) {
                throw Rewriter.unsupported(instr);
            }
            return b.pieces().define(instr.reg(0), uses(instr));
        }
        List<VReg> lanes = new ArrayList<>(type.length());
        for (VReg part : uses(instr)) {
            Collections.addAll(lanes, b.split(type.element(), part));
        }
        return b.merge(type, lanes.toArray(Rewriter.NONE));
    }

    static VReg extract(Rewriter b, Operation instr) {
        VReg[] lanes = b.split(instr.reg(0).type(), instr.reg(1));
        VReg index = instr.reg(2);
        BigInteger known = b.pieces().constant(index);
        if (known != null) {
            return lanes[isLane(known, lanes) ? known.intValue() : 0];
        }
        VReg result = lanes[0];
        for (int i = 1; i < reachable(index, lanes); i++) {
            result = b.select(b.compare(EQ, index, i), lanes[i], result);
        }
        return result;
    }

    static VReg insert(Rewriter b, Operation instr) {
        VReg value = instr.reg(2);
        VReg[] lanes = b.split(value.type(), instr.reg(1));
        VReg index = instr.reg(3);
        BigInteger known = b.pieces().constant(index);
        if (known == null) {
            for (int i = 0; i < reachable(index, lanes); i++) {
                lanes[i] = b.select(b.compare(EQ, index, i), value, lanes[i]);
            }
        } else if (isLane(known, lanes)) {
            lanes[known.intValue()] = value;
        }
        return b.merge(instr.reg(0).type(), lanes);
    }

    private static boolean isLane(BigInteger index, VReg[] lanes) {
        return index.compareTo(BigInteger.valueOf(lanes.length)) < 0;
    }

    /** How many lanes an index of this type can name. */
    private static int reachable(VReg index, VReg[] lanes) {
        return Math.min(lanes.length, 1 << Math.min(30, index.type().bits()));
    }
}
