package dev.jisel.jit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.internal.ProgramRunner;
import dev.jisel.ir.Constants;
import dev.jisel.ir.FunctionBuilder;
import dev.jisel.ir.IRBuilder;
import dev.jisel.ir.IntType;
import dev.jisel.ir.Source;
import dev.jisel.ir.Value;
import dev.jisel.jit.internal.Program;
import dev.jisel.testkit.Tools;
import dev.jisel.testkit.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What takes a JVM of its own, or shows from outside it. */
class ProcessTest extends WithJit {
    /** Runs a file as {@code jisel run} does. */
    static final class Runner {
        private Runner() {}

        public static void main(String[] arguments) throws Exception {
            Source source = new Source(arguments[0], Files.readAllBytes(Path.of(arguments[0])));
            new Program()
                    .run(
                            new ProgramRunner.Request(
                                    source, CompileOptions.DEFAULT, List.of(), false, List.of(arguments)),
                            System.err::println);
        }
    }

    /** Builds two functions with lines, and calls them. */
    static final class Built {
        private Built() {}

        public static void main(String[] arguments) throws Exception {
            IRBuilder module = new IRBuilder("built");
            FunctionBuilder inner = module.define("inner", IntType.I64, IntType.I64);
            inner.setLocation("lib.src", 10, 1);
            Value product = inner.mul(inner.argument(0), inner.argument(0));
            inner.setLocation("lib.src", 11, 1);
            inner.ret(inner.add(product, Constants.i64(1)));
            FunctionBuilder outer = module.define("outer", IntType.I64);
            outer.setLocation("main.src", 20, 1);
            outer.ret(outer.call(inner.function(), Constants.i64(3)));
            call(new Jit().load(module.build()).function("outer"));
        }
    }

    private static List<String> gdb(String breakpoint) {
        Tools.require("gdb");
        List<String> gdb = new ArrayList<>(List.of("gdb", "-nx", "-batch"));
        Stream.of(
                        "handle SIGSEGV nostop noprint",
                        "set breakpoint pending on",
                        "break " + breakpoint,
                        "run",
                        "backtrace 3")
                .forEach(command -> Collections.addAll(gdb, "-ex", command));
        gdb.add("--args");
        return gdb;
    }

    private static Workspace.Outcome java(Workspace work, List<String> wrapper, String... arguments) {
        List<String> command = new ArrayList<>(wrapper);
        String classPath = Stream.of(System.getProperty("java.class.path").split(":", -1))
                .map(entry -> Path.of(entry).toAbsolutePath().toString())
                .collect(Collectors.joining(":"));
        Collections.addAll(
                command,
                System.getProperty("java.home") + "/bin/java",
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                classPath);
        Collections.addAll(command, arguments);
        return work.attempt(command, Duration.ofMinutes(1));
    }

    @Test
    void theProgramInTheReadmeRuns() throws Exception {
        String program = Stream.of(Files.readString(Path.of("../README.md")).split("```(java)?", -1))
                .filter(block -> block.contains("new Jit()"))
                .findFirst()
                .orElseThrow();
        assertThat(program.strip().lines().filter(line -> !line.isBlank())).hasSizeLessThanOrEqualTo(10);
        Tools.require(Runtime.version().feature() >= 25, "a source file without a class needs JDK 25");
        try (Workspace work = new Workspace()) {
            assertThat(java(work, List.of(), work.write("Square.java", program)).output())
                    .isEqualTo("144\n");
        }
    }

    @Test
    void aProgramHasItsArgumentsItsLocaleItsExitAndItsCrash() {
        try (Workspace work = new Workspace()) {
            String file = work.write("a.bc", cxx("""
                    #include <locale.h>
                    #include <stdio.h>
                    #include <stdlib.h>
                    struct Global { Global() { printf("start "); } ~Global() { printf("end"); } } global;
                    int main(int count, char **words) {
                      printf("%s %s ", words[count - 1], setlocale(LC_ALL, nullptr));
                      return count == 1 ? *(volatile int *)words[1] : 42;
                    }
                    """));
            Workspace.Outcome outcome =
                    java(work, List.of("env", "LC_ALL=C.UTF-8"), Runner.class.getName(), file, "-word");
            assertThat(outcome).isEqualTo(new Workspace.Outcome(true, 42, "start -word C end"));
            assertThat(java(work, List.of(), Runner.class.getName(), file))
                    .isEqualTo(new Workspace.Outcome(true, 128 + 11, ""));
        }
    }

    @Test
    void gdbStopsInTheCodeAndNamesItsFrames() {
        try (Workspace work = new Workspace()) {
            String file = work.write("a.ll", """
                    define internal i32 @deep_inside() { ret i32 0 }
                    define i32 @main() { %r = call i32 @deep_inside()  ret i32 %r }
                    """);
            assertThat(java(work, gdb("deep_inside"), Runner.class.getName(), file)
                            .output())
                    .containsPattern("#0 .* deep_inside \\(\\)\n#1 .* main \\(\\)\n#2 .* start \\(\\)");
        }
    }

    @Test
    void gdbKnowsTheLinesOfABuiltModule() {
        try (Workspace work = new Workspace()) {
            assertThat(java(work, gdb("lib.src:11"), Built.class.getName()).output())
                    .containsPattern("#0 .*inner \\(\\) at lib.src:11\n#1 .* outer \\(\\) at main.src:20");
        }
    }

    @Test
    void perfGetsAMap() throws Exception {
        Path map = Path.of("/tmp/perf-" + ProcessHandle.current().pid() + ".map");
        jit.enablePerfMap();
        try {
            long address =
                    load("define void @hot() { ret void }").address("hot").address();
            assertThat(Files.readAllLines(map)).contains(Long.toHexString(address) + " 1 hot");
        } finally {
            Files.deleteIfExists(map);
        }
    }
}
