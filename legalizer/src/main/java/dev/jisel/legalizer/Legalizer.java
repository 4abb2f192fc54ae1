package dev.jisel.legalizer;

import dev.jisel.calllowering.LibcallLowering;
import dev.jisel.ir.InputError;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.helpers.NOPLogger;

/**
 * Rewrites a function until the target's rules call all of it legal.
 */
public final class Legalizer {

    private final LegalizerInfo info;
    private final MachineIRBuilder builder;
    private final LegalizerHelper helper;
    private final Logger log;
    private final boolean traces;
    private final List<PhiSplitter> phis = new ArrayList<>();

    private boolean changed;

    private Legalizer(MachineFunction function, LegalizerInfo info, LibcallLowering libcalls, Logger log) {
        this.info = info;
        this.builder = new MachineIRBuilder(function);
        this.helper = new LegalizerHelper(builder, info, libcalls);
        this.log = log;
        this.traces = log.isDebugEnabled();
    }

    /**
     * Legalizes a function whose blocks are in an order where definitions come before their uses, phis aside.
     *
     * @throws InputError for an instruction that cannot be legalized
     */
    public static void run(MachineFunction function, LegalizerInfo info, LibcallLowering libcalls) {
        run(function, info, libcalls, NOPLogger.NOP_LOGGER);
    }

    /** Legalizes a function, and traces each step at debug level. */
    public static void run(MachineFunction function, LegalizerInfo info, LibcallLowering libcalls, Logger log) {
        new Legalizer(function, info, libcalls, log).legalize(function);
        function.properties().add(MachineFunction.Property.LEGALIZED);
    }

    /** Removes what is dead, and looks at the rest as it came. */
    private void prepare(MachineFunction function) {
        List<MachineBasicBlock> blocks = function.blocks();
        boolean vectors = hasVectors(function);
        boolean undefined = false;
        for (int i = blocks.size() - 1; i >= 0; i--) {
            for (MachineInstr instr = blocks.get(i).last(); instr != null; instr = instr.previous()) {
                if (instr.isDead()) {
                    instr.erase();
                } else {
                    undefined |= instr.opcode() == Opcode.G_IMPLICIT_DEF || instr.opcode() == Opcode.G_FREEZE;
                    if (vectors) {
                        helper.survey(instr);
                    }
                }
            }
        }
        if (undefined) {
            UndefinedValues.pin(builder);
        }
    }

    private static boolean hasVectors(MachineFunction function) {
        for (int id = 0; id < function.vregCount(); id++) {
            if (function.vreg(id).type().isVector()) {
                return true;
            }
        }
        return false;
    }

    private void legalize(MachineFunction function) {
        prepare(function);
        for (MachineBasicBlock block : function.blocks()) {
            splitPhis(block);
            visitRange(block, null, null, 0);
        }
        for (PhiSplitter split : phis) {
            MachineInstr phi = split.phi();
            for (int i = 1; i < phi.operandCount(); i += 2) {
                MachineBasicBlock from = phi.block(i + 1);
                MachineInstr end = from.firstTerminator();
                MachineInstr start = end == null ? from.last() : end.previous();
                builder.at(from, end).setPosition(phi.position());
                split.connect(builder, i);
                visitRange(from, start, end, 1);
            }
            phi.erase();
        }
        if (changed) {
            Cleanup.run(function);
        }
    }

    /** The old phis stay for now, to keep the inputs that come from later blocks alive. */
    private void splitPhis(MachineBasicBlock block) {
        MachineInstr body = block.firstNonPhi();
        int first = phis.size();
        for (MachineInstr phi = block.first(); phi != null && phi != body; phi = phi.next()) {
            if (!info.isRegisterType(phi.reg(0).type())) {
                phis.add(PhiSplitter.split(builder.before(phi), phi, info));
                changed = true;
            }
        }
        for (int i = first; i < phis.size(); i++) {
            phis.get(i).join(builder.before(phis.get(i).phi()).at(block, body));
        }
    }

    /** Visits what lies between two instructions, where null is the edge of the block. */
    private void visitRange(
            MachineBasicBlock block, @Nullable MachineInstr start, @Nullable MachineInstr end, int depth) {
        MachineInstr instr = start == null ? block.first() : start.next();
        while (instr != null && instr != end) {
            MachineInstr next = instr.next();
            visit(instr, depth);
            instr = next;
        }
    }

    private void visit(MachineInstr instr, int depth) {
        if (depth > 0 && instr.isDead()) {
            instr.erase();
            return;
        }
        MachineBasicBlock block = instr.parent();
        MachineInstr start = instr.previous();
        MachineInstr end = instr.next();
        builder.before(instr);
        if (traces && !info.isLegal(instr)) {
            log.debug("{}{}: {}", "  ".repeat(depth), Rewriter.describe(instr), helper.describeStep(instr));
        }
        if (instr.isPhi()) {
            return;
        }
        VReg[] results = helper.step(instr, depth);
        if (results != null) {
            for (int i = 0; i < results.length; i++) {
                instr.reg(i).replaceWith(results[i]);
            }
            instr.erase();
        }
        if (results != null || instr.previous() != start) {
            changed = true;
            visitRange(block, start, results == null ? instr : end, depth + 1);
        }
    }
}
