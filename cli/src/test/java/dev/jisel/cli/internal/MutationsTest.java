package dev.jisel.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.Selector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Damaged copies of the project's own IR files give code or a message, and never a crash. */
class MutationsTest {
    private static final Pattern WORD = Pattern.compile("[%@#!]?[\\w.-]+");
    private static final String TYPE = "i\\d+|half|bfloat|float|double|x86_fp80|fp128|ptr";
    private static final List<String> TYPES = List.of(
            "i1",
            "i7",
            "i8",
            "i32",
            "i64",
            "i65",
            "i128",
            "i300",
            "half",
            "bfloat",
            "double",
            "x86_fp80",
            "fp128",
            "ptr",
            "ptr addrspace(1)",
            "<1 x i32>",
            "<3 x i8>",
            "<4 x i1>",
            "<4 x float>",
            "<2 x ptr>",
            "{}",
            "{i8, double}",
            "[0 x i8]",
            "[3 x i64]");
    private static final List<String> VALUES =
            List.of("0", "-1", "3", "4096", "4294967296", "9223372036854775807", "undef", "poison", "zeroinitializer");
    private static final List<String> TRIPLES = List.of("x86_64-linux-gnu", "riscv64-linux-gnu", "riscv32-unknown-elf");

    private final Random random = new Random(Long.getLong("jisel.seed", 0));

    @Test
    @Timeout(600)
    void noMutationCrashesTheCompiler() throws IOException {
        List<String> samples = samples();
        List<Jisel> compilers = new ArrayList<>();
        for (String triple : TRIPLES) {
            for (Selector selector : Selector.values()) {
                compilers.add(new Jisel(CompileOptions.DEFAULT
                        .withTriple(triple)
                        .withSelector(selector)
                        .withVerify(true)
                        .withThreads(1)
                        .withFileType(CompileOptions.FileType.OBJECT)));
            }
        }
        int compiled = 0;
        int count = Integer.getInteger("jisel.mutations", 1200);
        for (int i = 0; i < count; i++) {
            String ir = mutate(any(samples));
            try {
                any(compilers).compile("mutant.ll", ir);
                compiled++;
            } catch (CompileException refusal) {
                assertThat(refusal).hasMessageStartingWith("mutant.ll:");
            } catch (RuntimeException crash) {
                throw new AssertionError("a crash on\n" + ir, crash);
            }
        }
        assertThat(compiled).as("mutants that reach the back end").isGreaterThan(count / 10);
    }

    /** The project's own IR files, for any target. */
    static List<String> samples() throws IOException {
        List<String> samples = new ArrayList<>();
        for (String folder : List.of(
                "src/test",
                "../examples",
                "../targets/x86/src/test",
                "../targets/riscv/src/test",
                "../testkit/src/main")) {
            try (Stream<Path> files = Files.walk(Path.of(folder))) {
                for (Path file : files.filter(path -> path.toString().endsWith(".ll"))
                        .sorted()
                        .toList()) {
                    samples.add(Files.readString(file).replaceAll("(?m)^(target |;).*", ""));
                }
            }
        }
        return samples;
    }

    /** Changes a type throughout, one word, or one line. */
    private String mutate(String ir) {
        List<MatchResult> words = WORD.matcher(ir).results().toList();
        if (random.nextInt(6) == 0) {
            List<String> lines = new ArrayList<>(ir.lines().toList());
            String line = lines.remove(random.nextInt(lines.size()));
            lines.add(random.nextInt(lines.size()), random.nextBoolean() ? line : "");
            return String.join("\n", lines);
        }
        MatchResult word = any(words);
        if (word.group().matches(TYPE)) {
            return ir.replaceAll("(?<![\\w.%@])" + word.group() + "\\b", any(TYPES));
        }
        char kind = word.group().charAt(0);
        String other = Character.isDigit(kind) || (kind == '%' && random.nextBoolean())
                ? any(VALUES)
                : any(words.stream()
                                .filter(each -> each.group().charAt(0) == kind)
                                .toList())
                        .group();
        return ir.substring(0, word.start()) + other + ir.substring(word.end());
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
