package dev.jisel.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.CompileOptions.FileType;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.Selector;
import dev.jisel.ir.IRParser;
import dev.jisel.ir.Source;
import dev.jisel.testkit.Workspace;
import dev.jisel.testkit.internal.conformance.ReadAssembly;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Programs from clang, clang++ and rustc, which print the same on every target. */
class FrontEndsTest {
    private static final Path SOURCES = Path.of("src/test/resources/front-ends").toAbsolutePath();
    private static final CompileOptions OPTIONS = CompileOptions.DEFAULT.withVerify(true);

    private static String source(String name) {
        return SOURCES.resolve(name).toString();
    }

    private static byte[] clang(Workspace work, String arch, String name, String... options) throws IOException {
        if (name.endsWith(".ll")) {
            return Files.readAllBytes(SOURCES.resolve(name));
        }
        List<String> arguments = new ArrayList<>(List.of(
                "--target=" + arch + "-linux-gnu",
                "-w",
                "-fcommon",
                "-fstack-protector-strong",
                "-fstack-clash-protection",
                "-S",
                "-emit-llvm",
                source(name),
                "-o",
                "a.ll"));
        Collections.addAll(arguments, options);
        work.run("clang-22", arguments.toArray(new String[0]));
        return work.read("a.ll");
    }

    private static String compile(Workspace work, String arch, byte[] ir, Selector selector, FileType type)
            throws CompileException {
        return work.write(
                type == FileType.OBJECT ? "a.o" : "a.s",
                new Jisel(OPTIONS.withTriple(arch + "-linux-gnu")
                                .withSelector(selector)
                                .withFileType(type))
                        .compile("a.ll", ir)
                        .bytes());
    }

    private static String run(Workspace work, String arch, String... files) {
        List<String> arguments = new ArrayList<>(List.of(files));
        Collections.addAll(arguments, "-latomic", "-o", "program");
        work.run(arch + "-linux-gnu-g++", arguments.toArray(new String[0]));
        return arch.equals("x86_64")
                ? work.run("env", "./program")
                : work.run("qemu-" + arch, "-L", "/usr/" + arch + "-linux-gnu", "program");
    }

    @ParameterizedTest
    @CsvSource({
        "x86_64, runtime.c, -O0, -fPIC",
        "x86_64, runtime.c, -O2, -g",
        "riscv64, runtime.c, -O0, -g",
        "riscv64, runtime.c, -O2, -fPIC",
        "x86_64, assembly.c, -O2, -g",
        "riscv64, assembly.c, -O2, -g",
        "x86_64, threads.cpp, -O2, -g",
        "riscv64, threads.cpp, -O0, -fPIC",
        "x86_64, filters.cpp, -O1, -std=c++14",
        "riscv64, filters.cpp, -O1, -std=c++14",
        "x86_64, builtins.c, -O2, -fno-math-errno",
        "riscv64, builtins.c, -O0, -fno-math-errno",
        "x86_64, personalities.ll, ,",
        "riscv64, personalities.ll, ,",
        "x86_64, pressure.c, -O1, -fPIC",
        "x86_64, counters.c, -O2, -fPIC",
        "riscv64, counters.c, -O1, -fPIC",
        "aarch64, counters.c, -O2, -fPIC",
        "x86_64, loops.c, -O2, -fPIC",
        "riscv64, loops.c, -O2, -fPIC",
        "x86_64, queries.c, -O2, -Xclang=-disable-llvm-passes",
        "x86_64, registers.c, -O1, -frounding-math",
        "riscv64, registers.c, -O1, -frounding-math",
        "x86_64, inline.ll, ,",
        "riscv64, inline.ll, ,",
        "x86_64, lanes.ll, ,",
        "riscv64, lanes.ll, ,",
        "x86_64, forwarding.ll, ,",
        "riscv64, forwarding.ll, ,",
        "aarch64, runtime.c, -O2, -fPIC",
        "aarch64, threads.cpp, -O2, -mbranch-protection=standard",
        "aarch64, builtins.c, -O2, -fno-math-errno",
        "aarch64, personalities.ll, ,",
        "aarch64, loops.c, -O2, -mstrict-align",
        "aarch64, registers.c, -O1, -frounding-math",
        "aarch64, lanes.ll, ,",
        "aarch64, forwarding.ll, ,"
    })
    void printsWhatItShould(String arch, String name, String level, String option) throws Exception {
        String expected = Files.readString(SOURCES.resolve(name.replaceAll("\\..*", ".out")));
        try (Workspace work = new Workspace()) {
            byte[] ir = clang(work, arch, name, level, option);
            for (Selector selector : Selector.values()) {
                boolean text = (selector == Selector.DAG) == "-g".equals(option);
                assertThat(run(
                                work,
                                arch,
                                compile(work, arch, ir, selector, text ? FileType.ASSEMBLY : FileType.OBJECT)))
                        .as("%s", selector)
                        .isEqualTo(expected);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"x86_64", "riscv64", "aarch64"})
    void constrainedFloatsRoundAndRaiseAsGccsDo(String arch) throws Exception {
        try (Workspace work = new Workspace()) {
            String expected = run(work, arch, "-w", "-frounding-math", "-xc", source("environment.c"));
            byte[] ir = clang(work, arch, "environment.c", "-O1", "-ffp-model=strict", "-fno-math-errno");
            for (Selector selector : Selector.values()) {
                assertThat(run(work, arch, compile(work, arch, ir, selector, FileType.OBJECT)))
                        .as("%s", selector)
                        .isEqualTo(expected);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"x86_64", "riscv64", "aarch64"})
    void aSharedObjectLoadsAndRuns(String arch) throws Exception {
        try (Workspace work = new Workspace()) {
            byte[] ir = clang(work, arch, "library.c", "-O2", "-fPIC");
            for (Selector selector : Selector.values()) {
                work.run(
                        arch + "-linux-gnu-gcc",
                        "-shared",
                        "-Wl,-z,text",
                        compile(work, arch, ir, selector, FileType.OBJECT),
                        "-o",
                        "library.so");
                assertThat(run(work, arch, "-rdynamic", "-xc", source("loader.c")))
                        .isEqualTo("1143\n1143\n");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"x86_64", "riscv64", "aarch64"})
    void theStackProtectorStopsAnOverflow(String arch) throws Exception {
        try (Workspace work = new Workspace()) {
            String object =
                    compile(work, arch, clang(work, arch, "smash.c", "-O1"), Selector.GLOBAL_ISEL, FileType.OBJECT);
            assertThatThrownBy(() -> run(work, arch, object)).hasMessageContaining("stack smashing detected");
        }
    }

    @ParameterizedTest
    @CsvSource({"x86_64, GLOBAL_ISEL, OBJECT", "x86_64, DAG, ASSEMBLY", "riscv64, DAG, OBJECT"})
    void theLinkerSeesVisibilityAndRetention(String arch, Selector selector, FileType type) throws Exception {
        try (Workspace work = new Workspace()) {
            work.run(
                    arch + "-linux-gnu-gcc",
                    "-shared",
                    "-fPIC",
                    "-Wl,-z,text,--gc-sections",
                    compile(work, arch, clang(work, arch, "linking.c", "-O1", "-fPIC"), selector, type),
                    work.write(
                            "outside.c",
                            "extern int exported; int outside = 6; int twice(int x) { return exported * x; }"),
                    "-o",
                    "linking.so");
            assertThat(run(work, arch, "./linking.so")).isEqualTo("42 2 10\n");
            assertThat(new String(work.read("linking.so"), StandardCharsets.ISO_8859_1))
                    .contains("kept by the linker");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "Code Model, i32 4, large code model",
        "kcfi, i32 1, kcfi",
        "override-stack-alignment, i32 8, override-stack-alignment"
    })
    void aModuleFlagThatChangesTheCodeIsRefused(String flag, String value, String message) {
        String ir = "!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"" + flag + "\", " + value + "}";
        assertThatThrownBy(() -> new Jisel(OPTIONS.withTriple("x86_64-linux-gnu")).compile("a.ll", ir))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining(message);
    }

    /** The program exits with the line of its first check that fails. */
    @ParameterizedTest
    @CsvSource({"x86_64, -O0", "x86_64, -O2", "riscv64, -O0", "riscv64, -O2", "aarch64, -O0", "aarch64, -O2"})
    void inlineAssemblyGetsItsOperands(String arch, String level) throws Exception {
        try (Workspace work = new Workspace()) {
            byte[] ir = clang(work, arch, "../assembly/" + arch + ".c", level);
            for (Selector selector : Selector.values()) {
                FileType type = (selector == Selector.DAG) == level.equals("-O0") ? FileType.ASSEMBLY : FileType.OBJECT;
                assertThat(run(work, arch, compile(work, arch, ir, selector, type)))
                        .isEmpty();
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "x86_64, threads.cpp, -march=x86-64-v3",
        "x86_64, builtins.c, -fPIC",
        "riscv64, threads.cpp, -fPIC",
        "riscv64, builtins.c, -march=rv64gc_zba_zbb_zbs",
        "aarch64, threads.cpp, -fPIC",
        "aarch64, loops.c, -mbranch-protection=standard"
    })
    void theIntegratedAssemblerMakesJiselsObjectOfJiselsAssembly(String arch, String name, String option)
            throws Exception {
        try (Workspace work = new Workspace()) {
            byte[] ir = clang(work, arch, name, "-O2", option);
            String text = new String(
                    work.read(compile(work, arch, ir, Selector.GLOBAL_ISEL, FileType.ASSEMBLY)),
                    StandardCharsets.ISO_8859_1);
            assertThat(ReadAssembly.describe(ReadAssembly.assemble(
                            new Jisel(OPTIONS).machine(IRParser.parse(new Source("", ir))), text)))
                    .hasSizeGreaterThan(100)
                    .isEqualTo(ReadAssembly.describe(
                            work.read(compile(work, arch, ir, Selector.GLOBAL_ISEL, FileType.OBJECT))));
        }
    }

    @ParameterizedTest
    @CsvSource({"words, 0, dropped while unwinding", "words, 3, dropped while unwinding", "assembly, 2, 114 342 true"})
    void rustRunsAsWhenRustcBuildsIt(String name, String level, String part) throws Exception {
        try (Workspace work = new Workspace()) {
            work.run(
                    "rustc",
                    "--edition=2021",
                    "-Copt-level=" + level,
                    "-g",
                    "-Cprefer-dynamic",
                    "-Crpath",
                    "--emit=llvm-ir,link",
                    source(name + ".rs"));
            String libraries = work.run("rustc", "--print", "target-libdir").strip();
            String library;
            try (Stream<Path> files = Files.list(Path.of(libraries))) {
                library = files.map(Path::toString)
                        .filter(file -> file.matches(".*/libstd-.*\\.so"))
                        .findFirst()
                        .orElseThrow();
            }
            String expected = work.run("env", "LD_LIBRARY_PATH=" + libraries, "./" + name);
            assertThat(expected).contains(part);
            for (Selector selector : Selector.values()) {
                assertThat(run(
                                work,
                                "x86_64",
                                compile(work, "x86_64", work.read(name + ".ll"), selector, FileType.OBJECT),
                                library,
                                "-Wl,-rpath," + libraries))
                        .isEqualTo(expected);
            }
        }
    }
}
