package dev.jisel.ir;

import org.jspecify.annotations.Nullable;

/** An integer of any width. */
public record IntType(int bits) implements Type {
    public static final IntType I1 = new IntType(1);
    public static final IntType I8 = new IntType(8);
    public static final IntType I16 = new IntType(16);
    public static final IntType I32 = new IntType(32);
    public static final IntType I64 = new IntType(64);

    public static IntType of(int bits) {
        return switch (bits) {
            case 1 -> I1;
            case 8 -> I8;
            case 16 -> I16;
            case 32 -> I32;
            case 64 -> I64;
            default -> new IntType(bits);
        };
    }

    // Written out, since a record's own equals and hashCode are slow to link in a cold JVM.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof IntType that && bits == that.bits;
    }

    @Override
    public int hashCode() {
        return bits;
    }

    @Override
    public String toString() {
        return "i" + bits;
    }
}
