package dev.jisel.dwarf.internal.function;

import dev.jisel.ir.LocalValue;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.internal.debug.MachineDebugInfo;
import dev.jisel.mir.internal.debug.Part;
import dev.jisel.mir.internal.debug.ValueLinks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Says where values are at one time, and keeps track of how long all its answers stay true. */
final class Moment {
    /** A part that a register or a slot holds, or else that is a constant or the address of a stack object. */
    record Found(Part part, MachineOperand source, boolean held) implements Comparable<Found> {
        @Override
        public int compareTo(Found other) {
            return part.offset() != other.part.offset()
                    ? part.offset() - other.part.offset()
                    : other.part.bits() - part.bits();
        }
    }

    private final MachineDebugInfo debug;
    private final Places places;
    private final Map<Integer, List<Found>> fixed = new HashMap<>();
    private int time;
    private int until;
    private boolean assumesFrame;

    Moment(MachineDebugInfo debug, Places places) {
        this.debug = debug;
        this.places = places;
        for (ValueLinks.Link link : debug.links.all()) {
            fixed.computeIfAbsent(link.part().value(), key -> new ArrayList<>(1))
                    .add(new Found(link.part(), link.source(), false));
        }
        debug.links.kept.forEach((value, slot) ->
                fixed.put(value, List.of(new Found(new Part(value, 0, Byte.SIZE * (int) slot.size()), slot, true))));
    }

    /** Goes to a time. With {@code assumesFrame}, variables in the frame are said to be there in the prologue too. */
    void moveTo(int time, boolean assumesFrame) {
        this.time = time;
        this.assumesFrame = assumesFrame;
        this.until = Integer.MAX_VALUE;
    }

    int until() {
        return until;
    }

    /** The parts of a value that can be had, lowest first. They may overlap. */
    List<Found> find(LocalValue value) {
        List<Found> found = new ArrayList<>(1);
        for (Found part : fixed.getOrDefault(value.id(), List.of())) {
            if (!(part.source instanceof StackObject object) || canAddress(object, assumesFrame)) {
                found.add(part);
            }
        }
        for (Places.Holdings holdings : places.of(value.id())) {
            MachineOperand place = holdings.placeAt(time);
            until = Math.min(until, holdings.nextChange(time));
            if (place != null && (!(place instanceof StackObject slot) || canAddress(slot, false))) {
                found.add(new Found(holdings.part, place, true));
            }
        }
        found.sort(null);
        return found;
    }

    private boolean canAddress(StackObject object, boolean always) {
        if (always || !debug.addresses.containsKey(object)) {
            return debug.addresses.containsKey(object);
        }
        int changes = places.frameChanges.countUpTo(time);
        until = changes < places.frameChanges.size ? Math.min(until, places.frameChanges.get(changes)) : until;
        return changes % 2 == 1;
    }

    MachineDebugInfo.Address address(StackObject object) {
        return Objects.requireNonNull(debug.addresses.get(object));
    }
}
