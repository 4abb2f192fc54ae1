package dev.jisel.x86;

import static dev.jisel.x86.X86Relocations.R_X86_64_32;
import static dev.jisel.x86.X86Relocations.R_X86_64_32S;
import static dev.jisel.x86.X86Relocations.R_X86_64_64;
import static dev.jisel.x86.X86Relocations.R_X86_64_GOTPCREL;
import static dev.jisel.x86.X86Relocations.R_X86_64_GOTPCRELX;
import static dev.jisel.x86.X86Relocations.R_X86_64_PC32;
import static dev.jisel.x86.X86Relocations.R_X86_64_PC64;
import static dev.jisel.x86.X86Relocations.R_X86_64_PLT32;
import static dev.jisel.x86.X86Relocations.R_X86_64_REX_GOTPCRELX;
import static dev.jisel.x86.X86Relocations.R_X86_64_TLSGD;

import dev.jisel.codegen.internal.InProcess;
import dev.jisel.codegen.spi.Target;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The relocations and the few instructions that loading x86-64 code into a process takes. */
final class X86InProcess implements InProcess {
    /** In the order of DWARF's numbers. The return address follows, and then the vector registers. */
    private static final List<String> GENERAL = List.of(
            "rax", "rdx", "rcx", "rbx", "rsi", "rdi", "rbp", "rsp", "r8", "r9", "r10", "r11", "r12", "r13", "r14",
            "r15");

    private static final Roles ROLES = new Roles(7, 6, 16, 0, 17);
    private static final int VECTORS = 16;
    private static final int VECTORS_AT = 160;

    /** A service has to be public, and in here it is still no part of the target's interface. */
    public static final class Service implements Provider {
        @Override
        public Target target() {
            return new X86Target();
        }

        @Override
        public InProcess inProcess() {
            return new X86InProcess();
        }
    }

    @Override
    public @Nullable Field field(int type) {
        return switch (type) {
            case R_X86_64_64 -> new Field(Need.ADDRESS, 8, false, true);
            case R_X86_64_32, R_X86_64_32S -> new Field(Need.ADDRESS, 4, false, type == R_X86_64_32S);
            case R_X86_64_PC32 -> new Field(Need.ADDRESS, 4, true, true);
            case R_X86_64_PC64 -> new Field(Need.ADDRESS, 8, true, true);
            case R_X86_64_PLT32 -> new Field(Need.CALL, 4, true, true);
            case R_X86_64_GOTPCREL, R_X86_64_GOTPCRELX, R_X86_64_REX_GOTPCRELX -> new Field(Need.SLOT, 4, true, true);
            case R_X86_64_TLSGD -> new Field(Need.THREAD_SLOT, 4, true, true);
            default -> null;
        };
    }

    @Override
    public byte[] jump(long place, long slot) {
        return relative(place, slot, (byte) 0xFF, (byte) 0x25);
    }

    @Override
    public byte[] call(long place, long target) {
        return relative(place, target, (byte) 0xE8);
    }

    private static byte[] relative(long place, long target, byte... opcode) {
        int size = opcode.length + Integer.BYTES;
        return ByteBuffer.allocate(size)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(opcode)
                .putInt(Math.toIntExact(target - place - size))
                .array();
    }

    @Override
    public byte[] emptyFunction() {
        return new byte[] {(byte) 0xC3};
    }

    /**
     * The x87 stack is empty between instructions, and no function uses AVX-512. Upper halves that are all zero are not
     * loaded back, since that would slow the SSE code that follows.
     */
    @Override
    public String stopRoutine(String name, String observer) {
        return """
                .pushsection .text
                .globl NAME
                .type NAME, @function
                NAME:
                .cfi_startproc
                pushq %rbp
                .cfi_def_cfa_offset 16
                .cfi_offset %rbp, -16
                movq %rsp, %rbp
                .cfi_def_cfa_register %rbp
                pushfq
                subq $AREA, %rsp
                andq $-32, %rsp
                """.replace("NAME", name).replace("AREA", Integer.toString(VECTORS_AT + 32 * VECTORS))
                + general("movq %%%s, %d(%%rsp)")
                + """
                leaq 16(%rbp), %rax
                movq %rax, 56(%rsp)
                movq (%rbp), %rax
                movq %rax, 48(%rsp)
                movq 8(%rbp), %rax
                movq %rax, 128(%rsp)
                # Once: 2 if the processor has AVX and the system saves its registers, else 1.
                movl .Lwidth(%rip), %ebx
                testl %ebx, %ebx
                jne 1f
                movl $1, %eax
                cpuid
                movl $1, %ebx
                notl %ecx
                testl $0x18000000, %ecx
                jne 0f
                xorl %ecx, %ecx
                xgetbv
                notl %eax
                testl $6, %eax
                jne 0f
                movl $2, %ebx
                0: movl %ebx, .Lwidth(%rip)
                1: cmpl $2, %ebx
                je 2f
                """
                + vectors("movups %%xmm%d, %d(%%rsp)", 0)
                + "jmp 3f\n2:\n"
                + vectors("vmovups %%ymm%d, %d(%%rsp)", 0)
                + "vzeroupper\n3: movq %rsp, %rdi\ncall " + observer
                + "@PLT\ncmpl $2, %ebx\njne 4f\nxorps %xmm0, %xmm0\n"
                + vectors("orps %2$d(%%rsp), %%xmm0", 16)
                + "vptest %xmm0, %xmm0\nje 4f\n"
                + vectors("vmovups %2$d(%%rsp), %%ymm%1$d", 0)
                + "jmp 5f\n4:\n"
                + vectors("movups %2$d(%%rsp), %%xmm%1$d", 0)
                + "5: movq 48(%rsp), %rax\nmovq %rax, (%rbp)\n"
                + general("movq %2$d(%%rsp), %%%1$s")
                + """
                leaq -8(%rbp), %rsp
                popfq
                popq %rbp
                .cfi_def_cfa %rsp, 8
                ret
                .cfi_endproc
                .size NAME, . - NAME
                .popsection
                .pushsection .data
                .p2align 2
                .Lwidth: .long 0
                .popsection
                """.replace("NAME", name);
    }

    private String general(String format) {
        StringBuilder lines = new StringBuilder();
        for (int number = 0; number < GENERAL.size(); number++) {
            if (number != ROLES.stackPointer() && number != ROLES.framePointer()) {
                lines.append(String.format(Locale.ROOT, format, GENERAL.get(number), savedAt(number)))
                        .append('\n');
            }
        }
        return lines.toString();
    }

    private String vectors(String format, int offset) {
        StringBuilder lines = new StringBuilder();
        for (int i = 0; i < VECTORS; i++) {
            lines.append(String.format(Locale.ROOT, format, i, savedAt(ROLES.floatResult() + i) + offset))
                    .append('\n');
        }
        return lines.toString();
    }

    @Override
    public int savedAt(int register) {
        return register <= ROLES.returnAddress() ? 8 * register : VECTORS_AT + 32 * (register - ROLES.floatResult());
    }

    @Override
    public Roles roles() {
        return ROLES;
    }

    @Override
    public Above above(long frameSize) {
        return new Above(frameSize - 8, frameSize, frameSize + 8);
    }
}
