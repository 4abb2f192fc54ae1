package dev.jisel.ir;

import org.jspecify.annotations.Nullable;

/** An opaque pointer. */
public record PointerType(int addressSpace) implements Type {
    public static final PointerType PTR = new PointerType(0);

    // Written out, since a record's own equals and hashCode are slow to link in a cold JVM.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PointerType that && addressSpace == that.addressSpace;
    }

    @Override
    public int hashCode() {
        return ~addressSpace;
    }

    @Override
    public String toString() {
        return addressSpace == 0 ? "ptr" : "ptr addrspace(" + addressSpace + ")";
    }
}
