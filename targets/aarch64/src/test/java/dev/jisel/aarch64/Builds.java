package dev.jisel.aarch64;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.CompileOptions.FileType;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.Selector;
import dev.jisel.testkit.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compiles for AArch64 Linux, links with gcc, and runs under qemu. */
final class Builds {
    static final String TRIPLE = "aarch64-linux-gnu";
    static final CompileOptions OPTIONS =
            CompileOptions.DEFAULT.withTriple(TRIPLE).withVerify(true).withFileType(FileType.OBJECT);
    /** Between them, they have both selectors, both levels and both kinds of file. */
    static final List<CompileOptions> WAYS = List.of(
            OPTIONS, OPTIONS.withSelector(Selector.DAG).withFileType(FileType.ASSEMBLY), OPTIONS.withOptimize(false));

    private Builds() {}

    static String resource(String name) {
        return Path.of("src/test/resources", name).toAbsolutePath().toString();
    }

    static String clang(Workspace work, String... arguments) {
        return work.run(
                "clang-22",
                Stream.concat(
                                Stream.of("--target=" + TRIPLE, "-w", "-S", "-emit-llvm", "-o", "-"),
                                Stream.of(arguments))
                        .toArray(String[]::new));
    }

    static String compile(Workspace work, String ir, CompileOptions options) throws CompileException {
        return work.write(
                options.fileType() == FileType.OBJECT ? "code.o" : "code.s",
                new Jisel(options).compile("test.ll", ir).bytes());
    }

    static void gcc(Workspace work, String... arguments) {
        work.run(TRIPLE + "-gcc", arguments);
    }

    /** Links a program from these files and options, and returns what it prints. */
    static String run(Workspace work, String... arguments) {
        gcc(
                work,
                Stream.concat(Stream.of("-w", "-Wl,--fatal-warnings", "-o", "program"), Stream.of(arguments))
                        .toArray(String[]::new));
        return work.run("qemu-aarch64", "-L", "/usr/" + TRIPLE, "program");
    }

    /**
     * Holds C functions {@code test_NAME(void *in, void *out)} against llc's build of the same IR, on several inputs.
     *
     * @return the IR
     */
    static String holdAgainstLlc(Workspace work, String functions, List<String> names) throws CompileException {
        String table = names.stream()
                .map(name -> "{test_" + name + ", \"" + name + "\"},")
                .collect(Collectors.joining("", "struct { void *code, *name; } tests[] = {", "{}};\n"));
        String ir = clang(
                work,
                "-O2",
                "-fwrapv",
                "-fno-unroll-loops",
                "-fno-strict-aliasing",
                work.write("tests.c", functions + table));
        work.run("llc-22", "-O1", "-relocation-model=pic", "-filetype=obj", work.write("tests.ll", ir), "-o", "llc.o");
        gcc(work, "-O1", "-c", resource("hashing.c"));
        List<String> expected = run(work, "hashing.o", "llc.o").lines().toList();
        assertThat(expected).hasSameSizeAs(names);
        for (CompileOptions options : WAYS) {
            assertThat(run(work, "hashing.o", compile(work, ir, options))
                            .lines()
                            .toList())
                    .hasSameSizeAs(expected)
                    .filteredOn(line -> !expected.contains(line))
                    .as("%s", options)
                    .isEmpty();
        }
        return ir;
    }
}
