package dev.jisel.legalizer;

import static dev.jisel.mir.Opcode.G_BUILD_VECTOR;
import static dev.jisel.mir.Opcode.G_UNMERGE_VALUES;

import dev.jisel.calllowering.LibcallLowering;
import dev.jisel.ir.InputError;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Operation;
import dev.jisel.mir.Site;
import dev.jisel.mir.VReg;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Takes single steps towards legality, for the legalizers of both selectors. The caller visits operations in order, and
 * what a step builds before the next one. So when an operation is reached, each of its operands is either in a register
 * or known as pieces.
 */
public final class LegalizerHelper {
    /** Far more steps than any chain of rules takes that comes to an end. */
    private static final int MAX_DEPTH = 100;

    private final LegalizerInfo info;
    private final Rewriter rewriter;
    private final BitSet usedWhole = new BitSet();

    /** The steps build with this builder, which the caller keeps in front of the operation. */
    public LegalizerHelper(CodeBuilder builder, LegalizerInfo info, LibcallLowering libcalls) {
        this.info = info;
        this.rewriter = new Rewriter(builder, info, libcalls);
    }

    /** Notes how an operation uses vectors. All of them are shown before the first step. */
    public void survey(Operation operation) {
        for (int i = operation.defCount(); i < operation.operandCount(); i++) {
            if (!(operation.operand(i) instanceof VReg value)) {
                continue;
            }
            Operation shuffled = operation.opcode() == G_BUILD_VECTOR ? value.definedBy(G_UNMERGE_VALUES) : null;
            if (shuffled != null && info.computesOnVectors()) {
                usedWhole.set(((VReg) shuffled.use(0)).id());
            } else if (value.type().isVector() && usesWhole(operation)) {
                usedWhole.set(value.id());
            }
        }
    }

    private boolean usesWhole(Operation operation) {
        return operation.opcode() == G_UNMERGE_VALUES
                ? operation.reg(0).type().isVector() && info.computesOnVectors()
                : info.computesOnVectors() || info.isLegal(operation);
    }

    /** The step that the rules ask for, in words. */
    public String describeStep(Operation operation) {
        Action action = info.decide(operation);
        return action.kind().name().toLowerCase(Locale.ROOT) + (action.type() == null ? "" : " to " + action.type());
    }

    /** Values that stand for the results of an operation with no need for it, such as constants; else null. */
    public VReg @Nullable [] fold(Operation operation) {
        return Folding.fold(rewriter, operation);
    }

    /**
     * Builds what stands for an operation.
     *
     * @param depth how many steps it took to get this operation
     * @return a value for each result, or the result itself if it is now known as pieces; null if the operation stays
     * @throws InputError if it cannot be legalized
     */
    public VReg @Nullable [] step(Operation instr, int depth) {
        rewriter.rewrite(instr);
        if (instr.is(InstrDesc.Trait.SITE)) {
            LiveValues.legalize(rewriter, new Site(instr));
            return null;
        }
        Action action = info.decide(instr);
        if (action == Action.LEGAL && VectorLowering.isBetterInLanes(rewriter, instr, depth > 0 ? null : usedWhole)) {
            action = Action.SCALARIZE;
        }
        boolean foldable = depth > 0 || instr.opcode() == G_UNMERGE_VALUES || instr.opcode() == G_BUILD_VECTOR;
        if (depth > MAX_DEPTH) {
            throw Rewriter.refusal(instr, "the rules make no progress on it");
        }
        try {
            VReg[] folded = foldable ? fold(instr) : null;
            return folded != null || action == Action.LEGAL ? folded : apply(action, instr);
        } catch (InputError error) {
            throw error.orAt(instr.position());
        }
    }

    private VReg[] apply(Action action, Operation instr) {
        Rewriter b = rewriter;
        return switch (action.kind()) {
            case WIDEN -> orLower(Widening.widen(b, instr, action.index(), action.newType()), instr);
            case NARROW -> orLower(Narrowing.narrow(b, instr, action.index(), action.newType()), instr);
            case SPLIT -> VectorLowering.isLaneWise(instr) ? split(action, instr) : lower(instr);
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

    private VReg[] split(Action action, Operation instr) {
        int lanes = action.type() == null ? 1 : action.newType().length();
        VReg[] results = action.type() == null || lanes > 1 ? null : VectorRegisters.rewrite(rewriter, instr);
        return results != null ? results : VectorLowering.split(rewriter, instr, lanes);
    }

    private VReg[] orLower(VReg @Nullable [] results, Operation instr) {
        return results == null ? lower(instr) : results;
    }

    private VReg[] lower(Operation instr) {
        Rewriter b = rewriter;
        if (VectorLowering.isLaneWise(instr)) {
            return VectorLowering.split(b, instr, 1);
        }
        return switch (instr.opcode()) {
            case G_PHI -> throw Rewriter.unsupported(instr);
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

    private VReg[] custom(CustomAction action, Operation instr) {
        MachineOperand[] before = instr.operands();
        CustomAction.Outcome outcome = action.apply(instr, rewriter);
        boolean updated = outcome instanceof CustomAction.Updated;
        if (updated == Arrays.equals(before, instr.operands())) {
            throw Rewriter.refusal(
                    instr,
                    updated
                            ? "its custom action says that it updated it, but changed no operand"
                            : "its custom action changed an operand, but does not say that it updated it");
        }
        if (updated) {
            return rewriter.repeat(instr, instr.operands());
        }
        if (!(outcome instanceof CustomAction.Replaced replaced)) {
            Action fallback = info.decideByDefault(instr);
            return apply(fallback == Action.LEGAL ? Action.UNSUPPORTED : fallback, instr);
        }
        VReg[] results = replaced.results().toArray(Rewriter.NONE);
        // The results of a call are physical registers, which what replaces it writes too.
        int expected = instr.is(InstrDesc.Trait.CALL) ? 0 : instr.defCount();
        if (results.length != expected) {
            throw Rewriter.refusal(instr, "its custom action gave " + results.length + " results, not " + expected);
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
