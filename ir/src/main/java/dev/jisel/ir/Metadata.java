package dev.jisel.ir;

import org.jspecify.annotations.Nullable;

/** A metadata argument of an intrinsic. Only a plain string is kept; for a node, {@code string} is null. */
public record Metadata(@Nullable String string) implements Value {
    @Override
    public Type type() {
        return SpecialType.METADATA;
    }
}
