package dev.jisel.legalizer;

import static dev.jisel.mir.Opcode.G_BUILD_VECTOR;
import static dev.jisel.mir.Opcode.G_UNMERGE_VALUES;

import dev.jisel.calllowering.LibcallLowering;
import dev.jisel.ir.InputError;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Site;
import dev.jisel.mir.VReg;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.helpers.NOPLogger;

/**
 * Rewrites a function until the target's rules call all of it legal.
 *
 * <p>Instructions are visited in order, and what a step builds is visited before the next one. So when an instruction
 * is reached, each of its operands is either legal or known as {@link Pieces}.
 */
public final class Legalizer {
    /** Far more steps than any chain of rules takes that comes to an end. */
    private static final int MAX_DEPTH = 100;

    private final LegalizerInfo info;
    private final Rewriter rewriter;
    private final Logger log;
    private final PhiSplitter phis;
    private final BitSet looseLoads;
    private boolean changed;

    private Legalizer(Rewriter rewriter, BitSet looseLoads, Logger log) {
        this.info = rewriter.info();
        this.rewriter = rewriter;
        this.looseLoads = looseLoads;
        this.log = log;
        this.phis = new PhiSplitter(rewriter);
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
        Rewriter rewriter = new Rewriter(function, info, libcalls);
        new Legalizer(rewriter, Preparation.run(rewriter), log).legalize(function);
        function.properties().add(MachineFunction.Property.LEGALIZED);
    }

    private void legalize(MachineFunction function) {
        for (MachineBasicBlock block : function.blocks()) {
            visitRange(block, null, null, 0);
        }
        for (PhiSplitter.Split split : phis.splits()) {
            MachineInstr phi = split.phi();
            for (int i = 1; i < phi.operandCount(); i += 2) {
                MachineBasicBlock from = phi.block(i + 1);
                MachineInstr end = from.firstTerminator();
                MachineInstr start = end == null ? from.last() : end.previous();
                rewriter.at(from, end).setPosition(phi.position());
                phis.connect(split, i);
                visitRange(from, start, end, 1);
            }
            phi.erase();
        }
        if (changed) {
            Cleanup.run(function);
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
        if (instr.is(InstrDesc.Trait.SITE)) {
            MachineInstr before = instr.previous();
            rewriter.before(instr);
            LiveValues.legalize(rewriter, new Site(instr));
            changed = true;
            visitRange(instr.parent(), before, instr, depth + 1);
            return;
        }
        Action action = info.decide(instr);
        if (action == Action.LEGAL && VectorLowering.isBetterInLanes(rewriter, instr, looseLoads)) {
            action = Action.SCALARIZE;
        }
        boolean foldable = depth > 0 || instr.opcode() == G_UNMERGE_VALUES || instr.opcode() == G_BUILD_VECTOR;
        if (action == Action.LEGAL && !foldable) {
            return;
        }
        if (depth > MAX_DEPTH) {
            throw Rewriter.refusal(instr, "the rules make no progress on it");
        }
        MachineBasicBlock block = instr.parent();
        MachineInstr start = instr.previous();
        rewriter.before(instr);
        VReg[] results = foldable ? Folding.fold(rewriter, instr) : null;
        if (results == null) {
            if (action == Action.LEGAL) {
                return;
            }
            if (log.isDebugEnabled()) {
                log.debug(
                        "{}{}: {}{}",
                        "  ".repeat(depth),
                        Rewriter.describe(instr),
                        action.kind(),
                        action.type() == null ? "" : " to " + action.type());
            }
            try {
                results = apply(action, instr);
            } catch (InputError error) {
                throw error.orAt(instr.position());
            }
        }
        changed = true;
        if (instr.isPhi() && results[0] == instr.reg(0)) {
            // It stays for now, to keep the inputs that come from later blocks alive.
            return;
        }
        MachineInstr end = instr.next();
        for (int i = 0; i < results.length; i++) {
            instr.reg(i).replaceWith(results[i]);
        }
        instr.erase();
        visitRange(block, start, end, depth + 1);
    }

    /** Takes one step. The results stand for those of the instruction; one that is now known as pieces, for itself. */
    private VReg[] apply(Action action, MachineInstr instr) {
        Rewriter b = rewriter;
        return switch (action.kind()) {
            case WIDEN -> orLower(Widening.widen(b, instr, action.index(), action.newType()), instr);
            case NARROW -> orLower(Narrowing.narrow(b, instr, action.index(), action.newType()), instr);
            case SPLIT ->
                VectorLowering.isLaneWise(instr)
                        ? VectorLowering.split(
                                b,
                                instr,
                                action.type() == null ? 1 : action.newType().length())
                        : lower(instr);
            case SOFTEN -> orLower(Softening.soften(b, instr), instr);
            case LIBCALL ->
                VectorLowering.isLaneWise(instr)
                        ? VectorLowering.split(b, instr, 1)
                        : Rewriter.one(Libcalls.call(b, instr));
            case LOWER -> lower(instr);
            case CUSTOM -> custom(Objects.requireNonNull(action.custom()), instr);
            case LEGAL, UNSUPPORTED -> throw Rewriter.unsupported(instr);
        };
    }

    private VReg[] orLower(VReg @Nullable [] results, MachineInstr instr) {
        return results == null ? lower(instr) : results;
    }

    private VReg[] lower(MachineInstr instr) {
        Rewriter b = rewriter;
        if (VectorLowering.isLaneWise(instr)) {
            return VectorLowering.split(b, instr, 1);
        }
        return switch (instr.opcode()) {
            case G_PHI -> Rewriter.one(phis.split(instr));
            case G_FREEZE -> Rewriter.one(instr.reg(1));
            case COPY -> Casts.copy(b, instr);
            case G_IMPLICIT_DEF -> Rewriter.one(Constants.undefined(b, instr));
            case G_CONSTANT, G_FCONSTANT -> Rewriter.one(Constants.lower(b, instr));
            case G_ANYEXT, G_ZEXT, G_SEXT -> Rewriter.one(IntegerArtifacts.extend(b, instr));
            case G_TRUNC -> Rewriter.one(IntegerArtifacts.truncate(b, instr));
            case G_MERGE_VALUES -> Rewriter.one(IntegerArtifacts.merge(b, instr));
            case G_UNMERGE_VALUES ->
                ((VReg) instr.use(0)).type().isVector()
                        ? VectorLowering.unmerge(b, instr)
                        : IntegerArtifacts.unmerge(b, instr);
            case G_BITCAST, G_PTRTOINT, G_INTTOPTR -> Rewriter.one(Casts.lower(b, instr));
            case G_BUILD_VECTOR, G_CONCAT_VECTORS -> Rewriter.one(VectorLowering.assemble(b, instr));
            case G_EXTRACT_VECTOR_ELT -> Rewriter.one(VectorLowering.extract(b, instr));
            case G_INSERT_VECTOR_ELT -> Rewriter.one(VectorLowering.insert(b, instr));
            case G_LOAD, G_ZEXTLOAD, G_SEXTLOAD, G_STORE -> MemoryLowering.lower(b, instr);
            case G_DYN_STACKALLOC -> Rewriter.one(MemoryLowering.allocate(b, instr));
            default ->
                FloatLowering.handles(instr.opcode())
                        ? Rewriter.one(FloatLowering.lower(b, instr))
                        : IntegerLowering.lower(b, instr);
        };
    }

    private VReg[] custom(CustomAction action, MachineInstr instr) {
        if (!(action.apply(instr, rewriter) instanceof CustomAction.Replaced replaced)) {
            Action fallback = info.decideByDefault(instr);
            rewriter.before(instr);
            return apply(fallback == Action.LEGAL ? Action.UNSUPPORTED : fallback, instr);
        }
        VReg[] results = replaced.results().toArray(Rewriter.NONE);
        if (results.length != instr.defCount()) {
            throw Rewriter.refusal(
                    instr, "its custom action gave " + results.length + " results, not " + instr.defCount());
        }
        for (int i = 0; i < results.length; i++) {
            if (results[i] == instr.reg(i)) {
                throw Rewriter.refusal(instr, "the rules make no progress on it");
            }
            if (results[i].type() != instr.reg(i).type()) {
                throw Rewriter.refusal(
                        instr,
                        "its custom action gave a result of type " + results[i].type() + ", not "
                                + instr.reg(i).type());
            }
        }
        return results;
    }
}
