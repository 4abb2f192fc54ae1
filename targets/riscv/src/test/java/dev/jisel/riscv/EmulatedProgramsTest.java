package dev.jisel.riscv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.CompileOptions.FileType;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.Selector;
import dev.jisel.codegen.StackMapReader;
import dev.jisel.testkit.Workspace;
import dev.jisel.testkit.internal.CasePrograms;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Links generated code with gcc's and runs it under qemu. Each program exits with 0 only if its own checks hold. */
class EmulatedProgramsTest {
    private static final Path RESOURCES = Path.of("src/test/resources");
    private static final CompileOptions RV64 =
            CompileOptions.DEFAULT.withTriple("riscv64-linux-gnu").withVerify(true);

    private static String compile(Workspace workspace, String text, CompileOptions options) throws CompileException {
        return workspace.write(
                options.fileType() == FileType.OBJECT ? "code.o" : "code.s",
                new Jisel(options).compile("test.ll", text).bytes());
    }

    private static String copy(Workspace workspace, Path file) throws IOException {
        return workspace.write(file.getFileName().toString(), Files.readAllBytes(file));
    }

    @TempDir
    static Path shared;

    static List<Path> cases() throws IOException {
        try (Stream<Path> folders = Files.list(RESOURCES.resolve("cases"))) {
            return Stream.concat(folders.sorted(), CasePrograms.unpack(shared).stream())
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("cases")
    void runsOnLinux(Path folder) throws Exception {
        for (CompileOptions options : List.of(
                RV64.withFileType(FileType.OBJECT), RV64.withOptimize(false), RV64.withSelector(Selector.DAG))) {
            try (Workspace workspace = new Workspace()) {
                String code = compile(workspace, Files.readString(folder.resolve("case.ll")), options);
                CasePrograms.writeHeader(workspace);
                String driver = Files.exists(folder.resolve("driver.c"))
                        ? copy(workspace, folder.resolve("driver.c"))
                        : workspace.write("empty.c", "");
                workspace.run("riscv64-linux-gnu-gcc", "-static", "-w", "-O1", code, driver, "-o", "program");
                assertThat(workspace.run("qemu-riscv64", "program")).isEmpty();
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "rv32i, ilp32",
        "rv32imac, ilp32",
        "rv32imafc, ilp32f",
        "rv32imafdc, ilp32d",
        "rv32imafdc, ilp32",
        "rv32imafdc, ilp32f",
        "rv64i, lp64",
        "rv64imac, lp64",
        "rv64imafc, lp64f",
        "rv64imafdc, lp64",
        "rv64imafdc, lp64f",
        "rv64imafdc, lp64d"
    })
    void agreesWithGccOnEachAbi(String architecture, String abi) throws Exception {
        String bits = architecture.substring(2, 4);
        String features = architecture.substring(4).replaceAll("[a-z]", ",+$0").substring(1);
        // gcc has no libgcc for some mixes, but the one for the ABI's own extensions serves.
        String libraries = "rv" + bits + (abi.endsWith("d") ? "imafdc" : abi.endsWith("f") ? "imafc" : "i");
        for (FileType type : List.of(FileType.OBJECT, FileType.ASSEMBLY)) {
            try (Workspace workspace = new Workspace()) {
                CompileOptions options = RV64.withTriple("riscv" + bits + "-unknown-elf")
                        .withFeatures(features)
                        .withAbi(abi)
                        .withPositionIndependent(false)
                        .withFileType(type);
                String code = compile(workspace, Files.readString(RESOURCES.resolve("abi.ll")), options);
                String libgcc = workspace
                        .run(
                                "riscv64-unknown-elf-gcc",
                                "-march=" + libraries,
                                "-mabi=" + abi,
                                "-print-libgcc-file-name")
                        .strip();
                workspace.run(
                        "riscv64-unknown-elf-gcc",
                        "-march=" + architecture,
                        "-mabi=" + abi,
                        "-O1",
                        "-nostdlib",
                        code,
                        copy(workspace, RESOURCES.resolve("abi.c")),
                        copy(workspace, RESOURCES.resolve("start.s")),
                        libgcc,
                        "-o",
                        "program");
                assertThat(workspace.run("qemu-riscv" + bits, "program")).isEmpty();
            }
        }
    }

    /** A loop around a skipped stretch, so that branches in both directions cross it. Linked by lld as a PIE. */
    @ParameterizedTest
    @ValueSource(ints = {10, 600, 140_000})
    void branchesReachAnyDistance(int stores) throws Exception {
        String text = """
                @cell = internal global i32 0
                define i32 @test() {
                entry:
                  br label %%loop
                loop:
                  %%i = phi i32 [ 0, %%entry ], [ %%next, %%latch ]
                  %%next = add i32 %%i, 1
                  %%skip = icmp eq i32 %%i, 2
                  br i1 %%skip, label %%latch, label %%body
                body:
                %s  br label %%latch
                latch:
                  %%more = icmp ult i32 %%next, 3
                  br i1 %%more, label %%loop, label %%exit
                exit:
                  %%last = load i32, ptr @cell
                  %%r = xor i32 %%last, 1
                  ret i32 %%r
                }
                """.formatted("  store volatile i32 %i, ptr @cell\n".repeat(stores));
        for (FileType type : List.of(FileType.OBJECT, FileType.ASSEMBLY)) {
            try (Workspace workspace = new Workspace()) {
                String code = compile(workspace, text, RV64.withVerify(false).withFileType(type));
                workspace.run(
                        "riscv64-linux-gnu-gcc",
                        "-c",
                        "-mno-relax",
                        copy(workspace, RESOURCES.resolve("start.s")),
                        code);
                workspace.run("ld.lld-22", "-pie", "--no-dynamic-linker", "start.o", "code.o", "-o", "program");
                assertThat(workspace.run("qemu-riscv64", "program")).isEmpty();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {32, 64})
    void aPatchPointCallsItsTargetAndRecordsAWideValue(int bits) throws Exception {
        String text = """
        define internal i32 @decrement(i32 %x) {
          %r = add i32 %x, -1
          ret i32 %r
        }
        define i32 @test() {
          %r = call i32 (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.i32(i64 9, i32 16, ptr @decrement, i32 1, i32 1, i128 18446744073709551616)
          ret i32 %r
        }
        """;
        for (FileType type : List.of(FileType.OBJECT, FileType.ASSEMBLY)) {
            try (Workspace workspace = new Workspace()) {
                String code =
                        compile(workspace, text, RV64.withTriple("riscv" + bits).withFileType(type));
                workspace.run(
                        "riscv64-unknown-elf-gcc",
                        "-march=rv" + bits + "gc",
                        bits == 64 ? "-mabi=lp64d" : "-mabi=ilp32d",
                        "-c",
                        copy(workspace, RESOURCES.resolve("start.s")),
                        code);
                workspace.run("ld.lld-22", "start.o", "code.o", "-o", "program");
                assertThat(workspace.run("qemu-riscv" + bits, "program")).isEmpty();
                StackMapReader.Entry entry =
                        StackMapReader.read(workspace.read("code.o")).get(0);
                assertThat(entry.offset()).isPositive();
                assertThat(entry.places())
                        .singleElement()
                        .returns(StackMapReader.Kind.INDIRECT, StackMapReader.Place::kind)
                        .returns(16, StackMapReader.Place::size);
            }
        }
    }

    /** The target sets only the low half of the result's register, and is in a library that is bound lazily. */
    @Test
    void anAnyregPatchPointKeepsAllRegistersAndExtendsItsResult() throws Exception {
        String text = """
     declare void @target()
     define i64 @across(ptr %p) {
       %kept = call i64 asm "li $0, 5", "={x28}"()
       %low = call anyregcc i32 (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.i32(i64 1, i32 16, ptr @target, i32 0)
       %same = call i64 asm sideeffect "", "={x28},0"(i64 %kept)
       %wide = sext i32 %low to i64
       %r = add i64 %wide, %same
       ret i64 %r
     }
     """;
        try (Workspace workspace = new Workspace()) {
            String code = compile(workspace, text, RV64);
            workspace.run("riscv64-linux-gnu-gcc", "-c", code);
            String result = StackMapReader.read(workspace.read("code.o"))
                    .get(0)
                    .places()
                    .get(0)
                    .register()
                    .name();
            workspace.run(
                    "riscv64-linux-gnu-gcc",
                    "-shared",
                    "-o",
                    "libtarget.so",
                    workspace.write("target.s", ".globl target\ntarget: li " + result + ", 0xfffffffe\nret\n"));
            workspace.run(
                    "riscv64-linux-gnu-gcc",
                    "-Wl,-z,lazy",
                    "code.o",
                    "./libtarget.so",
                    "-o",
                    "program",
                    workspace.write("main.c", "long across(void); int main(void) { return across() != 3; }"));
            assertThat(workspace.run("qemu-riscv64", "-L", "/usr/riscv64-linux-gnu", "program"))
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({"+m, lp64d, needs the D extension", "-f, lp64f, needs the F extension", "+d, ilp32, has no ABI"})
    void refusesAnAbiThatDoesNotFit(String features, String abi, String reason) {
        assertThatThrownBy(() -> new Jisel(RV64.withFeatures(features).withAbi(abi)).compile("empty.ll", ""))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining(reason);
    }
}
