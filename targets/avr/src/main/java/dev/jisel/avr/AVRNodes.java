package dev.jisel.avr;

import static dev.jisel.mir.InstrDesc.Trait.*;

import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.LLT;
import dev.jisel.mir.OperandInfo;
import dev.jisel.mir.OperandInfo.Kind;
import dev.jisel.mir.Operation;
import dev.jisel.mir.Register;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The operations that custom actions build and that patterns select. Each takes and gives whole values as their bytes,
 * low byte first, so one pattern sees a whole carry chain or a whole address.
 */
final class AVRNodes {
    static final List<InstrDesc> ALL = new ArrayList<>();

    /** The bytes of the left operand, then those of the right one. */
    static final InstrDesc SUM = node("SUM", Set.of(VARIADIC_DEFS, VARIADIC_USES), Kind.DEF);

    static final InstrDesc DIFFERENCE = node("DIFFERENCE", Set.of(VARIADIC_DEFS, VARIADIC_USES), Kind.DEF);
    static final InstrDesc COMPARISON = node("COMPARISON", Set.of(VARIADIC_USES, BOOLEAN), Kind.DEF, Kind.CONDITION);

    static final InstrDesc SYMBOL_ADDRESS = node("SYMBOL_ADDRESS", Set.of(), Kind.DEF, Kind.DEF, Kind.SYMBOL);
    static final InstrDesc FRAME_ADDRESS = node("FRAME_ADDRESS", Set.of(), Kind.DEF, Kind.DEF, Kind.STACK_OBJECT);

    /** From here on, the first two uses are an address. */
    static final InstrDesc LOAD = node("LOAD", Set.of(LOADS, VARIADIC_DEFS), Kind.DEF, Kind.USE, Kind.USE);

    static final InstrDesc FLASH_LOAD = node("FLASH_LOAD", Set.of(LOADS, VARIADIC_DEFS), Kind.DEF, Kind.USE, Kind.USE);
    static final InstrDesc STORE = node("STORE", Set.of(STORES, VARIADIC_USES), Kind.USE, Kind.USE);
    static final InstrDesc CALL_AT = node("CALL_AT", AVRInstructions.CALLS, Kind.USE, Kind.USE);
    static final InstrDesc TAIL_CALL_AT = node("TAIL_CALL_AT", AVRInstructions.LEAVES, Kind.USE, Kind.USE);

    private AVRNodes() {}

    private static InstrDesc node(String name, Set<Trait> traits, Kind... operands) {
        InstrDesc node =
                new InstrDesc(name, Stream.of(operands).map(OperandInfo::of).toList(), traits, List.of()) {
                    @Override
                    public @Nullable String fault(Operation instr) {
                        return AVRNodes.fault(instr);
                    }
                };
        ALL.add(node);
        return node;
    }

    private static @Nullable String fault(Operation node) {
        // Only the arguments and results of a call are physical.
        boolean calls = node.is(Trait.CALL) || node.is(Trait.RETURN);
        for (int i = calls ? node.defCount() : 0; i < (calls ? node.defCount() + 2 : node.operandCount()); i++) {
            if (node.operand(i) instanceof Register register
                    && !(register instanceof VReg value && value.type() == LLT.S8)) {
                return "operand " + i + " must be a virtual register of type s8";
            }
        }
        boolean paired = node.desc() == COMPARISON
                ? node.useCount() > 1
                        && node.useCount() % 2 == 1
                        && !node.condition(1).isFloat()
                : (node.desc() != SUM && node.desc() != DIFFERENCE) || node.useCount() == 2 * node.defCount();
        return paired ? null : "it takes the bytes of two integers of one size";
    }
}
