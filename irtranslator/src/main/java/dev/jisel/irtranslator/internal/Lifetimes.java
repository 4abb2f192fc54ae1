package dev.jisel.irtranslator.internal;

import dev.jisel.ir.BasicBlock;
import dev.jisel.ir.Function;
import dev.jisel.ir.FunctionBody;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.ToLongFunction;

/** Finds the variables on the stack that are never alive together, by their {@code llvm.lifetime} markers. */
final class Lifetimes {
    /** Only so many of the largest variables are looked at, which keeps the time linear. */
    private static final int MOST_VARIABLES = 512;

    private record Marker(Instruction variable, boolean starts) {}

    private final List<BasicBlock> order;
    private final List<List<Marker>> markers = new ArrayList<>();
    private final Set<Instruction> started = new LinkedHashSet<>();
    private final Map<Instruction, Integer> numbers = new HashMap<>();
    private final List<BitSet> conflicts = new ArrayList<>();

    private Lifetimes(List<BasicBlock> order) {
        this.order = order;
    }

    /**
     * The groups of variables that can each share one object, with the largest variable first.
     *
     * @param order the reachable blocks in reverse postorder
     * @param size the size of a variable that may share, and else 0
     * @param alike whether two variables may share at all
     */
    static List<List<Instruction>> groups(
            FunctionBody body,
            List<BasicBlock> order,
            ToLongFunction<Instruction> size,
            BiPredicate<Instruction, Instruction> alike) {
        Lifetimes lifetimes = new Lifetimes(order);
        if (!lifetimes.findMarkers() || lifetimes.started.size() < 2) {
            return List.of();
        }
        List<Instruction> variables = new ArrayList<>(body.blocks().get(0).instructions());
        variables.removeIf(variable -> !lifetimes.started.contains(variable) || size.applyAsLong(variable) == 0);
        variables.sort((one, other) -> Long.compare(size.applyAsLong(other), size.applyAsLong(one)));
        variables = variables.subList(0, Math.min(variables.size(), MOST_VARIABLES));
        for (Instruction variable : variables) {
            lifetimes.numbers.put(variable, lifetimes.conflicts.size());
            lifetimes.conflicts.add(new BitSet());
        }
        lifetimes.findConflicts(body.blocks().size());
        return lifetimes.colour(variables, alike);
    }

    /** False if the markers cannot be trusted: one names no single variable, or a call may return into an ended lifetime. */
    private boolean findMarkers() {
        for (BasicBlock block : order) {
            List<Marker> found = new ArrayList<>(0);
            markers.add(found);
            List<Instruction> instructions = block.instructions();
            for (int i = 0; i < instructions.size(); i++) {
                Instruction instruction = instructions.get(i);
                if (!(instruction.detail() instanceof Instruction.Call)) {
                    continue;
                }
                if (Calls.returnsTwice(instruction)) {
                    return false;
                }
                if (instruction.operand(0) instanceof Function callee
                        && callee.name().startsWith("llvm.lifetime.")) {
                    Value object = instruction.operand(instruction.operandCount() - 1);
                    if (object instanceof Instruction variable && variable.kind() == Instruction.Kind.ALLOCA) {
                        boolean starts = callee.name().startsWith("llvm.lifetime.start");
                        found.add(new Marker(variable, starts));
                        if (starts) {
                            started.add(variable);
                        }
                    } else if (object instanceof Instruction) {
                        return false;
                    }
                }
            }
        }
        return true;
    }

    /** Two variables conflict if one may be alive where the other starts. */
    private void findConflicts(int blockCount) {
        int[] places = new int[blockCount];
        BitSet[] aliveAtEntry = new BitSet[order.size()];
        for (int i = 0; i < order.size(); i++) {
            places[order.get(i).index()] = i;
            aliveAtEntry[i] = new BitSet();
        }
        BitSet pending = new BitSet();
        pending.set(0, order.size());
        for (int i = 0; i >= 0; i = pending.nextSetBit(pending.nextSetBit(i) < 0 ? 0 : i)) {
            pending.clear(i);
            BitSet alive = pass(markers.get(i), aliveAtEntry[i]);
            Instruction terminator = order.get(i).terminator();
            for (int edge = 0; edge < terminator.operandCount(); edge++) {
                if (terminator.operand(edge) instanceof BasicBlock successor) {
                    BitSet known = aliveAtEntry[places[successor.index()]];
                    int before = known.cardinality();
                    known.or(alive);
                    if (known.cardinality() > before) {
                        pending.set(places[successor.index()]);
                    }
                }
            }
        }
    }

    /** What may be alive after some markers. */
    private BitSet pass(List<Marker> passed, BitSet before) {
        BitSet alive = passed.isEmpty() ? before : (BitSet) before.clone();
        for (Marker marker : passed) {
            Integer number = numbers.get(marker.variable);
            if (number != null) {
                if (marker.starts) {
                    conflicts.get(number).or(alive);
                }
                alive.set(number, marker.starts);
            }
        }
        return alive;
    }

    /** Each variable joins the smallest group that takes it. */
    private List<List<Instruction>> colour(List<Instruction> variables, BiPredicate<Instruction, Instruction> alike) {
        List<List<Instruction>> groups = new ArrayList<>();
        int[] groupOf = new int[variables.size()];
        for (int i = 0; i < variables.size(); i++) {
            BitSet barred = new BitSet();
            for (int j = 0; j < i; j++) {
                if (conflicts.get(i).get(j) || conflicts.get(j).get(i)) {
                    barred.set(groupOf[j]);
                }
            }
            int group = barred.previousClearBit(groups.size() - 1);
            while (group >= 0 && !alike.test(groups.get(group).get(0), variables.get(i))) {
                group = barred.previousClearBit(group - 1);
            }
            if (group < 0) {
                group = groups.size();
                groups.add(new ArrayList<>(2));
            }
            groupOf[i] = group;
            groups.get(group).add(variables.get(i));
        }
        return groups;
    }
}
