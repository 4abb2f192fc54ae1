package dev.jisel.irtranslator.internal;

import static dev.jisel.mir.Opcode.*;

import dev.jisel.calllowering.Leaf;
import dev.jisel.ir.BasicBlock;
import dev.jisel.ir.Condition;
import dev.jisel.ir.Constant;
import dev.jisel.ir.FunctionBody;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.Value;
import dev.jisel.ir.internal.DepthFirst;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Translates blocks, branches and phis. One IR block may become several machine blocks. */
final class ControlFlow {
    static final int LIKELY = 2000;
    private static final int DEEPEST_CONDITION = 4;

    private final FunctionBody body;
    private final Values values;
    private final CodeBuilder builder;
    private final MachineFunction function;
    private final @Nullable MachineBasicBlock[] heads;
    /** The IR blocks in the order of their translation. The machine blocks of each follow its head. */
    private final List<BasicBlock> entered = new ArrayList<>();

    private final List<PendingPhi> phis = new ArrayList<>();
    /** What the blocks in front of a landing pad, and those behind a {@code callbr}, have received. */
    private final Map<MachineBasicBlock, List<VReg>> landed = new HashMap<>();

    private final Set<String> labelled = new HashSet<>();

    private final AssemblyResults assemblyResults;

    /** Each edge of a {@code callbr} defines its results anew, so each block into which they live has phis for them. */
    private Map<BasicBlock, Set<Instruction>> liveJumps = Map.of();

    private final Map<Arrival, List<VReg>> arrivals = new HashMap<>();

    private record Arrival(BasicBlock block, Instruction jump) {}

    private record PendingPhi(Instruction phi, MachineBasicBlock block, List<VReg> results) {}

    ControlFlow(FunctionBody body, Values values) {
        this.body = body;
        this.values = values;
        this.builder = values.builder();
        this.function = builder.function();
        this.heads = new MachineBasicBlock[body.blocks().size()];
        this.assemblyResults = new AssemblyResults(body);
    }

    AssemblyResults assemblyResults() {
        return assemblyResults;
    }

    /** The reachable blocks. Of a block's successors, the one that comes first in the text tends to come first. */
    List<BasicBlock> reversePostorder() {
        int[][] successors = new int[heads.length][];
        for (BasicBlock block : body.blocks()) {
            Instruction terminator = block.terminator();
            int[] targets = new int[terminator.operandCount()];
            int count = 0;
            // Last to first, so that a block's first successor follows it.
            for (int i = targets.length - 1; i >= 0; i--) {
                if (terminator.operand(i) instanceof BasicBlock successor) {
                    targets[count++] = successor.index();
                }
            }
            successors[block.index()] = Arrays.copyOf(targets, count);
        }
        List<BasicBlock> order = new ArrayList<>(heads.length);
        for (int index : new DepthFirst(successors).reversePostorder()) {
            order.add(body.blocks().get(index));
        }
        liveJumps = assemblyResults.liveJumps(order);
        return order;
    }

    /** The machine block where an IR block starts. */
    MachineBasicBlock head(BasicBlock block) {
        MachineBasicBlock head = heads[block.index()];
        if (head == null) {
            head = newBlock();
            heads[block.index()] = head;
        }
        return head;
    }

    /** A further machine block for the current IR block. It joins the function when it is entered. */
    MachineBasicBlock newBlock() {
        return function.newBlock();
    }

    void enter(BasicBlock block) {
        entered.add(block);
        enter(head(block));
        if (!liveJumps.isEmpty()) {
            for (Instruction jump : liveJumps.getOrDefault(block, Set.of())) {
                phi(jump);
                arrivals.put(new Arrival(block, jump), values.leaves(jump));
            }
        }
    }

    void enter(MachineBasicBlock block) {
        builder.enter(block);
    }

    /** The weight of an edge: as the branch states it, or else low if it leads nowhere. */
    static int weight(Instruction terminator, int edge, BasicBlock target) {
        if (terminator.detail() instanceof Instruction.Weights stated) {
            return (int) Math.min(stated.weights().get(edge) + 1, Integer.MAX_VALUE);
        }
        return target.terminator().kind() == Instruction.Kind.UNREACHABLE ? 1 : LIKELY;
    }

    void branch(Instruction branch) {
        BasicBlock last = branch.block(branch.operandCount() - 1);
        if (branch.operandCount() == 1 || branch.block(1) == last) {
            builder.branch(head(last));
        } else {
            branchOn(
                    branch.operand(0),
                    0,
                    head(branch.block(1)),
                    weight(branch, 0, branch.block(1)),
                    head(last),
                    weight(branch, 1, last));
        }
    }

    /** Branches on each comparison of an {@code and} or an {@code or} in turn. */
    private void branchOn(
            Value condition,
            int depth,
            MachineBasicBlock ifTrue,
            int trueWeight,
            MachineBasicBlock ifFalse,
            int falseWeight) {
        if (!(condition instanceof Instruction both) || !isChainOfComparisons(both, depth)) {
            builder.branch(values.condition(condition), ifTrue, trueWeight, ifFalse, falseWeight);
            return;
        }
        boolean and = isAnd(both);
        MachineBasicBlock second = newBlock();
        int early = (and ? falseWeight : trueWeight) / 2 + 1;
        int late = (int) Math.min(Integer.MAX_VALUE, (long) early + (and ? trueWeight : falseWeight));
        branchOn(
                both.operand(0),
                depth + 1,
                and ? second : ifTrue,
                and ? late : early,
                and ? ifFalse : second,
                and ? early : late);
        enter(second);
        branchOn(secondOf(both), depth + 1, ifTrue, and ? trueWeight : early, ifFalse, and ? early : falseWeight);
    }

    private static boolean isAnd(Instruction both) {
        return both.kind() == Instruction.Kind.AND
                || (both.kind() == Instruction.Kind.SELECT && isConstant(both.operand(2), false));
    }

    private static boolean isConstant(Value value, boolean truth) {
        return value instanceof Constant.Int constant
                ? (constant.value() != 0) == truth
                : !truth && value instanceof Constant.Zero;
    }

    private static Value secondOf(Instruction both) {
        return both.operand(both.kind() == Instruction.Kind.SELECT && !isAnd(both) ? 2 : 1);
    }

    private static boolean isChainOfComparisons(Instruction both, int depth) {
        boolean or = both.kind() == Instruction.Kind.OR
                || (both.kind() == Instruction.Kind.SELECT && isConstant(both.operand(1), true));
        return (or || isAnd(both))
                && depth < DEEPEST_CONDITION
                && (isTest(both.operand(0), depth) || isTest(secondOf(both), depth));
    }

    private static boolean isTest(Value value, int depth) {
        return value instanceof Instruction test
                && (test.detail() instanceof Instruction.Comparison || isChainOfComparisons(test, depth + 1));
    }

    /**
     * An indirect edge cannot be split, so each gets a block of its own, which bears the destination's label. Where an
     * earlier {@code indirectbr} has claimed a label, this one compares the address with it and branches directly.
     */
    void indirectBranch(Instruction branch) {
        VReg address = values.operand(branch, 0);
        Set<BasicBlock> destinations = new LinkedHashSet<>();
        for (int i = 1; i < branch.operandCount(); i++) {
            destinations.add(branch.block(i));
        }
        List<BasicBlock> claimed = new ArrayList<>();
        for (BasicBlock destination : destinations) {
            if (labelled.add(destination.name())) {
                claimed.add(destination);
            } else {
                MachineBasicBlock next = newBlock();
                VReg label = values.codeAddress(address.type(), label(destination.name()));
                builder.branch(
                        builder.compare(Condition.EQ, address, label), head(destination), 1, next, destinations.size());
                enter(next);
            }
        }
        MachineBasicBlock source = builder.block();
        builder.emit(G_BRINDIRECT, address);
        for (BasicBlock destination : claimed) {
            MachineBasicBlock landing = newBlock();
            landing.setAddressLabel(label(destination.name()));
            source.addSuccessor(landing, 1);
            enter(landing);
            builder.branch(head(destination));
        }
    }

    private Symbol label(String block) {
        return Symbol.of(new Constant.BlockAddress(body.function(), block));
    }

    /** Gives the value of a {@code landingpad} or a {@code callbr} for the edge from the current block. */
    void pass(List<VReg> leaves) {
        landed.put(builder.block(), leaves);
    }

    /** Starts a {@code phi} or a {@code landingpad}, or joins the results of a {@code callbr}. */
    void phi(Instruction phi) {
        if (phi.type() == SpecialType.TOKEN) {
            return; // The landing pad of a statepoint, which only names it.
        }
        List<VReg> results = new ArrayList<>(1);
        for (Leaf leaf : Leaf.of(phi.type(), values.layout())) {
            results.add(builder.phi(leaf.type()));
        }
        values.define(phi, results);
        phis.add(new PendingPhi(phi, builder.block(), results));
    }

    /** Builds the phis, now that all their inputs exist, and places the labels that no indirect branch leads to. */
    void finish() {
        Value[] incoming = new Value[heads.length];
        int[] origins = new int[function.blockIdCount()];
        int last = -1;
        for (MachineBasicBlock block : function.blocks()) {
            if (last + 1 < entered.size() && head(entered.get(last + 1)) == block) {
                last++;
            }
            origins[block.id()] = entered.get(last).index();
        }
        for (int i = phis.size() - 1; i >= 0; i--) {
            complete(phis.get(i), incoming, origins);
        }
        Set<String> addressTaken = body.function().addressTakenBlocks();
        for (BasicBlock block : addressTaken.isEmpty() ? List.<BasicBlock>of() : body.blocks()) {
            if (addressTaken.contains(block.name()) && labelled.add(block.name())) {
                if (heads[block.index()] == null) {
                    enter(block);
                    builder.emit(G_TRAP);
                }
                head(block).setAddressLabel(label(block.name()));
            }
        }
    }

    private void complete(PendingPhi pending, Value[] incoming, int[] origins) {
        Instruction phi = pending.phi;
        builder.setPosition(phi.position());
        boolean isPhi = phi.kind() == Instruction.Kind.PHI;
        for (int i = 0; isPhi && i < phi.operandCount(); i += 2) {
            incoming[phi.block(i + 1).index()] = phi.operand(i);
        }
        List<MachineBasicBlock> predecessors = pending.block.predecessors();
        VReg[][] inputs = new VReg[pending.results.size()][predecessors.size()];
        for (int edge = 0; edge < predecessors.size(); edge++) {
            MachineBasicBlock predecessor = predecessors.get(edge);
            builder.beforeBranch(predecessor);
            BasicBlock origin = body.blocks().get(origins[predecessor.id()]);
            Value value = isPhi ? incoming[origin.index()] : phi;
            List<VReg> leaves = Objects.requireNonNull(
                    value instanceof Instruction jump && jump.kind() == Instruction.Kind.CALLBR
                            ? jump == origin.terminator()
                                    ? landed.get(predecessor)
                                    : arrivals.get(new Arrival(origin, jump))
                            : isPhi ? values.leaves(value) : landed.get(predecessor));
            for (int leaf = 0; leaf < inputs.length; leaf++) {
                inputs[leaf][edge] = leaves.get(leaf);
            }
        }
        for (int leaf = inputs.length - 1; leaf >= 0; leaf--) {
            builder.completePhi(pending.block, pending.results.get(leaf), Arrays.asList(inputs[leaf]));
        }
    }
}
