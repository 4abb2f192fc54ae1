package dev.jisel.isel;

/** A variable of a pattern. It holds one operand, or the several that make up an address. */
public final class Capture {
    static final int COUNT = 5;

    final int slot;
    private final String name;

    Capture(int slot, String name) {
        this.slot = slot;
        this.name = name;
    }

    @Override
    public String toString() {
        return name;
    }
}
