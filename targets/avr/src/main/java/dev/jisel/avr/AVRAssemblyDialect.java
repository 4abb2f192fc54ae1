package dev.jisel.avr;

import static dev.jisel.avr.AVRRegisters.XL;
import static dev.jisel.avr.AVRRegisters.ZL;
import static dev.jisel.avr.AVRRegisters.join;
import static dev.jisel.avr.AVRRegisters.range;

import dev.jisel.irtranslator.AssemblyDialect;
import dev.jisel.mir.LLT;
import dev.jisel.mir.PhysReg;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The constraints and modifiers of avr-gcc. A value takes a run of registers. Y belongs to the frame. */
record AVRAssemblyDialect() implements AssemblyDialect {
    /** What avr-gcc defines for every file. */
    private static final Map<String, String> NAMES = Map.of(
            "__tmp_reg__", "r0",
            "__zero_reg__", "r1",
            "__SREG__", "0x3f",
            "__SP_H__", "0x3e",
            "__SP_L__", "0x3d",
            "__RAMPZ__", "0x3b");

    private static final Pattern NAME = Pattern.compile("\\b(" + String.join("|", NAMES.keySet()) + ")\\b(?!\\s*=)");

    /** How far above its number an I/O register lies in memory. */
    private static final int PORTS = 0x20;

    @Override
    public List<PhysReg> registersFor(char letter) {
        return switch (letter) {
            case 'r' -> AVRRegisters.GPR.registers();
            case 'd' -> AVRRegisters.UPPER.registers();
            case 'a' -> join(range(18, 23), range(16, 17));
            case 'l' -> range(15, 2);
            case 'w' -> join(range(24, 27), range(30, 31));
            case 'e' -> join(range(30, 31), range(26, 27));
            case 'x' -> range(26, 27);
            case 'b', 'z' -> range(30, 31);
            case 't' -> List.of(AVRRegisters.TMP);
            default -> List.of();
        };
    }

    @Override
    public List<List<PhysReg>> placesFor(String code, LLT type) {
        if (code.length() == 1) {
            return AssemblyDialect.runs(registersFor(code.charAt(0)), type.bytes());
        }
        PhysReg first = register(code.replaceAll("[{}]", ""));
        List<PhysReg> run = first == null || first.encoding() + type.bytes() > 32
                ? List.of()
                : range(first.encoding(), first.encoding() + type.bytes() - 1);
        return !run.isEmpty() && AVRRegisters.GPR.registers().containsAll(run) ? List.of(run) : List.of();
    }

    @Override
    public boolean fits(char letter, long value) {
        return switch (letter) {
            case 'I' -> value >>> 6 == 0;
            case 'J' -> -value >>> 6 == 0;
            case 'K' -> value == 2;
            case 'L' -> value == 0;
            case 'M' -> value >>> 8 == 0;
            case 'N' -> value == -1;
            case 'O' -> value == 8 || value == 16 || value == 24;
            case 'P' -> value == 1;
            case 'R' -> value >= -6 && value <= 5;
            default -> false;
        };
    }

    @Override
    public boolean isMemory(char letter) {
        return letter == 'Q';
    }

    @Override
    public String addressCode() {
        return "z";
    }

    @Override
    public @Nullable PhysReg register(String name) {
        return name.matches("r([2-9]|1\\d|2[0-7]|3[01])") ? AVRRegisters.r(Integer.parseInt(name.substring(1))) : null;
    }

    /** Assembly that changes {@code r1} has to clear it again. */
    @Override
    public boolean isUnused(String name) {
        return name.matches("r0|r1|sreg|SREG");
    }

    @Override
    public String comment() {
        return ";";
    }

    @Override
    public String enclose(String text) {
        return NAME.matcher(text).replaceAll(name -> NAMES.getOrDefault(name.group(), ""));
    }

    @Override
    public @Nullable LLT carrier(PhysReg register, LLT type) {
        return register != AVRRegisters.TMP && type.bits() <= 8 ? LLT.S8 : null;
    }

    @Override
    public @Nullable String spell(PhysReg register, LLT type, String modifier) {
        return switch (modifier) {
            case "", "r" -> register.name();
            case "a" -> register == XL ? "X" : register == ZL ? "Z" : null;
            default -> null;
        };
    }

    /** A capital letter picks a byte, from {@code A} for the lowest. */
    @Override
    public @Nullable String spell(List<PhysReg> registers, LLT type, String modifier) {
        int part = modifier.matches("[A-H]") ? modifier.charAt(0) - 'A' : -1;
        return part < 0
                ? spell(registers.get(0), type, modifier)
                : part < registers.size() ? registers.get(part).name() : null;
    }

    @Override
    public @Nullable String memory(PhysReg address, String modifier) {
        return modifier.matches("[aA]?") ? "Z" : modifier.matches("[B-H]") ? "Z+" + (modifier.charAt(0) - 'A') : null;
    }

    @Override
    public @Nullable String immediate(String text, String modifier) {
        return switch (modifier) {
            case "", "x", "a" -> text;
            case "i" -> text + "-" + PORTS;
            case "A", "B", "C", "D" ->
                List.of("lo8(", "hi8(", "hlo8(", "hhi8(").get(modifier.charAt(0) - 'A') + text + ")";
            default -> null;
        };
    }
}
