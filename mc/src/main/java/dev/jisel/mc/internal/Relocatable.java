package dev.jisel.mc.internal;

import org.jspecify.annotations.Nullable;

/** A number that the linker works out: a symbol, perhaps minus another, plus an offset. */
public record Relocatable(String plus, @Nullable String minus, long offset) {
    public static Relocatable address(String symbol) {
        return new Relocatable(symbol, null, 0);
    }

    public static Relocatable distance(String from, String to) {
        return new Relocatable(to, from, 0);
    }
}
