package dev.jisel.irtranslator.internal;

import static dev.jisel.mir.Opcode.*;

import dev.jisel.ir.BasicBlock;
import dev.jisel.ir.Condition;
import dev.jisel.ir.Instruction;
import dev.jisel.irtranslator.internal.SwitchPlan.Cluster;
import dev.jisel.irtranslator.internal.SwitchPlan.Range;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Lowers one switch to a binary search whose leaves are comparisons, bit tests and jump tables. */
final class Switches {
    private static final int LONGEST_CHAIN = 3;
    private static final int MOST_BIT_TESTS = 2;

    private final ControlFlow control;
    private final Values values;
    private final CodeBuilder builder;
    private final Instruction instruction;
    private final VReg value;
    private final MachineBasicBlock otherwise;
    private final long otherwiseWeight;

    /** Whether the default case is never taken. */
    private final boolean isExhaustive;

    Switches(ControlFlow control, Values values, Instruction instruction) {
        this.control = control;
        this.values = values;
        this.builder = values.builder();
        this.instruction = instruction;
        this.value = values.operand(instruction, 0);
        this.otherwise = control.head(instruction.block(1));
        this.isExhaustive = instruction.block(1).instructions().get(0).kind() == Instruction.Kind.UNREACHABLE;
        this.otherwiseWeight = ControlFlow.weight(instruction, 0, instruction.block(1));
    }

    void lower(boolean tables) {
        if (value.type().bits() <= Long.SIZE) {
            search(SwitchPlan.of(instruction, tables));
            return;
        }
        for (int i = 2; i < instruction.operandCount(); i += 2) {
            MachineBasicBlock next = control.newBlock();
            builder.branch(
                    builder.compare(Condition.EQ, value, values.operand(instruction, i)),
                    control.head(instruction.block(i + 1)),
                    1,
                    next,
                    1);
            control.enter(next);
        }
        builder.branch(otherwise);
    }

    private void search(List<Cluster> clusters) {
        if (clusters.isEmpty()) {
            builder.branch(otherwise);
        } else if (clusters.size() <= LONGEST_CHAIN) {
            for (int i = 0; i < clusters.size(); i++) {
                List<Cluster> rest = clusters.subList(i + 1, clusters.size());
                MachineBasicBlock next = rest.isEmpty() ? otherwise : control.newBlock();
                test(clusters.get(i), next, otherwiseWeight + weight(rest));
                if (!rest.isEmpty()) {
                    control.enter(next);
                }
            }
        } else {
            List<Cluster> lower = clusters.subList(0, clusters.size() / 2);
            List<Cluster> upper = clusters.subList(lower.size(), clusters.size());
            MachineBasicBlock below = control.newBlock();
            MachineBasicBlock above = control.newBlock();
            branch(
                    builder.compare(Condition.SLT, value, upper.get(0).low()),
                    below,
                    weight(lower),
                    above,
                    weight(upper));
            control.enter(below);
            search(lower);
            control.enter(above);
            search(upper);
        }
    }

    private void test(Cluster cluster, MachineBasicBlock miss, long missWeight) {
        long span = cluster.high() - cluster.low();
        // An index is extended anyway, and a load can do that for nothing.
        boolean extends32 = cluster.ranges().size() > 1
                && cluster.low() >= 0
                && value.type().bits() < Integer.SIZE
                && builder.function().pointerType().bits() >= Integer.SIZE;
        VReg whole = extends32 ? builder.resize(G_ZEXT, LLT.S32, value) : value;
        VReg index = cluster.low() == 0 || span == 0 ? whole : builder.binary(G_ADD, whole, -cluster.low());
        if (miss == otherwise && isExhaustive) {
            if (cluster.ranges().size() > 1) {
                jump(cluster, index);
            } else {
                builder.branch(control.head(cluster.ranges().get(0).target()));
            }
            return;
        }
        VReg hit = span == 0
                ? builder.compare(Condition.EQ, value, cluster.low())
                : builder.compare(Condition.ULE, index, span);
        boolean table = cluster.ranges().size() > 1;
        MachineBasicBlock target = table
                ? control.newBlock()
                : control.head(cluster.ranges().get(0).target());
        branch(hit, target, weight(List.of(cluster)), miss, missWeight);
        if (table) {
            control.enter(target);
            jump(cluster, index);
        }
    }

    /**
     * Where few blocks are reached, a constant with a bit for each value is quicker than a table; false if it is not.
     */
    private boolean testBits(Cluster cluster, VReg index) {
        LLT word = builder.function().pointerType().asScalar();
        if (word.bits() < Integer.SIZE || cluster.high() - cluster.low() >= word.bits()) {
            return false;
        }
        Map<BasicBlock, List<Range>> byTarget = new LinkedHashMap<>();
        for (Range range : cluster.ranges()) {
            byTarget.computeIfAbsent(range.target(), key -> new ArrayList<>()).add(range);
        }
        if (byTarget.size() > MOST_BIT_TESTS) {
            return false;
        }
        int left = byTarget.size();
        for (List<Range> ranges : byTarget.values()) {
            long bits = 0;
            for (Range range : ranges) {
                bits |= (-1L >>> (63 - (range.high() - range.low()))) << (range.low() - cluster.low());
            }
            VReg shifted = builder.binary(G_LSHR, builder.constant(word, bits), builder.resize(G_ZEXT, word, index));
            MachineBasicBlock next = --left == 0 ? otherwise : control.newBlock();
            branch(
                    builder.compare(Condition.NE, builder.binary(G_AND, shifted, 1), 0),
                    control.head(ranges.get(0).target()),
                    weight(List.of(new Cluster(ranges))),
                    next,
                    otherwiseWeight);
            if (left > 0) {
                control.enter(next);
            }
        }
        return true;
    }

    private void jump(Cluster cluster, VReg index) {
        if (testBits(cluster, index)) {
            return;
        }
        List<MachineBasicBlock> entries = new ArrayList<>();
        Map<MachineBasicBlock, Long> weights = new LinkedHashMap<>();
        for (Range range : cluster.ranges()) {
            while (entries.size() < range.low() - cluster.low()) {
                entries.add(otherwise);
                weights.putIfAbsent(otherwise, otherwiseWeight);
            }
            MachineBasicBlock target = control.head(range.target());
            entries.addAll(Collections.nCopies((int) (range.high() - range.low() + 1), target));
            weights.merge(target, range.weight(), Long::sum);
        }
        MachineFunction function = builder.function();
        builder.emit(
                G_BRJT,
                builder.resize(G_ZEXT, function.pointerType().asScalar(), index),
                function.addJumpTable(entries));
        weights.forEach((target, weight) -> builder.block().addSuccessor(target, clamp(weight)));
    }

    private void branch(
            VReg condition, MachineBasicBlock ifTrue, long trueWeight, MachineBasicBlock ifFalse, long falseWeight) {
        if (ifTrue == ifFalse) {
            builder.branch(ifTrue);
        } else {
            builder.branch(condition, ifTrue, clamp(trueWeight), ifFalse, clamp(falseWeight));
        }
    }

    private static long weight(List<Cluster> clusters) {
        long sum = 0;
        for (Cluster cluster : clusters) {
            for (Range range : cluster.ranges()) {
                sum += range.weight();
            }
        }
        return sum;
    }

    private static int clamp(long weight) {
        return (int) Math.min(weight, Integer.MAX_VALUE);
    }
}
