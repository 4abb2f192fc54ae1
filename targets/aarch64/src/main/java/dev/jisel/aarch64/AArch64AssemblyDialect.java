package dev.jisel.aarch64;

import static dev.jisel.aarch64.AArch64Registers.*;
import static dev.jisel.mir.LLT.*;

import dev.jisel.irtranslator.AssemblyDialect;
import dev.jisel.mir.LLT;
import dev.jisel.mir.PhysReg;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The constraints and the modifiers of inline assembly. */
record AArch64AssemblyDialect() implements AssemblyDialect {
    @Override
    public List<PhysReg> registersFor(char letter) {
        List<PhysReg> allowed = new ArrayList<>(
                switch (letter) {
                    case 'r' -> GPR.registers();
                    case 'w' -> FPR.registers();
                    case 'x' -> V.subList(0, 16);
                    case 'y' -> VECTOR_ARGUMENTS;
                    default -> List.of();
                });
        allowed.remove(new AArch64FrameLowering().basePointer());
        return allowed;
    }

    @Override
    public boolean fits(char letter, long value) {
        return switch (letter) {
            case 'I' -> Immediate.ARITH.fits(value, Size.D);
            case 'J' -> Immediate.ARITH.fits(-value, Size.D);
            case 'K', 'M' ->
                value >>> 32 == 0 && (letter == 'K' ? Immediate.MASK : Immediate.WIDE).encodes(value, Size.S);
            case 'L', 'N' -> (letter == 'L' ? Immediate.MASK : Immediate.WIDE).encodes(value, Size.D);
            case 'Z' -> value == 0;
            default -> false;
        };
    }

    @Override
    public boolean isMemory(char letter) {
        return letter == 'Q';
    }

    @Override
    public @Nullable PhysReg register(String name) {
        if (!name.matches("[wx]([12]?\\d|30)|[vqdshb]([12]?\\d|3[01])")) {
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
        return name.matches("nzcv|p\\d+|ffr");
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
            return register != IP0 && !type.isVector() && type.bits() <= 64 ? S64 : null;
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
        return modifier.isEmpty()
                ? register.name()
                : modifier.length() == 1 && (isVector(register) ? "bhsdq" : "wx").contains(modifier)
                        ? AArch64Registers.spell(register, modifier.charAt(0))
                        : null;
    }

    @Override
    public @Nullable String memory(PhysReg address, String modifier) {
        return modifier.isEmpty() || modifier.equals("a") ? "[" + address.name() + "]" : null;
    }

    @Override
    public @Nullable String immediate(String text, String modifier) {
        return switch (modifier) {
            case "" -> text;
            case "w", "x" -> text.equals("0") ? modifier + "zr" : text;
            default -> null;
        };
    }
}
