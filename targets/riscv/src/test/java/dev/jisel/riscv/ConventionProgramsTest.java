package dev.jisel.riscv;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.Selector;
import dev.jisel.testkit.Workspace;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConventionProgramsTest {
    private static final CompileOptions RV64 =
            CompileOptions.DEFAULT.withTriple("riscv64-linux-gnu").withVerify(true);
    private static final List<CompileOptions> BUILDS =
            List.of(RV64, RV64.withOptimize(false), RV64.withSelector(Selector.DAG));

    /** Fills every register that a C function need not preserve, enters the handler, and exits with 0 if all are as before. */
    private static final String INTERRUPTED = """
            #define INTEGERS t0, t1, t2, t3, t4, t5, t6, a0, a1, a2, a3, a4, a5, a6, a7
            #define FLOATS ft0, ft1, ft2, ft3, ft4, ft5, ft6, ft7, ft8, ft9, ft10, ft11, fa0, fa1, fa2, fa3, fa4, fa5, fa6, fa7
            .macro fill value
            .irp r, INTEGERS
              mv \\r, \\value
            .endr
            .irp r, FLOATS
              fmv.d.x \\r, \\value
            .endr
            .endm
            .globl work, main
            work:
              fill zero
              ret
            main:
              li s1, 77
              fill s1
              jal handler
            .irp r, INTEGERS
              bne \\r, s1, 1f
            .endr
            .irp r, FLOATS
              fmv.x.d t0, \\r
              bne t0, s1, 1f
            .endr
              li s1, 0
            1:
              mv a0, s1
              call exit
            """;

    private static String assembly(CompileOptions options, String ir) throws CompileException {
        return new String(new Jisel(options).compile("test.ll", ir).bytes(), StandardCharsets.UTF_8);
    }

    private static void run(Workspace work, String... files) {
        List<String> arguments = new ArrayList<>(List.of("-static", "-o", "program"));
        Collections.addAll(arguments, files);
        work.run("riscv64-linux-gnu-gcc", arguments.toArray(new String[0]));
        assertThat(work.run("qemu-riscv64", "program")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            machine    | mret | call void @work()
            supervisor | sret | %far = alloca [5000 x i64]; store volatile i64 1, ptr %far; %x = load volatile double, ptr %far
            machine    | mret | %cell = alloca i64; store i64 0, ptr %cell; %old = cmpxchg ptr %cell, i64 0, i64 1 seq_cst seq_cst
            """)
    void aHandlerLeavesEveryRegisterAsItFoundIt(String mode, String exit, String body) throws CompileException {
        String ir = "declare void @work()\ndefine void @handler() \"interrupt\"=\"" + mode + "\" {\n"
                + body.replace(";", "\n") + "\nret void\n}";
        try (Workspace work = new Workspace()) {
            for (CompileOptions options : BUILDS) {
                String text = assembly(options, ir);
                assertThat(text).contains("\t" + exit + "\n");
                // User mode cannot leave a trap, so a plain return stands in.
                run(
                        work,
                        work.write("handler.s", text.replace("\t" + exit, "\tret")),
                        work.write("main.S", INTERRUPTED));
            }
        }
    }

    /** The twelfth argument comes in the register that otherwise reaches far offsets. */
    @Test
    void fastccPassesTwelveWordsBetweenLargeFrames() throws CompileException {
        String parameters = IntStream.range(0, 13).mapToObj(i -> "i64 %a" + i).collect(Collectors.joining(", "));
        String arguments =
                IntStream.range(0, 13).mapToObj(i -> "i64 " + (100 + i)).collect(Collectors.joining(", "));
        String ir = """
                define fastcc i64 @callee(PARAMETERS) {
                  %far = alloca [5000 x i64]
                  store volatile i64 %a0, ptr %far
                  %r = sub i64 %a12, %a11
                  ret i64 %r
                }
                define fastcc i64 @jumper(i64 %x) {
                  %far = alloca [5000 x i64]
                  store volatile i64 %x, ptr %far
                  %r = tail call fastcc i64 @last(TWELVE)
                  ret i64 %r
                }
                define fastcc i64 @last(ELEVEN, i64 %last) {
                  ret i64 %last
                }
                define i32 @main() {
                  %one = call fastcc i64 @callee(ARGUMENTS)
                  %other = call fastcc i64 @jumper(i64 0)
                  %sum = add i64 %one, %other
                  %wrong = icmp ne i64 %sum, 112
                  %status = zext i1 %wrong to i32
                  ret i32 %status
                }
                """.replace("PARAMETERS", parameters)
                .replace("ARGUMENTS", arguments)
                .replace("TWELVE", arguments.substring(0, arguments.lastIndexOf(',')))
                .replace("ELEVEN", parameters.substring(0, parameters.indexOf(", i64 %a11")));
        try (Workspace work = new Workspace()) {
            for (CompileOptions options : BUILDS) {
                run(work, work.write("code.s", assembly(options, ir)));
            }
        }
    }
}
