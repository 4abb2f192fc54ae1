package dev.jisel.dag.internal;

import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.RegisterBank;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.VReg;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Orders a block's nodes from the bottom up; a glued run goes as one. Of the runs whose users are all placed, it takes
 * the last in program order, unless placing another right above its user frees a register.
 */
public final class Scheduler {
    /** A run of glued nodes. */
    private static final class Unit implements Comparable<Unit> {
        final List<SDNode> nodes = new ArrayList<>(2);
        int waitingUsers;
        boolean placed;

        @Override
        public int compareTo(Unit other) {
            return other.nodes.get(0).order - nodes.get(0).order;
        }
    }

    private final SelectionDAG dag;
    private final Unit[] units;
    /** By id, the values that the placed nodes use and that are defined further up. */
    private final BitSet live;

    private final Map<RegisterBank, Integer> pressure = new HashMap<>(4);
    private final PriorityQueue<Unit> ready = new PriorityQueue<>();
    private final ArrayDeque<Unit> released = new ArrayDeque<>();
    private final List<SDNode> placed = new ArrayList<>();

    private Scheduler(SelectionDAG dag, BitSet live) {
        this.dag = dag;
        this.units = new Unit[dag.nodes().size()];
        this.live = live;
    }

    public static void run(FunctionDAGs dags) {
        BitSet live = new BitSet(dags.function().vregCount());
        // A bit set is slow to clear its highest bit.
        live.set(dags.function().vregCount());
        for (SelectionDAG dag : dags.all()) {
            new Scheduler(dag, live).schedule();
        }
    }

    private void schedule() {
        List<SDNode> nodes = dag.nodes();
        for (SDNode node : nodes) {
            SDNode glue = node.glue();
            units[node.order] = glue == null ? new Unit() : units[glue.order];
            units[node.order].nodes.add(node);
        }
        for (SDNode node : nodes) {
            for (int edge = 0; edge < node.edgeCount(); edge++) {
                Unit used = used(node, edge);
                if (used != null) {
                    used.waitingUsers++;
                }
            }
        }
        for (SDNode node : nodes) {
            if (node.glue() == null && units[node.order].waitingUsers == 0) {
                ready.add(units[node.order]);
            }
        }
        for (Unit unit = ready.poll(); unit != null; unit = ready.poll()) {
            place(unit);
            for (Unit next = released.pollLast(); next != null && !isEnd(unit); next = released.pollLast()) {
                if (isBetterHere(next)) {
                    place(next);
                }
            }
            released.clear();
        }
        if (placed.size() != nodes.size()) {
            throw new IllegalStateException("the DAG of " + dag.block() + " has a cycle");
        }
        Collections.reverse(placed);
        dag.setNodes(placed);
    }

    /** Nothing may come between the branches at the end of a block. */
    private boolean isEnd(Unit unit) {
        SDNode first = unit.nodes.get(0);
        return first.is(InstrDesc.Trait.TERMINATOR)
                && first.chainCount() > 0
                && first.chain(0).is(InstrDesc.Trait.TERMINATOR);
    }

    private @Nullable Unit used(SDNode node, int edge) {
        SDNode used = node.predecessor(edge);
        return used == null || units[used.order] == units[node.order] ? null : units[used.order];
    }

    private void place(Unit unit) {
        if (unit.placed) {
            return;
        }
        unit.placed = true;
        for (int i = unit.nodes.size() - 1; i >= 0; i--) {
            SDNode node = unit.nodes.get(i);
            placed.add(node);
            for (int operand = 0; operand < node.operandCount(); operand++) {
                boolean isUse = operand >= node.defCount();
                if (node.producer(operand) != null && live.get(node.reg(operand).id()) != isUse) {
                    VReg value = node.reg(operand);
                    live.set(value.id(), isUse);
                    pressure.merge(value.registerClass().bank(), isUse ? 1 : -1, Integer::sum);
                }
            }
            for (int edge = 0; edge < node.edgeCount(); edge++) {
                Unit used = used(node, edge);
                if (used != null && --used.waitingUsers == 0) {
                    ready.add(used);
                    released.add(used);
                }
            }
        }
    }

    /** Whether a unit ends more live ranges than it starts, or as many where its bank is running out of registers. */
    private boolean isBetterHere(Unit unit) {
        int freed = 0;
        boolean tight = false;
        for (SDNode node : unit.nodes) {
            if (node.isToken() || node.hasEffects() || (node.isCopy() && node.chainCount() > 0)) {
                return false;
            }
            for (int i = 0; i < node.operandCount(); i++) {
                SDNode producer = node.producer(i);
                if (producer != null
                        && i < node.defCount()
                        && live.get(node.reg(i).id())) {
                    RegisterClass registers = node.reg(i).registerClass();
                    freed++;
                    tight |= pressure.getOrDefault(registers.bank(), 0)
                            >= registers.registers().size();
                } else if (producer != null
                        && units[producer.order] != unit
                        && !live.get(node.reg(i).id())) {
                    freed--;
                }
            }
        }
        return freed > 0 || (freed == 0 && tight);
    }
}
