package dev.jisel.regalloc.internal;

import dev.jisel.ir.internal.IntList;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.VReg;
import dev.jisel.mir.analysis.BlockFrequencies;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Merges the bundles that phis, tied operands and copies connect, in the hottest blocks first. */
final class Coalescer {
    private static final int MOST_RANGES = 32;

    private record Move(Bundle to, Bundle from, float frequency, boolean mergeable) {}

    private Coalescer() {}

    /** The instructions are those that connect values, last first. */
    static void run(
            MachineFunction function,
            Positions positions,
            List<MachineInstr> instructions,
            @Nullable Bundle[] bundles) {
        BlockFrequencies frequencies = function.analyses().frequencies();
        // After a second return from setjmp, a value must still be where the first return left it.
        boolean allowed = !function.frame().has(FrameInfo.Flag.RETURNS_TWICE);
        List<Move> moves = new ArrayList<>();
        List<Move> copies = new ArrayList<>();
        for (int index = instructions.size() - 1; index >= 0; index--) {
            MachineInstr instr = instructions.get(index);
            for (int i = instr.defCount(); i < instr.operandCount(); i++) {
                if (instr.operand(i) instanceof VReg source) {
                    int result = instr.isPhi() || instr.opcode() == Opcode.COPY
                            ? 0
                            : instr.info(i).tiedTo();
                    if (result >= 0 && instr.operand(result) instanceof VReg destination) {
                        Bundle from = Objects.requireNonNull(bundles[source.id()]);
                        boolean keepApart = from.recipe != null
                                && (instr.opcode() == Opcode.COPY
                                        || source.useCount() > 1
                                        || from.recipe.opcode() == Opcode.IMPLICIT_DEF);
                        (instr.opcode() == Opcode.COPY && source.registerClass() == destination.registerClass()
                                        ? copies
                                        : moves)
                                .add(new Move(
                                        Objects.requireNonNull(bundles[destination.id()]),
                                        from,
                                        frequencies.of(instr.isPhi() ? instr.block(i + 1) : instr.parent()),
                                        allowed && !keepApart));
                    }
                }
            }
        }
        moves.sort((one, other) -> Float.compare(other.frequency, one.frequency));
        for (Move move : moves) {
            merge(move);
        }
        // A copy in front of a call spares its source a register that has to be saved.
        for (Move copy : copies) {
            if (!crossesCall(copy.to, positions) || crossesCall(copy.from, positions)) {
                merge(copy);
            }
        }
    }

    private static void merge(Move move) {
        Bundle to = move.to.root();
        Bundle from = move.from.root();
        if (to != from && !(move.mergeable && Bundle.merge(to, from))) {
            to.partner = to.partner != null ? to.partner : from;
            from.partner = from.partner != null ? from.partner : to;
        }
    }

    /** A bundle in very many ranges is taken to. */
    private static boolean crossesCall(Bundle bundle, Positions positions) {
        IntList bounds = bundle.root().whole.bounds;
        boolean crosses = bounds.size > 2 * MOST_RANGES;
        for (int i = 0; !crosses && i < bounds.size; i += 2) {
            crosses = positions.calls.countUpTo(bounds.get(i + 1) - 1) > positions.calls.countUpTo(bounds.get(i));
        }
        return crosses;
    }
}
