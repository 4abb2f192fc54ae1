package dev.jisel.examples.far;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.CompileOptions.FileType;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.Selector;
import dev.jisel.codegen.Stage;
import dev.jisel.codegen.spi.Target;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.codegen.spi.TargetOptions;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.LLT;
import dev.jisel.mir.OperandInfo;
import dev.jisel.testkit.TargetCheck;
import dev.jisel.testkit.TargetConformance;
import dev.jisel.testkit.Workspace;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FarPointersTest extends TargetConformance {
    /** Exits with the result of {@code main}. */
    private static final String START = ".globl _start\n_start: call main\nli a7, 93\necall\n";

    FarPointersTest() {
        super("riscv32far");
    }

    private static String program() throws IOException {
        return Files.readString(Path.of("far.ll"));
    }

    @ParameterizedTest
    @EnumSource(Selector.class)
    void theProgramRuns(Selector selector) throws Exception {
        CompileOptions options = CompileOptions.DEFAULT.withSelector(selector).withVerify(true);
        for (CompileOptions variant : List.of(options.withFileType(FileType.OBJECT), options.withOptimize(false))) {
            try (Workspace work = new Workspace()) {
                String code = work.write(
                        variant.fileType() == FileType.OBJECT ? "far.o" : "far.s",
                        new Jisel(variant).compile("far.ll", program()).bytes());
                work.run(
                        "riscv64-unknown-elf-gcc",
                        "-march=rv32imafdc",
                        "-mabi=ilp32d",
                        "-O1",
                        "-nostdlib",
                        "-Wl,--no-relax",
                        code,
                        Path.of("runtime.c").toAbsolutePath().toString(),
                        work.write("start.s", START),
                        "-o",
                        "program");
                assertThat(work.run("qemu-riscv32", "program")).isEmpty();
            }
        }
    }

    @ParameterizedTest
    @EnumSource(Selector.class)
    void aStoreKeepsItsThreeOperands(Selector selector) throws Exception {
        CompileOptions options = CompileOptions.DEFAULT.withSelector(selector).withStopAfter(Stage.INSTRUCTION_SELECT);
        assertThat(new String(new Jisel(options).compile("far.ll", program()).bytes(), StandardCharsets.UTF_8))
                .contains("FAR_STORE $a0, $a1, $a2", "$a0 = FAR_LOAD $a0, $a1");
    }

    @ParameterizedTest
    @EnumSource(Selector.class)
    void aValueOperandThatIsDeclaredAsAResultIsAnError(Selector selector) {
        Jisel jisel = new Jisel(CompileOptions.DEFAULT.withSelector(selector), List.of(new Mistaken()));
        assertThatThrownBy(() -> jisel.compile("far.ll", program()))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining(
                        "FAR_STORE declares operand 0 as a result, but is given a value to read there; declare it as a use");
    }

    @Test
    void theCheckFindsThatMistakeWithNoProgram() {
        assertThat(new TargetCheck(CompileOptions.DEFAULT.withTriple("riscv32far"), List.of(new Mistaken()))
                        .faults(TargetCheck.Subject.OPERANDS))
                .singleElement()
                .asString()
                .contains("FAR_STORE declares operand 0 as a result");
    }

    private static final class Mistaken implements Target {
        @Override
        public List<String> architectures() {
            return List.of("riscv32far");
        }

        @Override
        public String description() {
            return "a FAR_STORE that writes its value operand";
        }

        @Override
        public TargetMachine createMachine(TargetOptions options) {
            TargetMachine base = FarTarget.baseFor(options);
            FarInstructions rows = new FarInstructions(base);
            InstrDesc right = rows.store(4);
            rows.stores()
                    .put(
                            4,
                            new FarInstructions.RuntimeCall(
                                    "FAR_STORE",
                                    base.instruction("CALL"),
                                    InstrDesc.Trait.STORES,
                                    OperandInfo.def(base.classOf(LLT.S32)),
                                    right.operand(1),
                                    right.operand(2)));
            return new FarMachine(base, rows);
        }
    }
}
