package dev.jisel.mir.verifier;

import dev.jisel.ir.InputError;
import dev.jisel.ir.Names;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineDescription;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.text.MirPrinter;

/** The function that is being verified: where its blocks lie, and how to name a place in it. */
final class Subject {
    final MachineFunction function;
    final MachineDescription target;
    /** For each block id, one more than the place in the layout; 0 for a block that is not in it. */
    private final int[] places;

    Subject(MachineFunction function, MachineDescription target) {
        this.function = function;
        this.target = target;
        this.places = new int[function.blockIdCount()];
        if (function.blocks().isEmpty()) {
            throw fault("it has no blocks");
        }
        for (int i = 0; i < function.blocks().size(); i++) {
            MachineBasicBlock block = function.blocks().get(i);
            if (block.function() != function) {
                throw fault(block, "it belongs to another function");
            }
            if (places[block.id()] != 0) {
                throw fault(block, "it is in the layout twice");
            }
            places[block.id()] = i + 1;
        }
    }

    boolean has(MachineFunction.Property property) {
        return function.properties().contains(property);
    }

    /** The place of a block in the layout, or -1. */
    int place(MachineBasicBlock block) {
        return block.function() == function ? places[block.id()] - 1 : -1;
    }

    InputError fault(String fault) {
        return error(InputError.NO_POSITION, "", fault);
    }

    InputError fault(MachineBasicBlock block, String fault) {
        MachineInstr last = block.last();
        return error(last == null ? InputError.NO_POSITION : last.position(), ", bb." + block.id(), fault);
    }

    InputError fault(MachineInstr instr, String fault) {
        return error(
                instr.position(), ", bb." + instr.parent().id() + ", '" + MirPrinter.print(instr, target) + "'", fault);
    }

    private InputError error(int position, String place, String fault) {
        return new InputError(position, "in @" + Names.quoted(function.symbol().name()) + place + ": " + fault);
    }
}
