package dev.jisel.regalloc.internal;

import dev.jisel.mir.ClobberSet;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.Register;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.RegisterInfo;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Proves an allocation right, knowing nothing of live ranges. It records what the final code does to registers and
 * slots, runs that symbolically over all paths, and checks that each operand's place holds the value that the
 * instruction named before allocation. A physical register in that earlier code counts as a value like any other.
 */
final class AllocationChecker {
    /** Something that the code does. */
    private interface Step {
        void apply(State state);
    }

    private final RegisterInfo registers;
    private final @Nullable ClobberSet plainCall;
    private final boolean enabled;
    private final Map<MachineBasicBlock, Node> nodes = new LinkedHashMap<>();
    private List<Step> steps = new ArrayList<>();
    private Node current = new Node();

    /** A block as it was before edges were split. */
    private static final class Node {
        final List<Step> steps = new ArrayList<>();
        final Map<MachineBasicBlock, Edge> edges = new LinkedHashMap<>();

        @Nullable
        State entry;

        @Nullable
        MachineBasicBlock landingPad;

        /** The state after the last call. */
        @Nullable
        State unwound;
    }

    private static final class Edge {
        final List<Step> steps = new ArrayList<>();
        final Map<MachineOperand, MachineOperand> phiInputs = new HashMap<>();
    }

    /** The values that each place is known to hold. The sets are never changed, so states can share them. */
    private final class State {
        final Map<MachineOperand, Set<MachineOperand>> places;
        final boolean strict;

        /** For each value, at least the places that hold it, so that a step need not look at all. Made on demand. */
        private @Nullable Map<MachineOperand, Set<MachineOperand>> holders;

        State(Map<MachineOperand, Set<MachineOperand>> places, boolean strict) {
            this.places = new HashMap<>(places);
            this.strict = strict;
        }

        /** A constant's place is the constant itself. */
        Set<MachineOperand> at(MachineOperand place) {
            return place instanceof VReg ? Set.of(place) : places.getOrDefault(place, Set.of());
        }

        void clobber(int file, long units) {
            for (PhysReg register : registers.registers()) {
                if ((register.unitsIn(file) & units) != 0) {
                    places.remove(register);
                }
            }
        }

        void write(MachineOperand place, Set<MachineOperand> values) {
            if (place instanceof PhysReg register) {
                clobber(register.file(), register.units());
            }
            put(place, values);
        }

        private void put(MachineOperand place, Set<MachineOperand> values) {
            places.put(place, values);
            if (holders != null) {
                values.forEach(value -> holders(value).add(place));
            }
        }

        private Set<MachineOperand> holders(MachineOperand value) {
            Map<MachineOperand, Set<MachineOperand>> known = holders;
            if (known == null) {
                known = new HashMap<>();
                holders = known;
                new HashMap<>(places).forEach(this::put);
            }
            return known.computeIfAbsent(value, key -> new HashSet<>());
        }

        /** Gives each key the value of its input, all at once; a key without a live input is then nowhere. */
        void rename(Map<MachineOperand, MachineOperand> inputs) {
            Map<MachineOperand, List<MachineOperand>> heirs = new HashMap<>();
            inputs.forEach((name, input) ->
                    heirs.computeIfAbsent(input, key -> new ArrayList<>()).add(name));
            Set<MachineOperand> affected = new HashSet<>();
            inputs.forEach((name, input) -> {
                affected.addAll(holders(name));
                affected.addAll(holders(input));
            });
            affected.retainAll(places.keySet());
            for (MachineOperand place : affected) {
                Set<MachineOperand> values = at(place);
                Set<MachineOperand> renamed = new HashSet<>();
                for (MachineOperand value : values) {
                    if (!inputs.containsKey(value)) {
                        renamed.add(value);
                    }
                    renamed.addAll(heirs.getOrDefault(value, List.of()));
                }
                put(place, renamed);
            }
        }

        /** Keeps only what another state knows too, and tells whether that changed anything. */
        boolean meet(State other) {
            boolean changed = false;
            for (Map.Entry<MachineOperand, Set<MachineOperand>> entry : places.entrySet()) {
                Set<MachineOperand> theirs = other.at(entry.getKey());
                if (theirs != entry.getValue() && !theirs.containsAll(entry.getValue())) {
                    Set<MachineOperand> common = new HashSet<>(entry.getValue());
                    common.retainAll(theirs);
                    entry.setValue(common);
                    changed = true;
                }
            }
            return changed;
        }
    }

    AllocationChecker(RegisterInfo registers, boolean enabled) {
        this.registers = registers;
        this.plainCall = enabled ? ClobberSet.ofC(registers) : null;
        this.enabled = enabled;
    }

    private Edge edge(MachineBasicBlock from, MachineBasicBlock to) {
        return Objects.requireNonNull(
                Objects.requireNonNull(nodes.get(from)).edges.get(to));
    }

    /** What is recorded next happens in this block. The first block is the entry. */
    void enterBlock(MachineBasicBlock block) {
        if (enabled) {
            Node node = new Node();
            block.successors().forEach(successor -> node.edges.put(successor, new Edge()));
            nodes.put(block, node);
            steps = node.steps;
            current = node;
            node.landingPad = block.unwindSuccessor();
        }
    }

    /** What is recorded next happens on this edge. */
    void enterEdge(MachineBasicBlock from, MachineBasicBlock to) {
        if (enabled) {
            steps = edge(from, to).steps;
        }
    }

    void phiInput(MachineInstr phi, int operand) {
        if (enabled) {
            edge(phi.block(operand + 1), phi.parent()).phiInputs.put(phi.operand(0), phi.operand(operand));
        }
    }

    void move(MachineOperand to, MachineOperand from) {
        if (enabled) {
            steps.add(state -> state.write(to, state.at(from)));
        }
    }

    /** Follows a move of a whole register: what a part of it held goes along, to a part of the other place. */
    void moveWithin(MachineOperand to, MachineOperand from) {
        if (enabled) {
            steps.add(state -> state.put(to, state.at(from)));
        }
    }

    void rename(MachineOperand result, MachineOperand source) {
        if (enabled) {
            steps.add(state -> state.rename(Map.of(result, source)));
        }
    }

    void use(MachineOperand value, MachineOperand place) {
        if (enabled && !(value instanceof PhysReg fixed && (fixed.units() == 0 || fixed == registers.stackPointer()))) {
            steps.add(state -> {
                if (state.strict && !state.at(place).contains(value)) {
                    throw new IllegalStateException("wrong allocation: " + value + " is read from " + place
                            + ", which holds " + state.at(place));
                }
            });
        }
    }

    /** Records an instruction that has its registers now, and had the {@code original} operands before. */
    void execute(MachineInstr instr, MachineOperand[] original) {
        if (!enabled) {
            return;
        }
        for (int i = original.length - 1; i >= 0; i--) {
            RegisterClass wanted = instr.info(i).registerClass();
            if (original[i] instanceof VReg value
                    && instr.operand(i) instanceof PhysReg register
                    && wanted != null
                    && !wanted.contains(register)
                    && !(wanted.accepts(register) && value.registerClass() != wanted)) {
                throw new IllegalStateException("wrong allocation: " + register + " is not in class " + wanted);
            }
            if (i >= instr.defCount() && original[i] instanceof Register) {
                use(original[i], instr.operand(i));
            }
        }
        for (int number = registers.fileCount() - 1; number >= 0; number--) {
            int file = number;
            long clobbered = instr.clobberedUnits(file, Objects.requireNonNull(plainCall));
            if (clobbered != 0) {
                steps.add(state -> state.clobber(file, clobbered));
            }
        }
        Node node = current;
        if (node.landingPad != null && instr.is(InstrDesc.Trait.CALL)) {
            steps.add(state -> node.unwound = new State(state.places, false));
        }
        for (int i = 0; i < instr.defCount(); i++) {
            MachineOperand value = original[i];
            MachineOperand place = instr.operand(i);
            // A constant is the same each time that it is computed, so older copies of it stay good.
            if (!instr.is(InstrDesc.Trait.REMATERIALIZABLE)) {
                rename(value, MachineOperand.Absent.NO_REGISTER);
            }
            steps.add(state -> state.write(place, Set.of(value)));
        }
    }

    /**
     * Checks what was recorded.
     *
     * @throws IllegalStateException if some operand may be read from a place that does not hold it
     */
    void check() {
        if (!enabled) {
            return;
        }
        State start = new State(Map.of(), false);
        registers.registers().forEach(register -> start.places.put(register, Set.of(register)));
        nodes.values().iterator().next().entry = start;
        Set<Node> stale = new HashSet<>(nodes.values());
        while (!stale.isEmpty()) {
            for (Node node : nodes.values()) {
                if (stale.remove(node)) {
                    run(node, false, stale);
                }
            }
        }
        for (Node node : nodes.values()) {
            run(node, true, stale);
        }
    }

    private void run(Node node, boolean strict, Set<Node> stale) {
        if (node.entry == null) {
            return;
        }
        State state = new State(node.entry.places, strict);
        node.steps.forEach(step -> step.apply(state));
        node.edges.forEach((block, edge) -> {
            State arriving = new State(
                    block == node.landingPad && node.unwound != null ? node.unwound.places : state.places, strict);
            edge.steps.forEach(step -> step.apply(arriving));
            arriving.rename(edge.phiInputs);
            if (block == node.landingPad) {
                // The unwinder has set some registers, which hold nothing else.
                for (PhysReg register : registers.registers()) {
                    arriving.places.putIfAbsent(register, Set.of(register));
                }
            }
            Node successor = Objects.requireNonNull(nodes.get(block));
            if (successor.entry == null || successor.entry.meet(arriving)) {
                stale.add(successor);
            }
            successor.entry = successor.entry != null ? successor.entry : arriving;
        });
    }
}
