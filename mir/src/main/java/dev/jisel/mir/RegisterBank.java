package dev.jisel.mir;

/** A register file. Moving a value from one bank to another takes an instruction of its own. */
public record RegisterBank(String name) {
    @Override
    public String toString() {
        return name;
    }
}
