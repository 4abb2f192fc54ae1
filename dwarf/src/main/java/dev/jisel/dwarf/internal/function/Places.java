package dev.jisel.dwarf.internal.function;

import dev.jisel.ir.internal.IntList;
import dev.jisel.mc.internal.CodeMarks;
import dev.jisel.mir.ClobberSet;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.internal.debug.DebugNote;
import dev.jisel.mir.internal.debug.Part;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds when each register and slot holds which part of a value. It runs the final code over all paths, from the notes
 * that say where values appear and how they are copied. So a value is found until the last of its copies is
 * overwritten, and not only until its last use.
 */
final class Places {
    /** That a place holds a part. */
    private static final class Fact {
        final int id;
        final MachineOperand place;
        final Holdings holdings;
        int since;

        Fact(int id, MachineOperand place, Holdings holdings) {
            this.id = id;
            this.place = place;
            this.holdings = holdings;
        }
    }

    /** The facts about one part, and the times in which they are true. */
    static final class Holdings {
        final Part part;
        private final Map<MachineOperand, Fact> facts = new HashMap<>(4);
        private final List<Stay> stays = new ArrayList<>(2);

        /** The start and the end of each stay that is chosen, and its place. */
        private final IntList bounds = new IntList();

        private final List<MachineOperand> chosen = new ArrayList<>(2);

        private Holdings(Part part) {
            this.part = part;
        }

        /** Of several places, takes the one that keeps the part longest. */
        private void choose() {
            stays.sort(null);
            int time = 0;
            for (int next = 0; next < stays.size(); ) {
                time = Math.max(time, stays.get(next).from);
                Stay best = stays.get(next);
                for (; next < stays.size() && stays.get(next).from <= time; next++) {
                    best = stays.get(next).to > best.to ? stays.get(next) : best;
                }
                if (best.to > time) {
                    bounds.add(time);
                    bounds.add(best.to);
                    chosen.add(best.place);
                    time = best.to;
                }
            }
        }

        @Nullable
        MachineOperand placeAt(int time) {
            int index = bounds.countUpTo(time);
            return index % 2 == 1 ? chosen.get(index / 2) : null;
        }

        /** The next time at which the place is another. */
        int nextChange(int time) {
            int index = bounds.countUpTo(time);
            return index < bounds.size ? bounds.get(index) : Integer.MAX_VALUE;
        }
    }

    private record Stay(int from, int to, MachineOperand place) implements Comparable<Stay> {
        @Override
        public int compareTo(Stay other) {
            return from - other.from;
        }
    }

    /** The times from which stack objects can be addressed, in turn with those from which they cannot. */
    final IntList frameChanges = new IntList();

    private final ClobberSet plainCall;
    private final Map<Integer, List<Holdings>> byValue = new HashMap<>();
    private final List<Fact> facts = new ArrayList<>();

    /** The state of the run: the facts that are true, by their ids and by their places. Id 0 says that the frame stands. */
    private final BitSet current = new BitSet();

    private final List<Fact> inRegisters = new ArrayList<>();
    private final Map<MachineOperand, List<Fact>> inSlots = new HashMap<>();
    private int time;
    private boolean recording;
    private boolean leaving;

    /** The facts at the start of each block that has been reached, by its id. */
    private final int[] @Nullable [] entries;

    private final BitSet stale = new BitSet();

    Places(MachineFunction function, ClobberSet plainCall) {
        this.plainCall = plainCall;
        this.entries = new int[function.blockIdCount()][];
        facts.add(new Fact(0, MachineOperand.Absent.NO_REGISTER, new Holdings(new Part(-1, 0, 0))));
        reach(function.entry(), new int[0]);
        while (!stale.isEmpty()) {
            for (MachineBasicBlock block : function.blocks()) {
                if (stale.get(block.id())) {
                    stale.clear(block.id());
                    run(block);
                }
            }
        }
        enter(new int[0]);
        time = 0;
        recording = true;
        function.blocks().forEach(this::run);
        enter(new int[0]);
        byValue.values().forEach(parts -> parts.forEach(Holdings::choose));
    }

    List<Holdings> of(int value) {
        return byValue.getOrDefault(value, List.of());
    }

    private void run(MachineBasicBlock block) {
        int[] entry = entries[block.id()];
        enter(entry == null ? new int[0] : entry);
        leaving = false;
        take(block.debugNotes());
        MachineBasicBlock pad = recording ? null : block.unwindSuccessor();
        int[] unwound = null;
        for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
            if (CodeMarks.isCode(instr)) {
                if (recording && current.get(0) == (frameChanges.size % 2 == 0)) {
                    frameChanges.add(time);
                }
                int end = time + 2;
                time += instr.is(Trait.CALL) ? 1 : 2;
                overwrite(instr);
                time = end;
                current.set(0, current.get(0) && !leaving);
            } else {
                overwrite(instr);
            }
            unwound = pad != null && instr.is(Trait.CALL) ? snapshot() : unwound;
            take(instr.debugNotes());
        }
        if (!recording) {
            int[] exit = snapshot();
            for (MachineBasicBlock successor : block.successors()) {
                reach(successor, successor == pad && unwound != null ? unwound : exit);
            }
        }
    }

    private int[] snapshot() {
        int[] ids = new int[current.cardinality()];
        for (int i = 0, id = current.nextSetBit(0); id >= 0; id = current.nextSetBit(id + 1)) {
            ids[i++] = id;
        }
        return ids;
    }

    /** At the start of a block, only that is true which is true on all ways there. */
    private void reach(MachineBasicBlock block, int[] arriving) {
        int[] known = entries[block.id()];
        int[] common = known == null ? arriving : new int[known.length];
        int count = 0;
        for (int i = 0, j = 0; known != null && i < known.length; i++) {
            while (j < arriving.length && arriving[j] < known[i]) {
                j++;
            }
            if (j < arriving.length && arriving[j] == known[i]) {
                common[count++] = known[i];
            }
        }
        if (known == null || count < known.length) {
            entries[block.id()] = known == null ? arriving : Arrays.copyOf(common, count);
            stale.set(block.id());
        }
    }

    private void enter(int[] ids) {
        int next = 0;
        for (int id = current.nextSetBit(1); id >= 0; id = current.nextSetBit(id + 1)) {
            while (next < ids.length && ids[next] < id) {
                next++;
            }
            if (next == ids.length || ids[next] != id) {
                Fact fact = facts.get(id);
                neighbours(fact.place).remove(fact);
                end(fact);
            }
        }
        current.set(0, ids.length > 0 && ids[0] == 0);
        for (int id : ids) {
            begin(facts.get(id));
        }
    }

    /** The true facts among which those about a place are. */
    private List<Fact> neighbours(MachineOperand place) {
        return place instanceof PhysReg ? inRegisters : inSlots.computeIfAbsent(place, key -> new ArrayList<>(2));
    }

    private void begin(Fact fact) {
        if (!current.get(fact.id)) {
            current.set(fact.id);
            neighbours(fact.place).add(fact);
            fact.since = time;
        }
    }

    private void end(Fact fact) {
        current.clear(fact.id);
        if (recording && fact.since < time) {
            fact.holdings.stays.add(new Stay(fact.since, time, fact.place));
        }
    }

    private void overwrite(MachineInstr instr) {
        int file = -1;
        long units = 0;
        for (int i = inRegisters.size() - 1; i >= 0; i--) {
            PhysReg register = (PhysReg) inRegisters.get(i).place;
            if (register.file() != file) {
                file = register.file();
                units = instr.clobberedUnits(file, plainCall);
                for (int result = 0; result < instr.defCount(); result++) {
                    units |= instr.operand(result) instanceof PhysReg written ? written.unitsIn(file) : 0;
                }
            }
            if ((register.units() & units) != 0) {
                end(inRegisters.remove(i));
            }
        }
    }

    private void take(List<DebugNote> notes) {
        for (int i = 0; i < notes.size(); i++) {
            DebugNote note = notes.get(i);
            if (note instanceof DebugNote.Holds holds) {
                put(holds.place(), holdings(holds.part()));
            } else if (note instanceof DebugNote.Copied copy) {
                copy(copy);
            } else if (note instanceof DebugNote.Frame change) {
                leaving = change == DebugNote.Frame.LEAVING;
                current.set(0, current.get(0) || !leaving);
            }
        }
    }

    private void copy(DebugNote.Copied copy) {
        if (copy.to() instanceof StackObject) {
            neighbours(copy.to()).forEach(this::end);
            neighbours(copy.to()).clear();
        }
        MachineOperand from = copy.from();
        List<Fact> sources = from == null ? List.of() : neighbours(from);
        for (int i = sources.size() - 1; i >= 0; i--) {
            Fact source = sources.get(i);
            if (isSamePlace(source.place, from) && source.holdings.part.bits() <= copy.bits()) {
                put(copy.to(), source.holdings);
            }
        }
    }

    /** A register and its own low part are one place. */
    private static boolean isSamePlace(MachineOperand one, @Nullable MachineOperand other) {
        return one == other
                || (one instanceof PhysReg first
                        && other instanceof PhysReg second
                        && Long.lowestOneBit(first.units()) == Long.lowestOneBit(second.unitsIn(first.file())));
    }

    private void put(MachineOperand place, Holdings holdings) {
        // Nothing says when a register without units is overwritten.
        if (place instanceof PhysReg register && (register.units() == 0 || register.dwarfNumber() < 0)) {
            return;
        }
        Fact fact = holdings.facts.get(place);
        if (fact == null) {
            fact = new Fact(facts.size(), place, holdings);
            facts.add(fact);
            holdings.facts.put(place, fact);
        }
        begin(fact);
    }

    private Holdings holdings(Part part) {
        List<Holdings> parts = byValue.computeIfAbsent(part.value(), key -> new ArrayList<>(1));
        for (Holdings known : parts) {
            if (known.part.offset() == part.offset() && known.part.bits() == part.bits()) {
                return known;
            }
        }
        parts.add(new Holdings(part));
        return parts.get(parts.size() - 1);
    }
}
