package dev.jisel.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.codegen.Compilation;
import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.CompileOptions.FileType;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.PassPoint;
import dev.jisel.codegen.Selector;
import dev.jisel.testkit.Tools;
import dev.jisel.testkit.Workspace;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Programs with debug info, as gdb and LLVM's tools see them. */
class DebugInfoTest {
    private static final Path SOURCES = Path.of("src/test/resources").toAbsolutePath();
    private static final CompileOptions OBJECT =
            CompileOptions.DEFAULT.withFileType(FileType.OBJECT).withVerify(true);
    private static final Pattern VARIABLE = Pattern.compile("(?m)^(\\w+) = (.*)$");
    private static final String EACH_STOP =
            "break stop\ncommands\nsilent\nup-silently\necho @\\n\ninfo args\ninfo locals\ncontinue\nend\n";

    /** For each stop in {@code values.c}, the variables as gcc's unoptimized build has them. */
    private static List<Map<String, String>> truth;

    private static byte[] clang(Workspace work, String name, String options) {
        List<String> arguments = new ArrayList<>(List.of(options.split(" ")));
        Collections.addAll(arguments, "-w", "-emit-llvm", SOURCES.resolve(name).toString(), "-o", "a.ir");
        work.run("clang-22", arguments.toArray(new String[0]));
        return work.read("a.ir");
    }

    private static byte[] compile(byte[] input, CompileOptions options) throws CompileException {
        Compilation result = new Jisel(options).compile("a", input);
        assertThat(result.warnings()).isEmpty();
        return result.bytes();
    }

    private static String object(Workspace work, String arch, byte[] ir, CompileOptions options)
            throws CompileException {
        if (options.fileType() == FileType.OBJECT) {
            work.write("a.o", compile(ir, options));
        } else {
            work.run(arch + "-linux-gnu-gcc", "-c", work.write("a.s", compile(ir, options)));
        }
        assertThat(work.run("llvm-dwarfdump-22", "--verify", "a.o")).doesNotContain("warning");
        return "a.o";
    }

    /** Runs {@code program} under gdb, after some commands. */
    private static String debug(Workspace work, String arch, String commands) throws Exception {
        if (arch.equals("x86_64")) {
            return work.run(
                    "gdb-multiarch", "-nx", "-batch", "-x", work.write("commands", commands + "run\n"), "program");
        }
        Tools.require("qemu-" + arch);
        Process qemu = new ProcessBuilder("qemu-" + arch, "-g", "socket", "program")
                .directory(work.path("").toFile())
                .start();
        try {
            while (!Files.exists(work.path("socket")) && !qemu.waitFor(20, TimeUnit.MILLISECONDS)) {
                assertThat(qemu.info().startInstant().orElseThrow())
                        .isAfter(Instant.now().minus(Duration.ofMinutes(1)));
            }
            String script = "target remote socket\n" + commands + "continue\n";
            return work.run("gdb-multiarch", "-nx", "-batch", "-x", work.write("commands", script), "program");
        } finally {
            qemu.destroyForcibly();
        }
    }

    private static List<Map<String, String>> stops(String output) {
        return Stream.of(output.split("(?m)^@$"))
                .skip(1)
                .map(stop -> {
                    Map<String, String> variables = new LinkedHashMap<>();
                    VARIABLE.matcher(stop).results().forEach(found -> variables.put(found.group(1), found.group(2)));
                    return variables;
                })
                .toList();
    }

    private static synchronized List<Map<String, String>> truth() throws Exception {
        try (Workspace work = new Workspace()) {
            if (truth == null) {
                work.run("gcc", "-g", SOURCES.resolve("debug/values.c").toString(), "-o", "program");
                truth = stops(debug(work, "x86_64", EACH_STOP));
            }
            return truth;
        }
    }

    @ParameterizedTest
    @CsvSource({
        "x86_64, -O0 -gdwarf-5 -S, false, GLOBAL_ISEL, OBJECT, 100",
        "x86_64, -O0 -gdwarf-4 -c, false, DAG, ASSEMBLY, 100",
        "x86_64, -O2 -gdwarf-5 -c, true, GLOBAL_ISEL, OBJECT, 80",
        "x86_64, -O2 -gdwarf-4 -S, true, DAG, OBJECT, 80",
        "x86_64, -O2 -gdwarf-5 -S, true, GLOBAL_ISEL, ASSEMBLY, 80",
        "x86_64, -O2 -gdwarf-5 -S, false, GLOBAL_ISEL, OBJECT, 70",
        "riscv64, -O0 -gdwarf-5 -S, false, GLOBAL_ISEL, OBJECT, 100",
        "riscv64, -O2 -gdwarf-5 -S, true, GLOBAL_ISEL, OBJECT, 80",
        "riscv64, -O2 -gdwarf-4 -S, true, DAG, ASSEMBLY, 80",
        "aarch64, -O2 -gdwarf-5 -S, true, DAG, OBJECT, 80",
        "aarch64, -O2 -gdwarf-4 -fno-asynchronous-unwind-tables -fno-unwind-tables -c, true, GLOBAL_ISEL, OBJECT, 80"
    })
    void eachVariableIsRightOrSaidToBeGone(
            String arch, String options, boolean optimize, Selector selector, FileType type, int leastPercent)
            throws Exception {
        try (Workspace work = new Workspace()) {
            byte[] ir = clang(work, "debug/values.c", "--target=" + arch + "-linux-gnu " + options);
            String code = object(
                    work,
                    arch,
                    ir,
                    OBJECT.withOptimize(optimize).withSelector(selector).withFileType(type));
            work.run(arch + "-linux-gnu-gcc", "-static", code, "-o", "program");
            List<Map<String, String>> shown = stops(debug(work, arch, EACH_STOP));
            assertThat(shown).hasSameSizeAs(truth()).hasSizeGreaterThan(15);
            int all = 0;
            int known = 0;
            for (int stop = 0; stop < shown.size(); stop++) {
                // Variables that are declared further down have no value yet.
                for (Map.Entry<String, String> variable : truth().get(stop).entrySet()) {
                    String value = shown.get(stop).getOrDefault(variable.getKey(), "<optimized out>");
                    if (variable.getKey().equals("constant")
                            && !variable.getValue().equals("2.5")) {
                        continue;
                    }
                    String pattern = Pattern.quote(value).replace("<optimized out>", "\\E.*\\Q");
                    assertThat(variable.getValue())
                            .as("%s at stop %d", variable.getKey(), stop)
                            .matches(pattern);
                    all++;
                    known += value.equals("<optimized out>") ? 0 : 1;
                }
            }
            assertThat(100 * known / all).isGreaterThanOrEqualTo(leastPercent);
        }
    }

    /** No command calls a function, since gdb 13 cannot do that on a processor with AMX. */
    @ParameterizedTest
    @ValueSource(strings = {"-gdwarf-4 -S", "-gdwarf-5 -c"})
    void gdbKnowsTheNamesOfCxx(String options) throws Exception {
        try (Workspace work = new Workspace()) {
            byte[] ir = clang(work, "debug/names.cpp", "-O0 -std=c++17 " + options);
            work.run("g++", object(work, "x86_64", ir, OBJECT.withOptimize(false)), "-o", "program");
            String commands = """
                    break names.cpp:20
                    commands
                    backtrace
                    print *this
                    print calls
                    info vtbl *this
                    print counter
                    print table
                    ptype *this
                    up
                    print sizeof(cells)
                    print box.*member
                    end
                    """;
            assertThat(debug(work, "x86_64", commands))
                    .containsPattern("#0 +geometry::Box<short, 4>::grow \\(this=\\w+, by=@\\w+: 4\\) at .*names.cpp:20")
                    .containsPattern("#1 .* rows \\(count=5\\) at .*names.cpp:35")
                    .containsPattern("#2 +main \\(count=1\\) at .*names.cpp:38")
                    .containsPattern("corners = 4.*, <geometry::Named> = \\{name = \\w+ \"box\"\\}")
                    .contains(
                            "static kinds = -2, static made = 17, width = 3, filled = 1, tilt = -3, unit = geometry::Unit::Inch")
                    .contains("$2 = 41", "$3 = 78", "$4 = {{1, 2, 3}, {4, 5, 6}}", "$5 = 20", "$6 = 3")
                    .containsPattern("\\[0]: \\w+ <geometry::Box<short, 4>::area\\(\\) const>")
                    .contains("[with T = short] : public geometry::Shape, public virtual geometry::Named")
                    .contains("virtual int area(void) const;");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"llvm-ir", "llvm-bc"})
    void gdbKnowsTheNamesOfRust(String form) throws Exception {
        try (Workspace work = new Workspace()) {
            String source = SOURCES.resolve("debug/shapes.rs").toString();
            work.run("rustc", "-g", "-Cpanic=abort", "--crate-type=lib", "--emit=" + form + "=a.ir", source);
            String code = object(work, "x86_64", work.read("a.ir"), OBJECT.withOptimize(false));
            work.run(
                    "gcc", code, work.write("main.c", "int entry(void); int main(void) { entry(); }"), "-o", "program");
            assertThat(debug(
                            work,
                            "x86_64",
                            "break shapes.rs:9\ncommands\nbacktrace\nprint *at\nprint *shape\nprint pair\nend\n"))
                    .containsPattern("#1 .* shapes::entry \\(\\) at .*shapes.rs:19")
                    .contains("shapes::plane::Point {x: 3, y: -4}", "shapes::plane::Shape::Circle(7)", "(true, 9)");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "x86_64-linux-gnu, front-ends/runtime.c, -O2, GLOBAL_ISEL",
        "x86_64-linux-gnu, front-ends/threads.cpp, -O2, DAG",
        "x86_64-linux-gnu, front-ends/assembly.c, -O0, GLOBAL_ISEL",
        "riscv64-linux-gnu, front-ends/filters.cpp, -O1 -std=c++14, GLOBAL_ISEL",
        "riscv32-unknown-elf, debug/values.c, -O2 -fforce-enable-int128, DAG",
        "aarch64-linux-gnu, front-ends/loops.c, -O2, GLOBAL_ISEL",
        "avr, debug/values.c, -O2 -mmcu=atmega328p -D__int128=long, GLOBAL_ISEL"
    })
    void theCodeIsTheSameWithoutItAndTheOutputOnAnyNumberOfThreads(
            String triple, String name, String front, Selector selector) throws CompileException {
        try (Workspace work = new Workspace()) {
            CompileOptions options = OBJECT.withSelector(selector).withOptimize(!front.contains("-O0"));
            byte[] ir = clang(work, name, "--target=" + triple + " -g -S " + front);
            byte[] described = compile(ir, options.withThreads(1));
            assertThat(compile(ir, options.withThreads(4))).isEqualTo(described);
            work.run("llvm-as-22", "a.ir", "-o", "a.bc");
            assertThat(compile(work.read("a.bc"), options)).isEqualTo(described);
            work.run("llvm-dwarfdump-22", "--verify", work.write("a.o", described));
            String with = work.run("llvm-objdump-22", "-dr", "a.o");
            work.run("opt-22", "-strip-debug", "a.ir", "-o", "bare.bc");
            work.write("a.o", compile(work.read("bare.bc"), options));
            assertThat(with).contains("Disassembly").isEqualTo(work.run("llvm-objdump-22", "-dr", "a.o"));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"irtranslator", "legalizer", "instruction-select", "regalloc", "merge-tails", "prologepilog"})
    void mirKeepsAllOfIt(String pass) throws CompileException {
        try (Workspace work = new Workspace()) {
            byte[] ir = clang(work, "debug/values.c", "--target=x86_64-linux-gnu -O2 -g -c");
            byte[] mir = compile(ir, OBJECT.withStop(PassPoint.after(pass)));
            assertThat(new String(mir, StandardCharsets.US_ASCII))
                    .contains("DBG_HOLDS $rdi, %ir.0, 0, 8", "; line 18:3");
            assertThat(compile(mir, OBJECT)).isEqualTo(compile(ir, OBJECT));
        }
    }

    @ParameterizedTest
    @CsvSource({"debug/values.c, false", "debug/names.cpp, false", "debug/values.c, true"})
    void damagedDebugInfoIsRefusedOrWritten(String name, boolean asMir) throws CompileException {
        try (Workspace work = new Workspace()) {
            byte[] ir = clang(work, name, "--target=x86_64-linux-gnu -O1 -g -S");
            String text = new String(
                    asMir ? compile(ir, OBJECT.withStop(PassPoint.after("regalloc"))) : ir,
                    StandardCharsets.ISO_8859_1);
            List<MatchResult> numbers = Pattern.compile(
                            asMir ? "(?<=%ir\\.|%ir\\.\\d{1,2}, (0, )?)\\d+" : "(?<=[ ({]!|: |DW_OP_\\w{1,16}, )\\d+")
                    .matcher(text)
                    .results()
                    .toList();
            Random random = new Random(19);
            Jisel jisel = new Jisel(OBJECT.withVerify(false).withThreads(1));
            int written = 0;
            for (int round = 0; round < Integer.getInteger("rounds", 60); round++) {
                StringBuilder damaged = new StringBuilder(text);
                for (int i = numbers.size() - 1 - random.nextInt(100);
                        i >= 0;
                        i -= 1 + random.nextInt(numbers.size() / 2)) {
                    String other = random.nextInt(20) == 0
                            ? Long.toString(random.nextLong() >>> random.nextInt(64))
                            : numbers.get(random.nextInt(numbers.size())).group();
                    damaged.replace(numbers.get(i).start(), numbers.get(i).end(), other);
                }
                try {
                    written += jisel.compile("a", damaged.toString()).bytes().length > 0 ? 1 : 0;
                } catch (CompileException refusal) {
                    assertThat(refusal.getMessage()).contains("error: ");
                }
            }
            assertThat(written).isGreaterThan(5);
        }
    }

    @ParameterizedTest
    @CsvSource({"x86_64, bfd", "riscv64, lld-22", "riscv64, bfd", "aarch64, lld-22"})
    void linkersKeepTheLinesRight(String arch, String linker) throws CompileException {
        try (Workspace work = new Workspace()) {
            String target = "--target=" + arch + "-linux-gnu";
            String code = object(work, arch, clang(work, "debug/names.cpp", target + " -O1 -g -std=c++17 -c"), OBJECT);
            work.run("clang++-22", target, "-fuse-ld=" + linker, code, "-o", "program");
            work.run("llvm-dwarfdump-22", "--verify", "program");
            assertThat(work.run("readelf", "--debug-dump=info,line,loc,Ranges", "program"))
                    .doesNotContain("Warning");
            Matcher call = Pattern.compile("(?m)^ +(\\w+):.*\\t(callq|jal|bl)\\t.*4grow")
                    .matcher(work.run("llvm-objdump-22", "-d", "program"));
            assertThat(call.find()).isTrue();
            assertThat(work.run("llvm-symbolizer-22", "-e", "program", "-p", "-s", "0x" + call.group(1)))
                    .containsSubsequence("rows(int) at ", "names.cpp:35:14", "main at ", "names.cpp:38:39");
        }
    }

    @Test
    void anOldAssemblerTakesVersion5() throws CompileException {
        try (Workspace work = new Workspace()) {
            byte[] ir = clang(work, "debug/values.c", "--target=avr -mmcu=atmega328p -D__int128=long -O2 -gdwarf-5 -c");
            String text = work.write("a.s", compile(ir, OBJECT.withFileType(FileType.ASSEMBLY)));
            work.run("avr-gcc", "-mmcu=atmega328p", "-c", text);
            work.run("llvm-dwarfdump-22", "--verify", "a.o");
            assertThat(work.run("llvm-symbolizer-22", "-e", "a.o", "-p", "-s", "0"))
                    .containsSubsequence("stop at ", "values.c:11");
        }
    }

    @Test
    void linkedModulesKeepTheirUnits() throws Exception {
        try (Workspace work = new Workspace()) {
            work.write("one.bc", clang(work, "debug/values.c", "-O2 -g -c -Dmain=other"));
            work.write("two.bc", clang(work, "debug/names.cpp", "-O1 -gline-tables-only -std=c++17 -c"));
            work.run("llvm-link-22", "one.bc", "two.bc", "-o", "both.bc");
            work.run("g++", object(work, "x86_64", work.read("both.bc"), OBJECT), "-o", "program");
            assertThat(debug(work, "x86_64", "info line values.c:28\nbreak names.cpp:20\ncommands\nbacktrace\nend\n"))
                    .containsPattern("Line 28 of .* starts at address \\w+ <narrow\\+")
                    .containsPattern("#1 .* rows \\(\\) at .*names.cpp:35");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "-g -gsplit-dwarf, split DWARF",
        "-g -fdebug-types-section, type units",
        "-g -gpubnames, accelerator tables",
        "-g -fdebug-macro, macros",
        "-gdwarf-2, DWARF 2",
        "-g -gdwarf64, 64-bit DWARF"
    })
    void whatIsNotWrittenIsNamedOnce(String options, String missing) {
        try (Workspace work = new Workspace()) {
            Tools.require("clang-22");
            Run run = Run.of("", "cc -c " + options, SOURCES.resolve("debug/values.c"), "-o", work.path("a.o"));
            assertThat(run.status()).isZero();
            assertThat(run.err()).containsOnlyOnce("warning: debug info: " + missing);
            work.run("llvm-dwarfdump-22", "--verify", "a.o");
        }
    }
}
