package dev.jisel.aarch64;

import dev.jisel.mir.LLT;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterBank;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.RegisterInfo;
import java.util.ArrayList;
import java.util.List;

/** The registers. Each is one register at any width; an instruction's row says how much of it is meant. */
final class AArch64Registers {
    static final List<PhysReg> X = file("x", 31, 0, 0);
    static final List<PhysReg> V = file("v", 32, 64, 32);
    static final PhysReg SP = new PhysReg("sp", 31, 31, 1L << 31);
    static final PhysReg ZR = new PhysReg("xzr", 31, 31, 0);
    static final PhysReg FP = X.get(29);
    static final PhysReg LR = X.get(30);

    /** These two are never allocated. A linker may overwrite them in any call, and frames and sequences use them. */
    static final PhysReg IP0 = X.get(16);

    static final PhysReg IP1 = X.get(17);

    static final List<PhysReg> INTEGER_ARGUMENTS = X.subList(0, 8);
    static final List<PhysReg> VECTOR_ARGUMENTS = V.subList(0, 8);

    /** Some systems keep {@code x18} for themselves, so it is left alone. */
    static final RegisterClass GPR =
            new RegisterClass("gpr", new RegisterBank("gprb"), 8, join(X.subList(0, 16), X.subList(19, 29)));

    /** A call preserves only the low halves of {@code v8} to {@code v15}, so those never hold more. */
    static final RegisterClass VECTOR = new RegisterClass(
            "vec", new RegisterBank("fprb"), 16, join(VECTOR_ARGUMENTS, V.subList(16, 32)), V.subList(8, 16));

    static final RegisterClass FPR =
            new RegisterClass("fpr", VECTOR.bank(), 8, join(VECTOR.registers(), V.subList(8, 16)));

    static final RegisterInfo INFO = new RegisterInfo(
            join(join(X, List.of(SP, ZR)), V),
            List.of(GPR.bank(), FPR.bank()),
            List.of(GPR, FPR, VECTOR),
            join(X.subList(19, 30), V.subList(8, 16)),
            SP,
            FP);

    private AArch64Registers() {}

    static boolean isVector(PhysReg register) {
        return register.dwarfNumber() >= 64;
    }

    static RegisterClass classOf(LLT type) {
        return type.isScalar() || type.isPointer() ? GPR : type.bits() <= 64 ? FPR : VECTOR;
    }

    /** The name of a register in one of the views {@code w}, {@code x}, {@code b}, {@code h}, {@code s}, {@code d}, {@code q} and {@code v}. */
    static String spell(PhysReg register, char view) {
        return register == SP
                ? (view == 'w' ? "wsp" : "sp")
                : register == ZR ? view + "zr" : view + Integer.toString(register.encoding());
    }

    static <T> List<T> join(List<T> first, List<T> second) {
        List<T> all = new ArrayList<>(first);
        all.addAll(second);
        return all;
    }

    private static List<PhysReg> file(String letter, int count, int firstDwarfNumber, int firstUnit) {
        List<PhysReg> registers = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            registers.add(new PhysReg(letter + i, i, firstDwarfNumber + i, 1L << (firstUnit + i)));
        }
        return List.copyOf(registers);
    }
}
