package dev.jisel.mir;

import org.jspecify.annotations.Nullable;

/** A register file. Moving a value from one bank to another takes an instruction of its own. */
public record RegisterBank(String name) {
    // Spelled out, because a cold JVM is slow to link the methods of a record.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RegisterBank that && name.equals(that.name);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String toString() {
        return name;
    }
}
