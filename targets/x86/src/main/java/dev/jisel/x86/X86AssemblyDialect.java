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
record X86AssemblyDialect(boolean intel, boolean avx, boolean x87) implements AssemblyDialect {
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
            case 'a', 'c', 'd', 'b', 'S', 'D' ->
                List.of(List.of(RAX, RCX, RDX, RBX, RSI, RDI).get("acdbSD".indexOf(letter)));
            case 'x', 'v' -> avx ? Stream.concat(XMM.stream(), YMM.stream()).toList() : XMM;
            default -> List.of();
        };
    }

    @Override
    public List<List<PhysReg>> placesFor(String code, LLT type) {
        return switch (code) {
            case "A" -> type.bits() > 64 ? List.of(List.of(RAX, RDX)) : List.of(List.of(RAX), List.of(RDX));
            case "^Yz" -> placesFor("{xmm0}", type);
            case "^Yi", "^Yt", "^Y2" -> placesFor("x", type);
            case "^jr", "^jR" -> placesFor("r", type);
            default -> AssemblyDialect.super.placesFor(code, type);
        };
    }

    @Override
    public @Nullable RegisterStack registerStack() {
        return x87 ? new X87Operands(intel) : null;
    }

    @Override
    public boolean isSymbol(String code) {
        return code.equals("e") || code.equals("Z") || code.equals("^Ws");
    }

    /** The frame and the small code model leave room for such an offset. */
    @Override
    public boolean reaches(char letter, long offset) {
        return offset > -(1 << 24) && offset < 1 << 24;
    }

    @Override
    public boolean addressesFrames() {
        return true;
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
        if (name.matches("[abcd]h")) {
            return register(name.charAt(0) + "l");
        }
        if (name.matches("[er]?sp")) {
            return X86Registers.RSP;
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
            return type.bits() <= 64 ? LLT.S64 : null;
        }
        if (type.bits() > 128 || type == LLT.F80) {
            return null;
        }
        if (type.isVector()) {
            int lane = type.element().bits();
            return lane >= 8 && Integer.bitCount(lane) == 1 ? LLT.vector(128 / lane, type.element()) : null;
        }
        return type.isFloat() ? type : type.bits() <= 32 ? LLT.F32 : type.bits() <= 64 ? LLT.F64 : LLT.F128;
    }

    @Override
    public @Nullable String spell(PhysReg register, LLT type, String modifier) {
        if (X86Registers.VR128.accepts(register)) {
            return switch (modifier) {
                case "" -> prefixed(register.name());
                case "x", "t", "g" -> prefixed("xyz".charAt("xtg".indexOf(modifier)) + "mm" + register.encoding());
                default -> null;
            };
        }
        String whole = X86Printer.name(register, Math.min(64, Integer.highestOneBit(2 * Math.max(8, type.bits()) - 1)));
        return switch (modifier) {
            case "", "P", "c" -> prefixed(whole);
            case "b", "w", "k", "q" -> prefixed(X86Printer.name(register, 8 << "bwkq".indexOf(modifier)));
            case "h" -> LEGACY.contains(register) ? prefixed(register.name().charAt(1) + "h") : null;
            case "a" -> memory(register, "");
            case "A" -> (intel ? "" : "*") + prefixed(whole);
            case "V" -> register.name();
            default -> null;
        };
    }

    @Override
    public @Nullable String memory(PhysReg address, String modifier) {
        return memory(address, 0, modifier);
    }

    @Override
    public @Nullable String memory(PhysReg base, long offset, String modifier) {
        long sum = offset + (modifier.equals("H") ? 8 : 0);
        String number = sum == 0 ? "" : (intel && sum > 0 ? "+" : "") + sum;
        return !modifier.matches("[bwkqPHa]?")
                ? null
                : intel ? "[" + base.name() + number + "]" : number + "(%" + base.name() + ")";
    }

    /** In Intel's syntax, a symbol could be taken for a register or a keyword. */
    @Override
    public @Nullable String memory(String symbol, String modifier) {
        return intel || !modifier.matches("[bwkqPcHa]?")
                ? null
                : modifier.matches("[Pc]") ? symbol : symbol + (modifier.equals("H") ? "+8" : "") + "(%rip)";
    }

    @Override
    public @Nullable String immediate(String text, String modifier) {
        boolean number = text.matches("-?\\d+");
        return switch (modifier) {
            case "P", "p" -> text;
            case "a" -> intel ? (number ? "[" : "[rip+") + text + "]" : number ? text : text + "(%rip)";
            case "", "b", "h", "w", "k", "q" -> (!intel ? "$" : number ? "" : "offset ") + text;
            default -> null;
        };
    }

    @Override
    public boolean isUnused(String name) {
        return name.matches(
                "st(\\([0-7]\\))?|(mm|tmm|k)[0-7]|[xyz]mm(1[6-9]|2\\d|3[01])|fp[cs][rw]|mxcsr|rflags|df|ssp|redzone|r(1[6-9]|2\\d|3[01])");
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
