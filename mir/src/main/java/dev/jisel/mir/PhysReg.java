package dev.jisel.mir;

import java.util.List;

/**
 * A machine register. It occupies a set of up to 64 <em>units</em>; two registers overlap when they share one, so a
 * pair has the units of both its halves. A register with no units, such as the flags, is never allocated.
 */
public final class PhysReg extends Register {
    private final String name;
    private final int encoding;
    private final int dwarfNumber;
    private final long units;

    public PhysReg(String name, int encoding, int dwarfNumber, long units) {
        this.name = name;
        this.encoding = encoding;
        this.dwarfNumber = dwarfNumber;
        this.units = units;
    }

    public static long unitsOf(List<PhysReg> registers) {
        long units = 0;
        for (PhysReg register : registers) {
            units |= register.units;
        }
        return units;
    }

    public String name() {
        return name;
    }

    public int encoding() {
        return encoding;
    }

    public int dwarfNumber() {
        return dwarfNumber;
    }

    public long units() {
        return units;
    }

    @Override
    public String toString() {
        return "$" + name;
    }
}
