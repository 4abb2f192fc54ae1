package dev.jisel.legalizer;

import static dev.jisel.mir.Opcode.G_ANYEXT;
import static dev.jisel.mir.Opcode.G_PHI;

import dev.jisel.legalizer.internal.Bits;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.List;

/** Turns a phi whose type fits no register into one phi for each register. Their inputs are filled in at the end. */
final class PhiSplitter {
    /** A phi, and those that stand for it. */
    record Split(MachineInstr phi, List<Operation> parts) {}

    private final Rewriter b;
    private final List<Split> splits = new ArrayList<>();

    PhiSplitter(Rewriter b) {
        this.b = b;
    }

    List<Split> splits() {
        return splits;
    }

    void split(MachineInstr phi) {
        Split split = new Split(phi, new ArrayList<>());
        splits.add(split);
        define(phi.reg(0), split);
    }

    private VReg define(VReg value, Split split) {
        LLT type = value.type();
        if (b.info().isRegisterType(type)) {
            MachineOperand[] operands = split.phi.operands();
            operands[0] = value;
            split.parts.add(b.emit(G_PHI, operands));
            return value;
        }
        LLT part = type.isVector() ? type.element() : type.isScalar() ? b.info().holder(type.bits()) : type.asScalar();
        VReg[] pieces = new VReg[Bits.partCount(type, part)];
        for (int i = 0; i < pieces.length; i++) {
            pieces[i] = define(b.function().newVReg(part), split);
        }
        return b.pieces().define(value, pieces);
    }

    /** Fills in one input of the new phis. The builder stands at the end of the block that it comes from. */
    void connect(Split split, int operand) {
        connect(split, operand, split.phi.reg(operand), 0);
    }

    private int connect(Split split, int operand, VReg value, int firstPart) {
        VReg[] pieces = b.piecesOf(value);
        if (pieces[0] == value) {
            Operation part = split.parts.get(firstPart);
            part.setOperand(operand, b.resize(G_ANYEXT, part.reg(0).type(), value));
            return firstPart + 1;
        }
        int next = firstPart;
        for (VReg piece : pieces) {
            next = connect(split, operand, piece, next);
        }
        return next;
    }
}
