package dev.jisel.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.ir.IRParser;
import dev.jisel.ir.Source;
import dev.jisel.testkit.Tools;
import dev.jisel.testkit.internal.check.CompareError;
import dev.jisel.testkit.internal.check.Contestant;
import dev.jisel.testkit.internal.check.Input;
import dev.jisel.testkit.internal.check.JiselCompiler;
import dev.jisel.testkit.internal.check.Referee;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Plants a bug in the source of each part of the compiler. A check must find it, and name the pass. */
class MutantsTest {
    private static final String MODULE = """
    target triple = "x86_64-unknown-linux-gnu"
    declare void @outside(i32)
    define i32 @f(i32 %a, i32 %b, i7 %c) {
      %difference = sub i32 %a, %b
      %less = sub i32 %difference, 5
      %shifted = ashr i32 %less, 1
      %narrow = ashr i7 %c, 1
      %wide = zext i7 %narrow to i32
      call void @outside(i32 %wide)
      %r = xor i32 %shifted, %wide
      ret i32 %r
    }
    """;

    @TempDir
    Path folder;

    /** Runs in the class loader of a mutant. */
    public static final class Check implements Supplier<String> {
        @Override
        public String get() {
            Source source = new Source("f.ll", MODULE.getBytes(StandardCharsets.UTF_8));
            Input input = new Input(source, IRParser.parse(source), Pattern.compile(""));
            CompileOptions options = CompileOptions.DEFAULT.withThreads(1);
            try {
                return new Referee(new Jisel(options).machine(input.module()), options)
                        .check(input, List.of(new Contestant("mutant", new JiselCompiler(options, Jisel.targets()))))
                        .text();
            } catch (CompareError error) {
                throw new AssertionError(error);
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    irtranslator | irtranslator | Operators          | binary(G_SUB, instruction)            | binary(G_ADD, instruction)
    combine      | isel         | Simplifier         | binary(G_ADD, value, -signed)         | binary(G_ADD, value, signed)
    legalizer    | legalizer    | Widening           | G_ASHR -> binary(b, instr, wide, G_S  | G_ASHR -> binary(b, instr, wide, G_Z
    select       | targets/x86  | X86IntegerPatterns | shift(table, G_ASHR, SAR,             | shift(table, G_ASHR, SHR,
    allocate     | regalloc     | Liveness           | instr.clobberedUnits(file, plainCall) | 0
    emit         | targets/x86  | X86Encoder         | ? immediate.value() : 0               | ? (immediate.value() == -5 ? 5 : immediate.value()) : 0
    """)
    void isFoundAndItsPassIsNamed(String pass, String module, String type, String right, String wrong)
            throws Exception {
        Tools.require("gcc");
        String found = check(mutate(module, type, right, wrong));
        assertThat(found)
                .contains("@f(i32 ")
                .containsPattern("wrong: mutant\npass: " + pass + "(\n| \\(wrong allocation)");
    }

    /** Compiles the changed source, and returns a class path on which it comes first. */
    private URL[] mutate(String module, String type, String right, String wrong) throws IOException {
        String source;
        try (Stream<Path> files = Files.walk(Path.of("..", module, "src/main/java"))) {
            source = Files.readString(files.filter(file -> file.endsWith(type + ".java"))
                    .findFirst()
                    .orElseThrow());
        }
        assertThat(source).as("the line to change").containsOnlyOnce(right);
        Path file = Files.writeString(folder.resolve(type + ".java"), source.replace(right, wrong));
        String path = System.getProperty("java.class.path");
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-nowarn",
                                "-cp",
                                path,
                                "-d",
                                folder.toString(),
                                file.toString()))
                .isZero();
        List<URL> urls = new ArrayList<>();
        for (String entry : (folder + File.pathSeparator + path).split(File.pathSeparator, -1)) {
            urls.add(Path.of(entry).toUri().toURL());
        }
        return urls.toArray(new URL[0]);
    }

    private static String check(URL[] path) throws Exception {
        ClassLoader before = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
            Thread.currentThread().setContextClassLoader(loader);
            return (String) ((Supplier<?>) loader.loadClass(Check.class.getName())
                            .getConstructor()
                            .newInstance())
                    .get();
        } finally {
            Thread.currentThread().setContextClassLoader(before);
        }
    }
}
