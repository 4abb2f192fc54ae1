package dev.jisel.compare.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.ir.IRParser;
import dev.jisel.ir.Source;
import dev.jisel.testkit.internal.check.Input;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiffTest {
    private static List<Line> lines(String text) {
        return Stream.of(text.split("; "))
                .map(line -> Line.ofAssembly(line.replaceFirst(" ", "\t"), 0))
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    x86_64  | 0 | movl $1, %eax; addq %rax, %rdi              | movl $1, %r8d; addq %r8, %rdi
    x86_64  | 0 | .LBB0_0:; .LBB0_1:; jne .LBB0_1             | .LBB3_7:; jne .LBB3_7
    x86_64  | 0 | movsd .LCPI0_0(%rip), %xmm1                 | movsd .LCPI2_1(%rip), %xmm3
    x86_64  | 1 | movl $1, %eax                               | movl $2, %eax
    x86_64  | 1 | movl %edi, %eax                             | movl %esi, %eax
    x86_64  | 1 | movl %eax, (%rdi)                           | movl %eax, (%rsi)
    x86_64  | 1 | leaq .Lone(%rip), %rdi                      | leaq .Ltwo(%rip), %rdi
    x86_64  | 1 | nop; retq                                   | retq
    x86_64  | 2 | .LBB0_1:; nop; .LBB0_2:; je .LBB0_1; jb .LBB0_2 | .LBB0_1:; nop; .LBB0_2:; je .LBB0_2; jb .LBB0_1
    riscv64 | 0 | addi t0, zero, 5; bne t0, zero, .LBB0_1     | li a4, 5; bnez a4, .LBB0_9
    riscv64 | 0 | 1: auipc a0, %pcrel_hi(x); ld a0, %pcrel_lo(1b)(a0) | auipc a2, %pcrel_hi(x); ld a0, %pcrel_lo(.Lpcrel_hi0)(a2)
    riscv64 | 1 | sub a0, a0, a1                              | sub a0, a1, a0
    riscv64 | 1 | li t0, 1; li t1, 2; sub a0, t0, t1          | li t1, 1; li t0, 2; sub a0, t0, t1
    riscv64 | 1 | call a1                                     | call a2
    """)
    void renamingIsNoDifference(String architecture, int changed, String left, String right) {
        Source source = new Source(
                "names.ll",
                "@one = private global i8 0 @two = private global i8 0 declare void @a1() declare void @a2()"
                        .getBytes(StandardCharsets.UTF_8));
        Input input = new Input(source, IRParser.parse(source), Pattern.compile(""));
        Dialect dialect = new Dialect(
                new Jisel(CompileOptions.DEFAULT.withTriple(architecture + "-linux-gnu")).machine(input.module()),
                input);
        assertThat(Diff.of(lines(left), lines(right), dialect).changedLines()).isEqualTo(changed);
    }
}
