package dev.jisel.dag.internal;

import dev.jisel.calllowering.Breakdown;
import dev.jisel.calllowering.LibcallLowering;
import dev.jisel.legalizer.LegalizerHelper;
import dev.jisel.legalizer.LegalizerInfo;
import dev.jisel.mir.LLT;
import dev.jisel.mir.VReg;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * The two legalizers. The first replaces each node with a result or an operand whose type fits no register. The second
 * replaces the operations that the target lacks, and at once legalizes any type that this brings back.
 */
public final class DagLegalizer extends Rebuilder {
    private final LegalizerInfo legality;
    private final LegalizerHelper helper;
    private final boolean typesOnly;

    private DagLegalizer(
            FunctionDAGs dags, LegalizerInfo legality, LibcallLowering libcalls, Logger log, boolean typesOnly) {
        super(dags, log);
        this.legality = legality;
        this.helper = new LegalizerHelper(builder(), legality, libcalls);
        this.typesOnly = typesOnly;
        for (SelectionDAG dag : dags.all()) {
            for (SDNode node : dag.nodes()) {
                helper.survey(node);
            }
        }
    }

    public static void legalizeTypes(FunctionDAGs dags, LegalizerInfo legality, LibcallLowering libcalls, Logger log) {
        new DagLegalizer(dags, legality, libcalls, log, true).rebuild();
    }

    public static void legalizeOperations(
            FunctionDAGs dags, LegalizerInfo legality, LibcallLowering libcalls, Logger log) {
        new DagLegalizer(dags, legality, libcalls, log, false).rebuild();
        dags.removeDeadNodes();
        for (SelectionDAG dag : dags.all()) {
            for (SDNode node : dag.takeNodes()) {
                node.dag.add(node);
            }
        }
    }

    @Override
    VReg @Nullable [] replace(SDNode node, int depth) {
        if (!typesOnly || illegalOperand(node) >= 0) {
            return helper.step(node, depth);
        }
        return depth > 0 ? helper.fold(node) : null;
    }

    private int illegalOperand(SDNode node) {
        for (int i = 0; i < node.operandCount(); i++) {
            if (node.operand(i) instanceof VReg value && !legality.isRegisterType(value.type())) {
                return i;
            }
        }
        return -1;
    }

    @Override
    String describe(SDNode node) {
        int operand = illegalOperand(node);
        if (operand < 0) {
            return legality.isLegal(node) ? "fold" : helper.describeStep(node);
        }
        LLT type = node.reg(operand).type();
        Breakdown breakdown = legality.breakDown(type);
        String action = type.isVector()
                ? (breakdown.part().isVector() ? "split" : "scalarize")
                : type.isFloat() ? "soften" : breakdown.partCount() == 1 ? "promote" : "expand";
        return action + (operand < node.defCount() ? " result " + operand : " operand " + (operand - node.defCount()));
    }
}
