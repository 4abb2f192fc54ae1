package dev.jisel.riscv;

import dev.jisel.irtranslator.AssemblyDialect;
import dev.jisel.mir.LLT;
import dev.jisel.mir.PhysReg;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The constraints and the modifiers of inline assembly. */
record RISCVAssemblyDialect(RISCVSubtarget subtarget, RISCVRegisters registers) implements AssemblyDialect {
    @Override
    public @Nullable PhysReg reservedRegister(String name) {
        return switch (name) {
            case "sp", "x2" -> RISCVRegisters.SP;
            case "fp", "s0", "x8" -> RISCVRegisters.FP;
            case "zero", "x0", "gp", "x3", "tp", "x4" -> register(name);
            default -> null;
        };
    }

    @Override
    public boolean isUnused(String name) {
        return name.matches("v\\d+|vtype|vl|vxsat|vxrm|fflags|frm|fcsr|sf\\.vcix_state");
    }

    @Override
    public List<PhysReg> registersFor(char letter) {
        List<PhysReg> allowed = new ArrayList<>(
                letter == 'r' ? registers.gpr.registers() : letter == 'f' ? registers.fpr.registers() : List.of());
        allowed.removeAll(List.of(RISCVRegisters.FP, RISCVRegisters.S1));
        return allowed;
    }

    /** With {@code c} in front, a code allows only the registers that compressed instructions can name. */
    @Override
    public List<List<PhysReg>> placesFor(String code, LLT type) {
        if (!code.matches("(\\^c)?[rfR]")) {
            return AssemblyDialect.super.placesFor(code, type);
        }
        char letter = code.charAt(code.length() - 1);
        List<PhysReg> allowed = registersFor(letter == 'R' ? 'r' : letter);
        allowed.removeIf(register -> code.length() > 1 && register.encoding() / 8 != 1);
        boolean pair = letter == 'R' || (letter == 'r' && type.bits() == 64 && !subtarget.is64());
        return AssemblyDialect.runs(allowed, pair ? 2 : 1);
    }

    @Override
    public boolean signExtends(LLT type) {
        return type == LLT.S32;
    }

    @Override
    public boolean isSymbol(String code) {
        return code.equals("S");
    }

    @Override
    public boolean reaches(char letter, long offset) {
        return offset == 0 || (letter == 'm' && fits('I', offset));
    }

    @Override
    public boolean fits(char letter, long value) {
        return switch (letter) {
            case 'I' -> value >= -2048 && value < 2048;
            case 'J' -> value == 0;
            case 'K' -> value >>> 5 == 0;
            default -> false;
        };
    }

    @Override
    public boolean isMemory(char letter) {
        return letter == 'A';
    }

    @Override
    public @Nullable PhysReg register(String name) {
        for (PhysReg register : registers.info.registers()) {
            if (register != RISCVRegisters.SP
                    && (name.equals(register.name())
                            || name.equals((RISCVRegisters.isFloat(register) ? "f" : "x") + register.encoding()))) {
                return register;
            }
        }
        return null;
    }

    @Override
    public @Nullable LLT carrier(PhysReg register, LLT type) {
        if (RISCVRegisters.isFloat(register)) {
            return subtarget.floats().contains(type) ? type : null;
        }
        return register != RISCVRegisters.SCRATCH && type.bits() <= subtarget.xlen() ? subtarget.word() : null;
    }

    @Override
    public @Nullable String spell(PhysReg register, LLT type, String modifier) {
        return switch (modifier) {
            case "", "z" -> register.name();
            case "i" -> "";
            case "N" -> Integer.toString(register.encoding());
            case "a" -> memory(register, "");
            default -> null;
        };
    }

    @Override
    public @Nullable String memory(PhysReg address, String modifier) {
        return memory(address, 0, modifier);
    }

    @Override
    public @Nullable String memory(PhysReg base, long offset, String modifier) {
        return modifier.matches("a?") ? offset + "(" + base.name() + ")" : null;
    }

    @Override
    public @Nullable String immediate(String text, String modifier) {
        return switch (modifier) {
            case "", "a" -> text;
            case "z" -> text.equals("0") ? "zero" : text;
            case "i" -> "i";
            default -> null;
        };
    }
}
