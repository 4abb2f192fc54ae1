package dev.jisel.ir;

/** An opaque pointer. */
public record PointerType(int addressSpace) implements Type {
    public static final PointerType PTR = new PointerType(0);

    @Override
    public String toString() {
        return addressSpace == 0 ? "ptr" : "ptr addrspace(" + addressSpace + ")";
    }
}
