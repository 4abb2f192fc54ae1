package dev.jisel.x86;

import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterClass;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An operand in assembly text, of either syntax. */
sealed interface X86Operand {
    record Immediate(MachineOperand value) implements X86Operand {}

    /**
     * An address.
     *
     * @param bits the size that Intel's syntax gives to what lies there, or 0
     * @param bare whether it is only an expression, as the target of a direct branch is
     */
    record Memory(
            @Nullable Named segment,
            @Nullable Named base,
            @Nullable Named index,
            long scale,
            MachineOperand offset,
            int bits,
            boolean bare)
            implements X86Operand {}

    /**
     * A register, or a part of one.
     *
     * @param bits its width; 0 for one that is neither a general nor a vector register
     */
    record Named(PhysReg register, int bits) implements X86Operand {
        private static final Map<String, Named> ALL = new HashMap<>();

        static final RegisterClass HIGH_BYTES = file(8, 4, "ah ch dh bh");
        static final RegisterClass SEGMENTS = file(0, 0, "es cs ss ds fs gs");
        static final RegisterClass STACK = numbered("st(#)", 8);
        static final RegisterClass MMX = numbered("mm#", 8);
        static final RegisterClass CONTROL = numbered("cr#", 16);
        static final RegisterClass DEBUG = numbered("dr#", 8);

        static {
            for (PhysReg register : X86Registers.INFO.registers()) {
                boolean vector = X86Registers.XMM.contains(register);
                boolean general = register == X86Registers.RSP || X86Registers.GR64.contains(register);
                for (int bits = vector ? 128 : general ? 8 : 512; bits <= (vector ? 256 : 64); bits *= 2) {
                    ALL.put(X86Printer.name(register, bits), new Named(register, bits));
                }
            }
            ALL.put("rip", new Named(X86Registers.RIP, 0));
            ALL.put("st", new Named(STACK.registers().get(0), 0));
        }

        static @Nullable Named find(String name) {
            return ALL.get(name.replace(" ", "").toLowerCase(Locale.ROOT));
        }

        private static RegisterClass numbered(String pattern, int count) {
            StringBuilder names = new StringBuilder();
            for (int i = 0; i < count; i++) {
                names.append(pattern.replace("#", String.valueOf(i))).append(' ');
            }
            return file(0, 0, names.toString().strip());
        }

        private static RegisterClass file(int bits, int first, String names) {
            List<PhysReg> registers = new ArrayList<>();
            for (String name : names.split(" ", -1)) {
                PhysReg register = new PhysReg(name, first + registers.size(), -1, 0);
                registers.add(register);
                ALL.put(name, new Named(register, bits));
            }
            return new RegisterClass(names, X86Registers.GPR, 0, registers);
        }

        boolean isHighByte() {
            return HIGH_BYTES.contains(register);
        }

        boolean needsRex() {
            return register.encoding() >= (bits == 8 && !isHighByte() ? 4 : 8);
        }
    }
}
