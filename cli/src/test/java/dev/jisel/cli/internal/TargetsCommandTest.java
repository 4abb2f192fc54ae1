package dev.jisel.cli.internal;

import static dev.jisel.isel.Shapes.*;
import static dev.jisel.mir.Opcode.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.spi.ExtendedMachine;
import dev.jisel.codegen.spi.Target;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.codegen.spi.TargetOptions;
import dev.jisel.codegen.spi.Toolchain;
import dev.jisel.irtranslator.TargetLowering;
import dev.jisel.mir.LLT;
import dev.jisel.testkit.Tools;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TargetsCommandTest {
    @TempDir
    Path folder;

    /** RV32 with one fault of each kind. */
    public static final class Faulty implements Target {
        @Override
        public List<String> architectures() {
            return List.of("faulty");
        }

        @Override
        public String description() {
            return "a target with faults";
        }

        @Override
        public TargetMachine createMachine(TargetOptions options) {
            TargetMachine base = new Jisel(CompileOptions.DEFAULT.withTriple("riscv32")).machine();
            base.legalizerInfo().forOps(G_CTPOP, G_ROTL, G_ROTR, G_ABS, G_SMIN).legalFor(LLT.S32);
            base.patterns().select(op(G_SMIN, any(A), any(B))).as(base.instruction("ADD"), A, B);
            base.patterns()
                    .select(op(G_SMIN, LLT.S32, constant(1, 5, K), any(A)))
                    .as(base.instruction("ADDI"), A, K);
            base.patterns().select(op(G_ROTL, any(A), any(B))).as(base.instruction("SLLI"), A, B);
            base.patterns().select(op(G_ROTR, any(A), any(B))).as(base.instruction("SRL"), A, C);
            base.patterns().select(op(G_ABS, any(A))).by(s -> s.emit(base.instruction("SUB"), s.result(), s.get(A)));
            return new ExtendedMachine(base) {
                @Override
                public Toolchain toolchain() {
                    return null;
                }
            };
        }
    }

    private Path plugin(String entry, String target) throws IOException {
        Path jar = folder.resolve("my plugin.jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            out.putNextEntry(new JarEntry("META-INF/services/" + entry));
            out.write(target.getBytes(StandardCharsets.UTF_8));
        }
        return jar;
    }

    @Test
    void everyTargetIsClean() {
        List.of("gcc", "llvm-mc-22", "qemu-riscv64", "aarch64-linux-gnu-gcc", "avr-gcc", "simavr")
                .forEach(Tools::require);
        Run run = Run.of("", "targets --check");
        assertThat(run.out().lines())
                .allMatch(line ->
                        line.contains(": clean") || line.contains(": passed: ") || line.startsWith("avr: stack maps: "))
                .contains("x86_64: clean", "avr: clean", "aarch64: clean")
                .anyMatch(line -> line.matches("avr: stack maps: refused: .* not supported on this target"));
        assertThat(run.status()).isZero();
    }

    @Test
    void theCheckNamesEachFaultAndItsRemedy() throws IOException {
        Run run = Run.of("", "targets --check faulty --plugin", plugin(Target.class.getName(), Faulty.class.getName()));
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out())
                .contains(
                        "cannot select G_CTPOP on s32, s32",
                        "add a pattern for it, or a rule that lowers it",
                        "G_SMIN:s32(1..5, a) is shadowed by G_SMIN(a, b); put it in front",
                        "operand 2 of SLLI is declared as IMMEDIATE, but b captures USE",
                        "nothing captures c",
                        "SUB is declared with 1 results and 2 uses, but is given 1 and 1",
                        "faulty: calls: unchecked: the target does not say how to run programs");
    }

    @Test
    void aPluginServesEveryCommandOfItsRunAndNoOther() throws IOException {
        String plugin = "--plugin=" + plugin(Target.class.getName(), Faulty.class.getName());
        String module = "define i32 @f(i32 %a) { ret i32 %a }";
        assertThat(Run.of("", "", plugin, "targets").out()).contains("faulty: a target with faults");
        assertThat(Run.of(module, "compile -mtriple=faulty -", plugin).out()).contains("ret");
        assertThat(Run.of("", "abi explain -mtriple=faulty", "i32 (i32)", plugin)
                        .out())
                .contains("a0");
        assertThat(Run.of("", "compare -mtriple=faulty", Files.writeString(folder.resolve("f.ll"), module), plugin)
                        .status())
                .isZero();
        assertThat(Run.of(module, "compile -mtriple=faulty -").err()).contains("no target for the triple");
    }

    @Test
    void aBadPluginIsNamed() throws IOException {
        assertThat(Run.of("", "targets --plugin").status()).isEqualTo(2);
        assertThat(Run.of("", "targets --plugin", folder.resolve("none.jar")).err())
                .contains("none.jar: no such file");
        assertThat(Run.of("", "targets --plugin", Files.writeString(folder.resolve("text"), "x"))
                        .err())
                .contains("it is not a jar");
        assertThat(Run.of("", "targets --plugin", plugin("other", "")).err()).contains("names no target");
        Run run = Run.of("", "targets --plugin", plugin(Target.class.getName(), "no.Such"));
        assertThat(run.err()).contains("cannot load a target from", "no.Such");
        assertThat(run.status()).isEqualTo(1);
    }

    @Test
    void anExtendedMachineForwardsEveryHook() throws NoSuchMethodException {
        for (Method hook : Stream.of(TargetMachine.class, TargetLowering.class)
                .flatMap(type -> Stream.of(type.getDeclaredMethods()))
                .filter(hook -> !hook.isSynthetic())
                .toList()) {
            assertThat(ExtendedMachine.class
                            .getMethod(hook.getName(), hook.getParameterTypes())
                            .getDeclaringClass())
                    .as(hook.getName())
                    .isEqualTo(ExtendedMachine.class);
        }
    }
}
