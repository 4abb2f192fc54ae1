package dev.jisel.mir;

import java.util.List;

/** A set of register units: one mask for each register file. It is immutable. */
public final class RegisterSet {
    public static final RegisterSet NONE = new RegisterSet(new long[0]);

    private final long[] masks;

    private RegisterSet(long[] masks) {
        this.masks = masks;
    }

    public static RegisterSet of(List<PhysReg> registers) {
        int files = 0;
        for (PhysReg register : registers) {
            files = Math.max(files, register.file() + 1);
        }
        long[] masks = new long[files];
        for (PhysReg register : registers) {
            masks[register.file()] |= register.units();
        }
        return files == 0 ? NONE : new RegisterSet(masks);
    }

    /** The units of the set that lie in a file. */
    public long units(int file) {
        return file < masks.length ? masks[file] : 0;
    }

    public boolean overlaps(PhysReg register) {
        return (units(register.file()) & register.units()) != 0;
    }

    public boolean overlaps(RegisterSet other) {
        for (int file = 0; file < masks.length; file++) {
            if ((masks[file] & other.units(file)) != 0) {
                return true;
            }
        }
        return false;
    }

    public boolean containsAll(RegisterSet other) {
        for (int file = 0; file < other.masks.length; file++) {
            if ((other.masks[file] & ~units(file)) != 0) {
                return false;
            }
        }
        return true;
    }

    public RegisterSet minus(RegisterSet other) {
        long[] rest = masks.clone();
        for (int file = 0; file < rest.length; file++) {
            rest[file] &= ~other.units(file);
        }
        return new RegisterSet(rest);
    }
}
