package dev.jisel.mir;

import java.util.Collection;
import java.util.List;

/** A machine register. It occupies a set of <em>units</em> in one <em>register file</em>, which has up to 64 of them. Two
 * registers overlap when they share a unit, so a pair has the units of both its halves. A register with no units, such as
 * the flags, is never allocated. A target with more than 64 units has several files, such as one for each bank.
 */
public final class PhysReg extends Register {
    private final String name;
    private final int encoding;
    private final int dwarfNumber;
    private final int file;
    private final long units;

    /** A register of file 0. */
    public PhysReg(String name, int encoding, int dwarfNumber, long units) {
        this(name, encoding, dwarfNumber, 0, units);
    }

    public PhysReg(String name, int encoding, int dwarfNumber, int file, long units) {
        this.file = file;
        this.name = name;
        this.encoding = encoding;
        this.dwarfNumber = dwarfNumber;
        this.units = units;
    }

    /** The units of registers that lie in one file. */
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

    public int file() {
        return file;
    }

    /** The units, if the register lies in this file, and else none. */
    public long unitsIn(int file) {
        return this.file == file ? units : 0;
    }

    public boolean overlaps(PhysReg other) {
        return (units & other.unitsIn(file)) != 0;
    }

    /** Whether this is one of some registers, or overlaps one. */
    public boolean overlapsAny(Collection<PhysReg> others) {
        for (PhysReg other : others) {
            if (other == this || overlaps(other)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public String toString() {
        return "$" + name;
    }
}
