package dev.jisel.mir;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The registers that an operand accepts, in order of preference, and the stack space that holds one of them. */
public final class RegisterClass {
    private final String name;
    private final RegisterBank bank;
    private final int spillBytes;
    private final List<PhysReg> registers;
    private final List<PhysReg> unallocated;
    private final long units;
    private final int file;

    public RegisterClass(String name, RegisterBank bank, int spillBytes, List<PhysReg> registers) {
        this(name, bank, spillBytes, registers, List.of());
    }

    /** The {@code unallocated} registers are accepted too, but no value of this class is given one. A copy may still lead to them. */
    public RegisterClass(
            String name, RegisterBank bank, int spillBytes, List<PhysReg> registers, List<PhysReg> unallocated) {
        this.unallocated = List.copyOf(unallocated);
        this.name = name;
        this.bank = bank;
        this.spillBytes = spillBytes;
        this.registers = List.copyOf(registers);
        this.units = PhysReg.unitsOf(registers);
        this.file = registers.isEmpty() ? 0 : registers.get(0).file();
        for (PhysReg register : registers) {
            if (register.file() != file) {
                throw new IllegalArgumentException("the registers of the class " + name + " lie in several files");
            }
        }
    }

    public String name() {
        return name;
    }

    public RegisterBank bank() {
        return bank;
    }

    public int spillBytes() {
        return spillBytes;
    }

    public List<PhysReg> registers() {
        return registers;
    }

    public long units() {
        return units;
    }

    /** The register file that all the registers lie in. */
    public int file() {
        return file;
    }

    /** The most preferred register that lies within these units, if any. */
    public @Nullable PhysReg firstIn(long allowed) {
        for (int i = 0; i < registers.size(); i++) {
            if ((registers.get(i).units() & ~allowed) == 0) {
                return registers.get(i);
            }
        }
        return null;
    }

    public boolean contains(PhysReg register) {
        return registers.contains(register);
    }

    /** Whether an operand of this class may be this register. */
    public boolean accepts(PhysReg register) {
        return contains(register) || unallocated.contains(register);
    }

    /** The register of this class that overlaps one which the class only accepts; else null. A copy between the two may be free. */
    public @Nullable PhysReg aliasOf(@Nullable PhysReg register) {
        for (int i = 0; register != null && !unallocated.isEmpty() && i < registers.size(); i++) {
            if (registers.get(i) != register && registers.get(i).overlaps(register)) {
                return registers.get(i);
            }
        }
        return null;
    }

    /** Whether a value of this class can serve, with no copy, where the other class is asked for. */
    public boolean satisfies(RegisterClass other) {
        return this == other || (bank == other.bank && file == other.file && (units & ~other.units) == 0);
    }

    @Override
    public String toString() {
        return name;
    }
}
