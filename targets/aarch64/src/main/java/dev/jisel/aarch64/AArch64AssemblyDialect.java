package dev.jisel.aarch64;

import static dev.jisel.aarch64.AArch64Registers.*;
import static dev.jisel.mir.LLT.*;

import dev.jisel.irtranslator.AssemblyDialect;
import dev.jisel.mir.LLT;
import dev.jisel.mir.PhysReg;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The constraints and the modifiers of inline assembly. */
record AArch64AssemblyDialect() implements AssemblyDialect {
    @Override
    public List<PhysReg> registersFor(char letter) {
        return switch (letter) {
            case 'r' -> GPR.registers();
            case 'w' -> FPR.registers();
            case 'x' -> V.subList(0, 16);
            case 'y' -> VECTOR_ARGUMENTS;
            default -> List.of();
        };
    }

    @Override
    public List<List<PhysReg>> placesFor(String code, LLT type) {
        return switch (code) {
            case "r" -> AssemblyDialect.runs(GPR.registers(), type.bits() == 128 && !type.isVector() ? 2 : 1);
            case "@3Uci" -> AssemblyDialect.runs(X.subList(8, 12), 1);
            case "@3Ucj" -> AssemblyDialect.runs(X.subList(12, 16), 1);
            default -> AssemblyDialect.super.placesFor(code, type);
        };
    }

    @Override
    public boolean isSymbol(String code) {
        return code.equals("S");
    }

    @Override
    public String comment() {
        return "//";
    }

    @Override
    public boolean fits(char letter, long value) {
        return switch (letter) {
            case 'I' -> Immediate.ARITH.fits(value, Size.D);
            case 'J' -> Immediate.ARITH.fits(-value, Size.D);
            case 'K', 'M' ->
                value >>> 32 == 0 && (letter == 'K' ? Immediate.MASK : Immediate.WIDE).encodes(value, Size.S);
            case 'L', 'N' -> (letter == 'L' ? Immediate.MASK : Immediate.WIDE).encodes(value, Size.D);
            case 'Z', 'z' -> value == 0;
            default -> false;
        };
    }

    @Override
    public boolean isMemory(char letter) {
        return letter == 'Q';
    }

    @Override
    public @Nullable PhysReg register(String name) {
        if (!name.matches("[wx]([12]?\\d|30)|[vqdshbz]([12]?\\d|3[01])")) {
            return name.equals("fp") ? FP : name.equals("lr") ? LR : null;
        }
        return ("wx".indexOf(name.charAt(0)) >= 0 ? X : V).get(Integer.parseInt(name.substring(1)));
    }

    @Override
    public @Nullable PhysReg reservedRegister(String name) {
        return switch (name) {
            case "sp" -> SP;
            case "fp", "x29" -> FP;
            case "x18" -> X.get(18);
            default -> null;
        };
    }

    @Override
    public boolean isUnused(String name) {
        return name.matches("nzcv|pn?\\d+|ffr|fpcr|fpmr|vg|za|zt0");
    }

    @Override
    public @Nullable String readFlag(String condition, PhysReg register) {
        return Immediate.CONDITIONS.contains(condition) || condition.equals("cs") || condition.equals("cc")
                ? "cset\t" + AArch64Registers.spell(register, 'w') + ", " + condition
                : null;
    }

    /** Frames may overwrite {@code x16} between the copy of an operand and its use. */
    @Override
    public @Nullable LLT carrier(PhysReg register, LLT type) {
        if (!isVector(register)) {
            return register != IP0 && type.bits() <= 64 ? S64 : null;
        }
        if (!type.isVector()) {
            return type.bits() > 128 ? null : type.isFloat() ? type : type.bits() <= 64 ? F64 : F128;
        }
        return Size.find(type.element().bits(), type.length()) != null
                ? LLT.vector(128 / type.element().bits(), type.element())
                : null;
    }

    @Override
    public @Nullable String spell(PhysReg register, LLT type, String modifier) {
        if (modifier.equals("a") && !isVector(register)) {
            return memory(register, "");
        }
        return modifier.isEmpty()
                ? register.name()
                : modifier.length() == 1 && (isVector(register) ? "bhsdqz" : "wx").contains(modifier)
                        ? AArch64Registers.spell(register, modifier.charAt(0))
                        : null;
    }

    @Override
    public @Nullable String spell(List<PhysReg> registers, LLT type, String modifier) {
        return modifier.equals("H") && registers.size() == 2
                ? registers.get(1).name()
                : spell(registers.get(0), type, modifier);
    }

    @Override
    public @Nullable String memory(PhysReg address, String modifier) {
        return modifier.isEmpty() || modifier.equals("a") ? "[" + address.name() + "]" : null;
    }

    @Override
    public @Nullable String immediate(String text, String modifier) {
        return switch (modifier) {
            case "", "a" -> text;
            case "w", "x" -> text.equals("0") ? modifier + "zr" : text;
            default -> null;
        };
    }
}
