package dev.jisel.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.testkit.Tools;
import dev.jisel.testkit.Workspace;
import dev.jisel.testkit.internal.conformance.ReadAssembly;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Bitcode gives what its text gives, on the project's IR files and on what the front ends write. */
class BitcodeTest {
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Unit(String name, byte[] text, byte[] bitcode) {}

    private static final List<Unit> UNITS = new ArrayList<>();
    private static final CompileOptions OPTIONS = CompileOptions.DEFAULT
            .withTriple("x86_64-linux-gnu")
            .withFileType(CompileOptions.FileType.OBJECT)
            .withVerify(true);

    @BeforeAll
    static void makeUnits() throws IOException {
        Tools.require("llvm-as-22");
        try (Workspace work = new Workspace()) {
            for (String sample : MutationsTest.samples()) {
                String file = work.write("a.ll", sample);
                if (work.attempt(List.of("llvm-as-22", file, "-o", "a.bc"), Duration.ofMinutes(1))
                        .succeeded()) {
                    add(work, sample.strip().lines().findFirst().orElseThrow());
                }
            }
            for (String line : List.of(
                    "front-ends/runtime.c -O0 -g",
                    "front-ends/builtins.c -O2 -fsanitize=address,undefined",
                    "front-ends/threads.cpp -O2 -g -flto=thin",
                    "assembly/x86_64.c -O2")) {
                String[] words = (Path.of("src/test/resources").toAbsolutePath() + "/" + line
                                + " -w -c -emit-llvm -o a.bc")
                        .split(" (?=-|a.bc)", -1);
                work.run("clang-22", words);
                add(work, line);
            }
            work.run(
                    "rustc",
                    "--edition=2021",
                    "-O",
                    "-g",
                    "--emit=llvm-bc=a.bc",
                    Path.of("src/test/resources/front-ends/words.rs")
                            .toAbsolutePath()
                            .toString());
            add(work, "words.rs");
        }
    }

    private static void add(Workspace work, String name) {
        work.run("llvm-dis-22", "a.bc", "-o", "a.ll");
        UNITS.add(new Unit(name, work.read("a.ll"), work.read("a.bc")));
    }

    private static List<String> outcome(byte[] input) {
        try {
            return ReadAssembly.describe(new Jisel(OPTIONS).compile("a", input).bytes());
        } catch (CompileException refusal) {
            return List.of(refusal.diagnostic().message().replaceFirst("^in @.*?: ", ""));
        }
    }

    @Test
    void bothFormsGiveTheSameObject() {
        int compiled = 0;
        for (Unit unit : UNITS) {
            List<String> expected = outcome(unit.text);
            assertThat(outcome(unit.bitcode)).as(unit.name).isEqualTo(expected);
            compiled += expected.size() > 1 ? 1 : 0;
        }
        assertThat(compiled).isGreaterThan(50);
    }

    @Test
    @Timeout(600)
    void aDamagedFileGivesCodeOrAMessage() {
        Random random = new Random(Long.getLong("jisel.seed", 0));
        List<Unit> small =
                UNITS.stream().filter(unit -> unit.bitcode.length < 12_000).toList();
        Jisel jisel = new Jisel(OPTIONS.withThreads(1));
        int count = Integer.getInteger("jisel.mutations", 3000);
        int refused = 0;
        for (int i = 0; i < count; i++) {
            byte[] whole = small.get(random.nextInt(small.size())).bitcode;
            byte[] mutant =
                    Arrays.copyOf(whole, random.nextInt(20) == 0 ? random.nextInt(whole.length) + 1 : whole.length);
            mutant[random.nextInt(mutant.length)] ^=
                    (byte) (random.nextBoolean() ? 1 << random.nextInt(8) : random.nextInt());
            try {
                jisel.compile("mutant.bc", mutant);
            } catch (CompileException refusal) {
                assertThat(refusal).hasMessageStartingWith("mutant.bc:");
                refused++;
            } catch (RuntimeException crash) {
                throw new AssertionError("a crash on " + HexFormat.of().formatHex(mutant), crash);
            }
        }
        assertThat(refused).isBetween(count / 4, count - count / 20);
    }
}
