package dev.jisel.x86;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.CompileOptions.FileType;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.Selector;
import dev.jisel.codegen.spi.TargetOptions;
import dev.jisel.testkit.Tools;
import dev.jisel.testkit.Workspace;
import dev.jisel.testkit.internal.CasePrograms;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** One way to turn IR into a running program. */
record Build(boolean optimize, FileType fileType, boolean pic, Selector selector, String features) {
    Build(boolean optimize, FileType fileType, boolean pic, Selector selector) {
        this(optimize, fileType, pic, selector, "");
    }

    /** The same with further features, which this machine must have. */
    Build with(String more) {
        Tools.require(
                Stream.of(more.split(",", -1)).allMatch(feature -> hostHas(feature.substring(1))),
                "this processor lacks one of " + more);
        return new Build(optimize, fileType, pic, selector, more);
    }

    static boolean hostHas(String feature) {
        return Files.exists(Path.of("/proc/cpuinfo"))
                && System.getProperty("os.arch").equals("amd64")
                && X86Processors.TABLE
                        .enabled(new TargetOptions(TRIPLE, "native", "", "", true))
                        .contains(feature);
    }

    static final String V2 = "+sse4.2,+popcnt";
    static final String V3 = "+avx2,+bmi,+bmi2,+f16c,+fma,+lzcnt,+movbe,+popcnt";
    static final String TRIPLE = "x86_64-unknown-linux-gnu";
    static final Path RESOURCES = Path.of("src/test/resources");
    static final CompileOptions OPTIONS =
            CompileOptions.DEFAULT.withTriple(TRIPLE).withVerify(true);
    static final X86Subtarget SUBTARGET = X86Subtarget.of(new TargetOptions(TRIPLE, "", "", "", true));
    static final Build O0 = new Build(false, FileType.OBJECT, true, Selector.GLOBAL_ISEL);
    static final Build O2 = new Build(true, FileType.OBJECT, true, Selector.GLOBAL_ISEL);
    static final Build DAG = new Build(true, FileType.OBJECT, true, Selector.DAG);

    /** Any three of the four choices meet in every way. */
    static List<Build> all() {
        List<Build> all = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            all.add(new Build(
                    (i & 1) == 0,
                    (i & 2) == 0 ? FileType.OBJECT : FileType.ASSEMBLY,
                    (i & 4) == 0,
                    Selector.values()[Integer.bitCount(i) % 2]));
        }
        return all;
    }

    /** Compiles a module into the workspace, and returns the name of the file. */
    String compile(Workspace work, String stem, String ir) {
        try {
            Jisel jisel = new Jisel(OPTIONS.withOptimize(optimize)
                    .withFeatures(features)
                    .withFileType(fileType)
                    .withPositionIndependent(pic)
                    .withSelector(selector));
            return work.write(
                    stem + (fileType == FileType.OBJECT ? ".o" : ".s"),
                    jisel.compile(stem + ".ll", ir).bytes());
        } catch (CompileException e) {
            throw new AssertionError(this + ": " + e.getMessage(), e);
        }
    }

    String run(Workspace work, String... files) {
        Tools.require(
                System.getProperty("os.name").equals("Linux")
                        && System.getProperty("os.arch").equals("amd64"),
                "this machine does not run x86-64 Linux programs");
        List<String> arguments = new ArrayList<>(List.of(files));
        arguments.add(pic ? "-pie" : "-no-pie");
        return work.linkAndRun(arguments);
    }

    /** Compiles a module, and asserts that it exits with 0 and in silence when linked with a C driver. */
    void passes(String ir, String driver) {
        try (Workspace work = new Workspace()) {
            assertThat(run(work, compile(work, "case", ir), work.write("driver.c", driver), "-pthread"))
                    .isEmpty();
        }
    }

    String assembly(String ir) {
        try (Workspace work = new Workspace()) {
            return text(work.path(
                    new Build(optimize, FileType.ASSEMBLY, pic, selector, features).compile(work, "case", ir)));
        }
    }

    /** Compiles a module with llc's default selector, and returns the name of the object. */
    static String reference(Workspace work, String stem, String ir) {
        work.run(
                "llc-22",
                "-O0",
                "-fast-isel=false",
                "-mtriple=" + TRIPLE,
                "-relocation-model=pic",
                "-filetype=obj",
                work.write(stem + ".ll", ir),
                "-o",
                stem + ".llc.o");
        return stem + ".llc.o";
    }

    /** Compiles a C file, and returns the name of the object. */
    static String driver(Workspace work, Path source) {
        CasePrograms.writeHeader(work);
        work.run("gcc", "-O1", "-fPIE", "-I", ".", "-c", source.toAbsolutePath().toString(), "-o", "driver.o");
        return "driver.o";
    }

    static String text(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The entries of a folder whose names end in this way, in order. */
    static List<Path> list(Path folder, String ending) {
        try (var entries = Files.list(folder)) {
            return entries.filter(entry -> entry.toString().endsWith(ending))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
