package dev.jisel.ir;

import org.jspecify.annotations.Nullable;

/** A metadata argument of an intrinsic. Only a string is kept, alone or as all that a tuple holds; for any other node, {@code string} is null. */
public record Metadata(@Nullable String string, boolean inTuple) implements Value {
    public Metadata(@Nullable String string) {
        this(string, false);
    }

    @Override
    public Type type() {
        return SpecialType.METADATA;
    }
}
