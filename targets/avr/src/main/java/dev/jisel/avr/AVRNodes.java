package dev.jisel.avr;

import static dev.jisel.mir.InstrDesc.Trait.*;

import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.OperandInfo;
import dev.jisel.mir.OperandInfo.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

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
                new InstrDesc(name, Stream.of(operands).map(OperandInfo::of).toList(), traits, List.of());
        ALL.add(node);
        return node;
    }
}
