package dev.jisel.mir.text;

import dev.jisel.ir.InputError;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.internal.debug.DebugField;
import dev.jisel.ir.internal.debug.DebugNode;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.VReg;
import dev.jisel.mir.internal.debug.DebugNote;
import dev.jisel.mir.internal.debug.MachineDebugInfo;
import dev.jisel.mir.internal.debug.Part;
import dev.jisel.mir.internal.debug.ValueLinks;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/** The lines of a body that hold debug info. They look like instructions, and are none. */
final class DebugText {
    static final String PREFIX = "DBG_";

    private DebugText() {}

    /** The lines about the function as a whole, which stand at its start. */
    static List<String> header(MachineFunction function, MachineDebugInfo debug) {
        List<String> lines = new ArrayList<>();
        for (ValueLinks.Link link : debug.links.settled()) {
            Object source = link.source() instanceof MachineOperand.Imm number ? number.value() : link.source();
            lines.add("DBG_VALUE " + source + ", " + text(link.part()));
        }
        debug.links.kept.forEach((value, slot) -> lines.add("DBG_KEPT " + slot + ", %ir." + value));
        for (StackObject object : function.frame().objects()) {
            MachineDebugInfo.Address address = debug.addresses.get(object);
            if (address != null) {
                lines.add("DBG_ADDRESS " + object + ", " + address.base() + ", " + address.offset());
            }
        }
        return lines;
    }

    static String text(DebugNote note) {
        if (note instanceof DebugNote.Holds holds) {
            return "DBG_HOLDS " + holds.place() + ", " + text(holds.part());
        }
        if (note instanceof DebugNote.Copied copy) {
            return "DBG_COPIED " + copy.to() + ", " + Objects.toString(copy.from(), "$noreg") + ", " + copy.bits();
        }
        return note instanceof DebugNote.Merged merged
                ? "DBG_MERGED %ir." + merged.instruction()
                : "DBG_FRAME " + Syntax.word((DebugNote.Frame) note);
    }

    private static String text(Part part) {
        return "%ir." + part.value() + ", " + part.offset() + ", " + part.bits();
    }

    /** What follows an instruction that comes from one of the IR. The line and the column are for the reader. */
    static String origin(MachineInstr instr, MachineDebugInfo debug) {
        Instruction origin = debug.origin(instr.position());
        DebugNode location = debug.location(instr.position());
        return (origin == null ? "" : " :: (from %ir." + origin.id() + ")")
                + (location == null
                        ? ""
                        : " ; line " + location.number(DebugField.LINE) + ":" + location.number(DebugField.COLUMN));
    }

    /** Reads what follows {@code from}. */
    static void readOrigin(Cursor in, MachineInstr instr, MachineFunction function) {
        MachineDebugInfo debug = required(in, function);
        debug.setOrigin(instr.position(), instruction(in, debug));
    }

    /** Reads a line that stands at the end of a block. */
    static void read(Cursor in, MachineBasicBlock block, Supplier<MachineOperand> operands) {
        MachineDebugInfo debug = required(in, block.function());
        int start = in.position();
        String word = in.word("debug info");
        if (word.equals("DBG_MERGED") || word.equals("DBG_FRAME")) {
            MachineDebugInfo.note(
                    block,
                    null,
                    word.equals("DBG_MERGED")
                            ? new DebugNote.Merged(instruction(in, debug).id())
                            : in.word("state of the frame", DebugNote.Frame.values()));
            return;
        }
        MachineOperand first = operands.get();
        in.expect(",");
        boolean isPlace = first instanceof PhysReg || first instanceof StackObject;
        if (word.equals("DBG_VALUE")
                && (first instanceof VReg || first instanceof MachineOperand.Imm || first instanceof StackObject)) {
            debug.links.all().add(new ValueLinks.Link(part(in), first));
        } else if (word.equals("DBG_KEPT") && first instanceof StackObject slot && slot.size() <= Long.BYTES) {
            debug.links.kept.put(id(in), slot);
        } else if (word.equals("DBG_HOLDS") && isPlace) {
            MachineDebugInfo.note(block, null, new DebugNote.Holds(first, part(in)));
        } else if (word.equals("DBG_COPIED") && isPlace) {
            MachineOperand from = operands.get();
            in.expect(",");
            MachineDebugInfo.note(
                    block,
                    null,
                    new DebugNote.Copied(first, from instanceof MachineOperand.Absent ? null : from, bits(in, 0)));
        } else if (word.equals("DBG_ADDRESS")
                && first instanceof StackObject object
                && operands.get() instanceof PhysReg base) {
            in.expect(",");
            debug.addresses.put(object, new MachineDebugInfo.Address(base, in.number(Long.MIN_VALUE, Long.MAX_VALUE)));
        } else {
            throw new InputError(start, "'" + word + "' is unknown, or cannot have these operands");
        }
    }

    private static MachineDebugInfo required(Cursor in, MachineFunction function) {
        MachineDebugInfo debug = function.debug();
        if (debug == null) {
            throw in.error("the function's IR has no debug info");
        }
        return debug;
    }

    private static Instruction instruction(Cursor in, MachineDebugInfo debug) {
        int start = in.position();
        int point = debug.points.of(id(in));
        if (point < 0) {
            throw new InputError(start, "the function's IR has no such instruction");
        }
        return debug.points.instruction(point);
    }

    private static int id(Cursor in) {
        in.expect("%ir.");
        return in.count(0, Integer.MAX_VALUE);
    }

    private static Part part(Cursor in) {
        int value = id(in);
        in.expect(",");
        int offset = bits(in, 0);
        in.expect(",");
        return new Part(value, offset, bits(in, 1));
    }

    private static int bits(Cursor in, int least) {
        return in.count(least, Integer.MAX_VALUE / 2);
    }
}
