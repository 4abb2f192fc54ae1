package dev.jisel.riscv;

import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterBank;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.RegisterInfo;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The registers, and the classes of one configuration. */
final class RISCVRegisters {
    private static final List<PhysReg> X = file(
            0, "zero ra sp gp tp t0 t1 t2 s0 s1 a0 a1 a2 a3 a4 a5 a6 a7 s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 t3 t4 t5 t6");
    private static final List<PhysReg> F = file(
            32,
            "ft0 ft1 ft2 ft3 ft4 ft5 ft6 ft7 fs0 fs1 fa0 fa1 fa2 fa3 fa4 fa5 fa6 fa7 fs2 fs3 fs4 fs5 fs6 fs7 fs8 fs9 fs10 fs11 ft8 ft9 ft10 ft11");

    static final PhysReg ZERO = X.get(0);
    static final PhysReg RA = X.get(1);
    static final PhysReg SP = X.get(2);
    static final PhysReg TP = X.get(4);
    static final PhysReg T0 = X.get(5);
    static final PhysReg T1 = X.get(6);
    static final PhysReg T2 = X.get(7);
    static final PhysReg FP = X.get(8);
    static final PhysReg S1 = X.get(9);
    /** Never allocated: it reaches far offsets and far branch targets. */
    static final PhysReg SCRATCH = X.get(31);

    static final List<PhysReg> INTEGER_ARGUMENTS = X.subList(10, 18);
    static final List<PhysReg> FLOAT_ARGUMENTS = F.subList(10, 18);

    /** Those that no function has to preserve, and that carry no argument in C. */
    static final List<PhysReg> INTEGER_TEMPORARIES = join(X.subList(5, 8), X.subList(28, 32));

    static final List<PhysReg> FLOAT_TEMPORARIES = join(F.subList(0, 8), F.subList(28, 32));
    static final List<PhysReg> SAVED_INTEGERS = saved(X);
    static final List<PhysReg> SAVED_FLOATS = saved(F);

    final RegisterClass gpr;
    final RegisterClass fpr;
    final RegisterInfo info;

    RISCVRegisters(RISCVSubtarget subtarget) {
        // A call preserves only as much of fs0 to fs11 as the ABI passes; where that is half, they are left alone.
        List<PhysReg> calleeSaved = saved(X);
        if (subtarget.abiFlen() > 0) {
            calleeSaved.addAll(saved(F));
        }
        List<PhysReg> integers = join(INTEGER_ARGUMENTS, X.subList(5, 8), X.subList(28, 31), saved(X));
        List<PhysReg> floats = join(
                FLOAT_ARGUMENTS,
                FLOAT_TEMPORARIES,
                subtarget.abiFlen() == 32 && subtarget.flen() == 64 ? List.of() : saved(F));
        gpr = new RegisterClass("gpr", new RegisterBank("gprb"), subtarget.xlen() / 8, integers);
        fpr = new RegisterClass("fpr", new RegisterBank("fprb"), Math.max(4, subtarget.flen() / 8), floats);
        info = new RegisterInfo(join(X, F), List.of(gpr.bank(), fpr.bank()), List.of(gpr, fpr), calleeSaved, SP, FP);
    }

    /** The register with this name or number, such as {@code a0} or {@code x10}. */
    static @Nullable PhysReg named(String name) {
        List<PhysReg> file = name.startsWith("f") ? F : X;
        for (PhysReg register : file) {
            if (name.equals(register.name()) || name.equals((file == F ? "f" : "x") + register.encoding())) {
                return register;
            }
        }
        return name.equals("fp") ? FP : null;
    }

    static boolean isFloat(PhysReg register) {
        return register.dwarfNumber() >= 32;
    }

    private static List<PhysReg> saved(List<PhysReg> file) {
        return join(file.subList(8, 10), file.subList(18, 28));
    }

    @SafeVarargs
    static List<PhysReg> join(List<PhysReg>... lists) {
        List<PhysReg> all = new ArrayList<>();
        for (List<PhysReg> list : lists) {
            all.addAll(list);
        }
        return all;
    }

    private static List<PhysReg> file(int first, String names) {
        List<PhysReg> registers = new ArrayList<>();
        for (String name : names.split(" ", -1)) {
            int number = first + registers.size();
            registers.add(new PhysReg(
                    name,
                    number - first,
                    number,
                    number == 0 || name.equals("gp") || name.equals("tp") ? 0 : 1L << number));
        }
        return List.copyOf(registers);
    }
}
