package dev.jisel.x86;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.Jisel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Values in the x87's registers: random loops agree with gcc, and leave the stack empty at each call and return. */
class X87Test {
    private static final int FUNCTIONS = 40;
    private static final String DRIVER = """
        #include <stdlib.h>
        #include <string.h>
        #define R long double
        static void empty(void) {
          unsigned short state[14];
          __asm__ volatile("fnstenv %0; fldenv %0" : "=m"(state));
          if (state[4] != 0xFFFF || state[2] & 0x40) exit(2);
        }
        _Complex R pair(R x) { empty(); return __builtin_complex(x + 1, x - 2); }
        static void check(_Complex R (*ours)(R *), _Complex R (*theirs)(R *)) {
          R one[8], other[8];
          for (int i = 0; i < 8; i++) one[i] = other[i] = (i - 3.5L) / 7;
          volatile _Complex R got = ours(one);
          empty();
          volatile _Complex R wanted = theirs(other);
          if (got == got ? got != wanted : wanted == wanted) exit(1);
          for (int i = 0; i < 8; i++) if (one[i] == one[i] && memcmp(one + i, other + i, 10)) exit(3);
        }
        """;

    /** One function in IR and in C. Its loop carries some values, and each step makes a new one. */
    private static final class Twin {
        final StringBuilder ir = new StringBuilder();
        final StringBuilder c = new StringBuilder();
        private final Random random;
        private int values;

        Twin(Random random, int number) {
            this.random = random;
            int carried = 1 + random.nextInt(8);
            int steps = 3 + random.nextInt(20);
            ir.append("define {R, R} @f" + number + "(ptr %p) {\nentry:\nbr label %loop\nloop:\n");
            ir.append("%i = phi i32 [0, %entry], [%next, %loop]\n");
            c.append("_Complex R f" + number + "(R *);\nstatic _Complex R g" + number + "(R *p) {\nR v[40];\n");
            StringBuilder ends = new StringBuilder();
            StringBuilder turn = new StringBuilder();
            for (; values < carried; values++) {
                int end = random.nextInt(carried + steps);
                ir.append("%v" + values + " = phi R [0xK3FFF8" + values + "00000000000000, %entry], [%v" + end
                        + ", %loop]\n");
                c.append("v[" + values + "] = 0x8" + values + "p-7L;\n");
                ends.append("R e" + values + " = v[" + end + "];\n");
                turn.append("v[" + values + "] = e" + values + ";\n");
            }
            c.append("for (int i = 0;; i++) {\n");
            for (; values < carried + steps; values++) {
                step();
            }
            write("""
                %next = add i32 %i, 1
                %more = icmp ult i32 %next, 4
                br i1 %more, label %loop, label %out
                out:
                %half = insertvalue {R, R} poison, R $a, 0
                %both = insertvalue {R, R} %half, R $b, 1
                ret {R, R} %both
                }""", "if (i == 3) return __builtin_complex($a, $b);\n" + ends + turn + "}}");
        }

        private void step() {
            int operator = random.nextInt(4);
            int condition = random.nextInt(4);
            switch (random.nextInt(16)) {
                case 0 -> write("$r = fneg R $a", "$r = -$a;");
                case 1 -> write("$r = call R @llvm.fabs(R $a)", "$r = __builtin_fabsl($a);");
                case 2 -> write("$r.p = getelementptr R, ptr %p, i32 %i\n$r = load R, ptr $r.p", "$r = p[i];");
                case 3 -> write("store R $a, ptr %p\n$r = sitofp i32 %i to R", "*p = $a; $r = i;");
                case 4 -> write("$r.d = fptrunc R $a to double\n$r = fpext double $r.d to R", "$r = (double)$a;");
                case 5 ->
                    write(
                            "$r.z = call {R, R} @pair(R $a)\n$r = extractvalue {R, R} $r.z, 1",
                            "$r = __imag__ pair($a);");
                case 6, 7 ->
                    write(
                            "$r.c = fcmp " + List.of("olt", "oge", "oeq", "une").get(condition)
                                    + " R $a, $b\n$r = select i1 $r.c, R $a, R %v0",
                            "$r = $a " + List.of("<", ">=", "==", "!=").get(condition) + " $b ? $a : v[0];");
                case 8 -> write("$r = fmul R $a, 0xK3FFEC000000000000000", "$r = $a * 0.75L;");
                default ->
                    write(
                            "$r = " + List.of("fadd", "fsub", "fmul", "fdiv").get(operator) + " R $a, $b",
                            "$r = $a " + "+-*/".charAt(operator) + " $b;");
            }
        }

        private void write(String inIr, String inC) {
            int a = random.nextBoolean() ? values - 1 : random.nextInt(values);
            int b = random.nextInt(values);
            ir.append(inIr.replace("$r", "%v" + values).replace("$a", "%v" + a).replace("$b", "%v" + b) + "\n");
            c.append(inC.replace("$r", "v[" + values + "]")
                            .replace("$a", "v[" + a + "]")
                            .replace("$b", "v[" + b + "]") + "\n");
        }
    }

    /** Other values of {@code jisel.seed} give other functions. */
    @ParameterizedTest
    @MethodSource("dev.jisel.x86.Build#all")
    void randomLoops(Build build) {
        Random random =
                new Random(100 * Long.getLong("jisel.seed", 0) + Build.all().indexOf(build));
        StringBuilder ir = new StringBuilder("declare {R, R} @pair(R)\n");
        StringBuilder c = new StringBuilder(DRIVER);
        List<String> checks = new ArrayList<>();
        for (int i = 0; i < FUNCTIONS; i++) {
            Twin twin = new Twin(random, i);
            ir.append(twin.ir);
            c.append(twin.c);
            checks.add("check(f" + i + ", g" + i + ");");
        }
        build.passes(ir.toString().replace("R", "x86_fp80"), c + "int main(void) {" + String.join("", checks) + "}\n");
    }

    @Test
    void aDoubleThatLivesInAGeneralRegisterIsWidened() {
        Build.O2.passes("""
            define x86_fp80 @f(i1 %first, i1 %second, ptr %p, ptr %q) {
              %a = load double, ptr %p
              %b = select i1 %first, double %a, double 2.0
              %c = select i1 %second, double %b, double 3.0
              store double %c, ptr %q
              %wide = fpext double %b to x86_fp80
              ret x86_fp80 %wide
            }""", """
            long double f(_Bool, _Bool, double *, double *);
            int main(void) { double a = 1.5, b; return f(1, 0, &a, &b) != 1.5 || b != 3 || f(0, 1, &a, &b) != 2 || b != 2; }
            """);
    }

    @Test
    void aLoopLeavesMemoryAloneUnlessThereIsInlineAssembly() throws CompileException {
        assertThat(loop("")).contains("fmul\t%st(").doesNotContain("(%rsp)");
        assertThat(loop("call void asm sideeffect \"emms\", \"\"()"))
                .contains("fmulp")
                .doesNotContain("fmul\t%st(");
    }

    private static String loop(String first) throws CompileException {
        String ir = """
            define void @f(ptr %p, x86_fp80 %x) {
            entry:
              FIRST
              br label %loop
            loop:
              %power = phi x86_fp80 [ %x, %entry ], [ %next, %loop ]
              %next = fmul x86_fp80 %power, %x
              %more = fcmp ogt x86_fp80 %next, %x
              br i1 %more, label %loop, label %out
            out:
              store x86_fp80 %next, ptr %p
              ret void
            }""".replace("FIRST", first);
        String text = new String(new Jisel(Build.OPTIONS).compile("loop.ll", ir).bytes(), StandardCharsets.UTF_8);
        return text.substring(text.indexOf(".LBB"));
    }
}
