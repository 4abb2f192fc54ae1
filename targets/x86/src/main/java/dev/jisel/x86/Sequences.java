package dev.jisel.x86;

import static dev.jisel.mir.InstrDesc.Trait.*;
import static dev.jisel.x86.X86Registers.*;
import static dev.jisel.x86.X86Row.implicitIn;
import static dev.jisel.x86.X86Row.implicitOut;

import dev.jisel.mir.PhysReg;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Rows that stand for several instructions, since nothing may come between those. */
final class Sequences {
    /** Notes in a buffer where to resume, and gives 0 now and 1 then. Only the frame and the stack pointer survive. */
    static final X86Row SETJMP = X86Row.sequence(
            "SETJMP",
            "leaq\t8(%rip), %rax\nmovq\t%rax, 8(%rdi)\nxorl\t%eax, %eax\njmp\t.+7\nmovl\t$1, %eax",
            "488d0508000000 48894708 31c0 eb05 b801000000",
            Set.of(SIDE_EFFECTS, LOADS, STORES, WRITES_FLAGS),
            lostByLongjmp(),
            implicitOut(RAX),
            implicitIn(RDI));

    static final X86Row LONGJMP = X86Row.sequence(
            "LONGJMP",
            "movq\t(%rdi), %rbp\nmovq\t8(%rdi), %rax\nmovq\t16(%rdi), %rsp\njmpq\t*%rax",
            "488b2f 488b4708 488b6710 ffe0",
            Set.of(SIDE_EFFECTS, LOADS),
            List.of(),
            implicitIn(RDI));

    /** Goes to {@code r11} by a return, while speculation is caught in a loop. */
    static final X86Row RETPOLINE = X86Row.sequence(
            "RETPOLINE",
            "callq\t.+12\npause\nlfence\njmp\t.-5\nmovq\t%r11, (%rsp)\nretq",
            "e807000000 f390 0faee8 ebf9 4c891c24 c3",
            Set.of(TERMINATOR, BARRIER, RETURN),
            List.of());

    /** Stores the vector arguments at {@code r11}, unless {@code al} says that there are none. */
    static final X86Row SAVE_VECTORS = X86Row.sequence(
            "SAVE_VECTORS",
            """
            testb\t%al, %al
            je\t.+41
            movaps\t%xmm0, (%r11)
            movaps\t%xmm1, 16(%r11)
            movaps\t%xmm2, 32(%r11)
            movaps\t%xmm3, 48(%r11)
            movaps\t%xmm4, 64(%r11)
            movaps\t%xmm5, 80(%r11)
            movaps\t%xmm6, 96(%r11)
            movaps\t%xmm7, 112(%r11)""",
            "84c0 7427 410f2903 410f294b10 410f295320 410f295b30 410f296340 410f296b50 410f297360 410f297b70",
            Set.of(SIDE_EFFECTS, STORES, WRITES_FLAGS, VARIADIC_USES),
            List.of(),
            implicitIn(R11));

    private Sequences() {}

    private static List<PhysReg> lostByLongjmp() {
        List<PhysReg> lost = new ArrayList<>(GR64.registers());
        lost.remove(RBP);
        lost.addAll(XMM);
        return lost;
    }
}
