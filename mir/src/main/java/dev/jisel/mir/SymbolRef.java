package dev.jisel.mir;

/**
 * The address of a symbol plus an offset.
 *
 * @param modifier a target's word for how the address is used, such as {@code GOTPCREL} or {@code hi}; empty for none
 */
public record SymbolRef(Symbol symbol, long offset, String modifier) implements MachineOperand {
    public SymbolRef(Symbol symbol) {
        this(symbol, 0, "");
    }

    public SymbolRef plus(long more) {
        return new SymbolRef(symbol, offset + more, modifier);
    }

    public SymbolRef with(String other) {
        return new SymbolRef(symbol, offset, other);
    }
}
