package dev.jisel.avr;

import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterBank;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.RegisterInfo;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The registers. Those without units are never allocated. */
final class AVRRegisters {
    private static final List<PhysReg> ALL = file();

    /** Holds nothing between two rows, so the instructions of one row may use it. */
    static final PhysReg TMP = r(0);
    /** Holds 0 between two rows. */
    static final PhysReg ZERO = r(1);

    static final PhysReg XL = r(26);
    static final PhysReg XH = r(27);
    /** Y is the frame pointer: the stack pointer cannot address memory. */
    static final PhysReg YL = r(28);

    static final PhysReg YH = r(29);
    static final PhysReg ZL = r(30);
    static final PhysReg ZH = r(31);

    private static final RegisterBank BANK = new RegisterBank("gprb");
    /** The registers that instructions with an immediate can name. */
    static final RegisterClass UPPER =
            new RegisterClass("upper", BANK, 1, join(range(18, 27), range(30, 31), range(16, 17)));

    static final RegisterClass GPR = new RegisterClass("gpr", BANK, 1, join(UPPER.registers(), range(15, 2)));

    static final RegisterInfo INFO =
            new RegisterInfo(ALL, List.of(BANK), List.of(GPR, UPPER), range(2, 17), ALL.get(32), YL);

    private AVRRegisters() {}

    static PhysReg r(int number) {
        return ALL.get(number);
    }

    /** The registers from one number to another, upwards or downwards. */
    static List<PhysReg> range(int first, int last) {
        List<PhysReg> registers = new ArrayList<>(ALL.subList(Math.min(first, last), Math.max(first, last) + 1));
        if (first > last) {
            Collections.reverse(registers);
        }
        return registers;
    }

    @SafeVarargs
    static List<PhysReg> join(List<PhysReg>... lists) {
        List<PhysReg> all = new ArrayList<>();
        for (List<PhysReg> list : lists) {
            all.addAll(list);
        }
        return all;
    }

    private static List<PhysReg> file() {
        List<PhysReg> registers = new ArrayList<>();
        for (int i = 0; i < 32; i++) {
            boolean reserved = i <= 1 || i == 28 || i == 29;
            registers.add(new PhysReg("r" + i, i, i, reserved ? 0 : 1L << i));
        }
        registers.add(new PhysReg("sp", 32, 32, 0));
        return List.copyOf(registers);
    }
}
