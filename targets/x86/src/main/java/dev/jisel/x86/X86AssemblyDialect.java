package dev.jisel.x86;

import static dev.jisel.x86.X86Registers.*;
import static dev.jisel.x86.X86Registers.YMM;

import dev.jisel.irtranslator.AssemblyDialect;
import dev.jisel.mir.LLT;
import dev.jisel.mir.PhysReg;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The constraints and operand modifiers of GNU inline assembly, in AT&amp;T syntax or in Intel's. */
record X86AssemblyDialect(boolean intel, boolean avx) implements AssemblyDialect {
    private static final List<PhysReg> GENERAL =
            List.of(RAX, RCX, RDX, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15, RBX);
    /** The registers with a second byte, whose names start with these letters. */
    private static final List<PhysReg> LEGACY = List.of(RAX, RCX, RDX, RBX);

    @Override
    public List<PhysReg> registersFor(char letter) {
        return switch (letter) {
            case 'r', 'q', 'l' -> GENERAL;
            case 'R' -> List.of(RAX, RCX, RDX, RSI, RDI, RBX);
            case 'Q' -> LEGACY;
            case 'x', 'v' -> avx ? Stream.concat(XMM.stream(), YMM.stream()).toList() : XMM;
            default -> List.of();
        };
    }

    @Override
    public boolean fits(char letter, long value) {
        return switch (letter) {
            case 'I' -> value >>> 5 == 0;
            case 'J' -> value >>> 6 == 0;
            case 'K' -> value == (byte) value;
            case 'L' -> value == 0xFF || value == 0xFFFF || value == 0xFFFF_FFFFL;
            case 'M' -> value >>> 2 == 0;
            case 'N' -> value >>> 8 == 0;
            case 'O' -> value >>> 7 == 0;
            case 'e' -> value == (int) value;
            case 'Z' -> value >>> 32 == 0;
            default -> false;
        };
    }

    @Override
    public @Nullable PhysReg register(String name) {
        for (PhysReg register : GR64.registers()) {
            for (int bits = 8; bits <= 64; bits *= 2) {
                if (X86Printer.name(register, bits).equals(name)) {
                    return register;
                }
            }
        }
        return name.matches("[xyz]mm(\\d|1[0-5])")
                ? (avx && name.startsWith("y") ? YMM : XMM).get(Integer.parseInt(name.substring(3)))
                : null;
    }

    @Override
    public @Nullable PhysReg register(String name, LLT type) {
        PhysReg register = register(name);
        return register != null && avx && X86Registers.VR128.accepts(register)
                ? X86CallingConvention.holding(type).get(register.encoding())
                : register;
    }

    @Override
    public @Nullable LLT carrier(PhysReg register, LLT type) {
        if (YMM.contains(register)) {
            return type.isVector() && type.bits() == 256 && type.element().bits() >= 8 ? type : null;
        }
        if (!XMM.contains(register)) {
            return type.bits() <= 64 && !type.isVector() ? LLT.S64 : null;
        }
        if (type.isVector() ? type.bits() == 128 && type.element().bits() >= 8 : type.isFloat() && type != LLT.F80) {
            return type;
        }
        return type == LLT.S32 ? LLT.F32 : type == LLT.S64 ? LLT.F64 : null;
    }

    @Override
    public @Nullable String spell(PhysReg register, LLT type, String modifier) {
        if (X86Registers.VR128.accepts(register)) {
            return modifier.isEmpty()
                    ? prefixed(register.name())
                    : modifier.matches("[xt]")
                            ? prefixed(X86Printer.name(register, modifier.equals("x") ? 128 : 256))
                            : null;
        }
        return switch (modifier) {
            case "" -> prefixed(X86Printer.name(register, Integer.highestOneBit(2 * Math.max(8, type.bits()) - 1)));
            case "b", "w", "k", "q" -> prefixed(X86Printer.name(register, 8 << "bwkq".indexOf(modifier)));
            case "h" -> LEGACY.contains(register) ? prefixed(register.name().charAt(1) + "h") : null;
            case "a" -> memory(register, "");
            default -> null;
        };
    }

    @Override
    public @Nullable String memory(PhysReg address, String modifier) {
        String offset = modifier.equals("H") ? "8" : "";
        return !modifier.matches("[bwkqPH]?")
                ? null
                : offset + (intel ? "[" + address.name() + "]" : "(%" + address.name() + ")");
    }

    @Override
    public @Nullable String immediate(String text, String modifier) {
        return modifier.equals("P") ? text : modifier.matches("[bwkq]?") ? (intel ? "" : "$") + text : null;
    }

    @Override
    public boolean isUnused(String name) {
        return name.matches("st(\\([0-7]\\))?|(mm|tmm|k)[0-7]|[xyz]mm(1[6-9]|2\\d|3[01])|fpcr");
    }

    @Override
    public @Nullable String readFlag(String condition, PhysReg register) {
        return condition.matches("n?([abgl]e?|[cezops])")
                ? "set" + condition + "\t" + prefixed(X86Printer.name(register, 8))
                : null;
    }

    @Override
    public String enclose(String text) {
        return intel ? ".intel_syntax noprefix\n\t" + text + "\n\t.att_syntax" : text;
    }

    private String prefixed(String register) {
        return intel ? register : "%" + register;
    }

    @Override
    public @Nullable PhysReg reservedRegister(String name) {
        return switch (name) {
            case "rsp", "esp" -> X86Registers.RSP;
            case "rbp", "ebp" -> X86Registers.RBP;
            default -> null;
        };
    }
}
