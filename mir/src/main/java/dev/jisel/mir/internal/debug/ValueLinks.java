package dev.jisel.mir.internal.debug;

import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Says which virtual registers are the values that debug records name. A link is no use, so its register may be
 * replaced, cut into pieces or removed; {@link #settled} then looks for what is left of it.
 */
public final class ValueLinks {
    /** The casts, merges and pieces between a value and its registers are never more than a few. */
    private static final int DEEPEST = 12;

    /** A part is a virtual register, a constant, or the address of a stack object. */
    public record Link(Part part, MachineOperand source) {}

    /** The objects that hold an address from its definition on, by its id. Only unoptimized code has them. */
    public final Map<Integer, StackObject> kept = new TreeMap<>();

    private final Map<VReg, VReg[]> pieces = new HashMap<>();
    private final List<Link> links = new ArrayList<>();

    public List<Link> all() {
        return links;
    }

    /** Notes that a register has given way to these, low bits first. */
    public void split(VReg value, VReg[] parts) {
        // A vector whose lanes have grown is no longer laid out as the program's.
        if (parts.length > 0
                && (!value.type().isVector()
                        || parts[0].type().element().bits()
                                == value.type().element().bits())) {
            pieces.put(value, parts);
        }
    }

    /** The links to the registers that still have a definition, and to what is no register. */
    public List<Link> settled() {
        List<Link> settled = new ArrayList<>(links.size());
        for (Link link : links) {
            if (link.source instanceof VReg register) {
                trace(link.part, register, false, 0, settled);
            } else {
                settled.add(link);
            }
        }
        return settled;
    }

    /** Where the caller has put an argument, given the code that has just been built to receive it. */
    public List<DebugNote.Holds> arrival(Part part, VReg argument) {
        List<Link> found = new ArrayList<>();
        trace(part, argument, true, 0, found);
        List<DebugNote.Holds> places = new ArrayList<>(found.size());
        for (Link link : found) {
            places.add(new DebugNote.Holds(link.source, link.part));
        }
        return places;
    }

    private void trace(Part whole, VReg named, boolean arriving, int depth, List<Link> found) {
        VReg register = named.resolve();
        Part part = whole.slice(0, register.type().bits());
        Operation former = register.lastDefinition();
        VReg[] split = pieces.get(register);
        if (part.bits() <= 0 || depth > DEEPEST) {
            return;
        }
        if (!arriving && register.definition() != null) {
            found.add(new Link(part, register));
        } else if (split != null) {
            traceAll(part, split, arriving, depth, found);
        } else if (former != null && former.operand(0) == register) {
            trace(part, former, arriving, depth, found);
        }
    }

    private void traceAll(Part part, MachineOperand[] registers, boolean arriving, int depth, List<Link> found) {
        int offset = 0;
        for (MachineOperand operand : registers) {
            VReg register = (VReg) operand;
            trace(part.slice(offset, register.type().bits()), register, arriving, depth + 1, found);
            offset += register.type().bits();
        }
    }

    private void trace(Part part, Operation definition, boolean arriving, int depth, List<Link> found) {
        MachineOperand first = definition.useCount() > 0 ? definition.use(0) : MachineOperand.Absent.NO_REGISTER;
        switch (definition.opcode()) {
            case COPY, G_BITCAST, G_INTTOPTR, G_PTRTOINT, G_FREEZE, G_UNMERGE_VALUES, G_TRUNC, G_ANYEXT -> {
                boolean byLanes = definition.reg(0).type().isVector()
                        && (definition.opcode() == Opcode.G_TRUNC || definition.opcode() == Opcode.G_ANYEXT);
                if (first instanceof VReg source && !byLanes) {
                    trace(part, source, arriving, depth + 1, found);
                } else if (arriving && first instanceof PhysReg) {
                    found.add(new Link(part, first));
                }
            }
            case G_MERGE_VALUES, G_BUILD_VECTOR, G_CONCAT_VECTORS -> {
                MachineOperand[] uses = new MachineOperand[definition.useCount()];
                System.arraycopy(definition.operands(), 1, uses, 0, uses.length);
                traceAll(part, uses, arriving, depth, found);
            }
            case G_CONSTANT, G_FCONSTANT, G_FRAME_INDEX -> {
                if (!arriving && !(first instanceof MachineOperand.WideImm)) {
                    found.add(new Link(part, first));
                }
            }
            case G_LOAD -> {
                Operation address = arriving ? definition.reg(1).definedBy(Opcode.G_FRAME_INDEX) : null;
                if (address != null
                        && address.use(0) instanceof StackObject slot
                        && slot.kind() == StackObject.Kind.INCOMING) {
                    found.add(new Link(part, slot));
                }
            }
            default -> {}
        }
    }
}
