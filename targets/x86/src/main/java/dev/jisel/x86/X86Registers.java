package dev.jisel.x86;

import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterBank;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.RegisterInfo;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The registers. A general register is one register at any width; an instruction's row says how much of it is meant.
 */
final class X86Registers {
    static final PhysReg RAX = general("rax", 0, 0);
    static final PhysReg RCX = general("rcx", 1, 2);
    static final PhysReg RDX = general("rdx", 2, 1);
    static final PhysReg RBX = general("rbx", 3, 3);
    static final PhysReg RSP = general("rsp", 4, 7);
    static final PhysReg RBP = general("rbp", 5, 6);
    static final PhysReg RSI = general("rsi", 6, 4);
    static final PhysReg RDI = general("rdi", 7, 5);
    static final PhysReg R8 = general("r8", 8, 8);
    static final PhysReg R9 = general("r9", 9, 9);
    static final PhysReg R10 = general("r10", 10, 10);
    static final PhysReg R11 = general("r11", 11, 11);
    static final PhysReg R12 = general("r12", 12, 12);
    static final PhysReg R13 = general("r13", 13, 13);
    static final PhysReg R14 = general("r14", 14, 14);
    static final PhysReg R15 = general("r15", 15, 15);
    static final PhysReg RIP = new PhysReg("rip", 5, 16, 0);
    static final List<PhysReg> XMM = vectors("xmm", 1L << 16);
    /** Each has the unit of its XMM register, and one for the upper half, which few conventions preserve. */
    static final List<PhysReg> YMM = vectors("ymm", 1L << 16 | 1L << 32);
    /** The top of the x87 stack, which only ever carries results. */
    static final List<PhysReg> ST = List.of(new PhysReg("st0", 0, 33, 0), new PhysReg("st1", 1, 34, 0));

    /**
     * The x87 registers, counted from where the top of their stack rests between operations. Values get the first five, which
     * leaves room for three pushes. Debug info does not follow them, since the top moves.
     */
    static final List<PhysReg> FP = stack();

    static final RegisterBank GPR = new RegisterBank("gpr");
    static final RegisterBank VECR = new RegisterBank("vecr");

    static final RegisterBank X87 = new RegisterBank("x87");
    static final RegisterClass FP80 = new RegisterClass("fp80", X87, 16, FP.subList(0, 5), FP.subList(5, 8));
    static final RegisterClass GR64 = new RegisterClass(
            "gr64", GPR, 8, List.of(RAX, RCX, RDX, RSI, RDI, R8, R9, R10, R11, RBX, RBP, R14, R15, R12, R13));
    static final RegisterClass FR64 = new RegisterClass("fr64", VECR, 8, XMM, YMM);
    static final RegisterClass VR128 = new RegisterClass("vr128", VECR, 16, XMM, YMM);
    /** An instruction that reads a vector register has this class there, since the other two satisfy it. */
    static final RegisterClass VR256 = new RegisterClass("vr256", VECR, 32, YMM, XMM);

    static final RegisterInfo INFO = info(List.of(), List.of(GR64, FR64, VR128, FP80));
    static final RegisterInfo WITH_AVX = info(YMM, List.of(GR64, FR64, VR128, VR256, FP80));

    private X86Registers() {}

    private static PhysReg general(String name, int encoding, int dwarfNumber) {
        return new PhysReg(name, encoding, dwarfNumber, 1L << encoding);
    }

    private static List<PhysReg> vectors(String name, long firstUnits) {
        List<PhysReg> registers = new ArrayList<>();
        for (int i = 0; i < 16; i++) {
            registers.add(new PhysReg(name + i, i, 17 + i, firstUnits << i));
        }
        return List.copyOf(registers);
    }

    private static List<PhysReg> stack() {
        List<PhysReg> registers = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            registers.add(new PhysReg("fp" + i, i, -1, 1L << (48 + i)));
        }
        return List.copyOf(registers);
    }

    private static RegisterInfo info(List<PhysReg> wide, List<RegisterClass> classes) {
        List<PhysReg> registers = new ArrayList<>(GR64.registers());
        Collections.addAll(registers, RSP, RIP);
        registers.addAll(XMM);
        registers.addAll(ST);
        registers.addAll(wide);
        registers.addAll(FP);
        return new RegisterInfo(
                List.copyOf(registers),
                List.of(GPR, VECR, X87),
                classes,
                List.of(RBP, R15, R14, R13, R12, RBX),
                RSP,
                RBP);
    }
}
