package dev.jisel.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.testkit.Workspace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code jisel run}, in a process of its own, since it ends the process. */
class RunCommandTest {
    @ParameterizedTest
    @CsvSource({
        "a.ll -O0 --plugin b, -- a.ll -O0 --plugin b",
        "-O0 --load z.so -global-isel - x, -O0 --load z.so -global-isel -- - x",
        "--load=z.so --plugin p.jar a.ll, --load=z.so --plugin p.jar -- a.ll",
        "-- -a.ll b, -- -a.ll b"
    })
    void theOptionsEndAtTheFile(String given, String expected) {
        List<String> words = new ArrayList<>(List.of(given.split(" ", -1)));
        Arguments.endOptionsAtFile(words, Command.RUN_PROGRAM.flags);
        assertThat(String.join(" ", words)).isEqualTo(expected);
    }

    private static Workspace.Outcome run(Workspace work, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                System.getProperty("java.home") + "/bin/java",
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "run"));
        command.addAll(List.of(arguments));
        return work.attempt(command, Duration.ofMinutes(1));
    }

    @Test
    void aProgramRunsOrTheJdkThatItNeedsIsNamed() {
        try (Workspace work = new Workspace()) {
            String file = work.write("a.ll", """
                    declare i32 @tenfold(i32)
                    define i32 @main(i32 %count) { %r = call i32 @tenfold(i32 %count)  ret i32 %r }
                    """);
            Workspace.Outcome alone = run(work, file);
            assertThat(alone.status()).isEqualTo(Main.BAD_INPUT);
            if (Runtime.version().feature() < 22) {
                assertThat(alone.output()).contains("run needs JDK 22 or later", "JAVA_HOME");
                return;
            }
            assertThat(alone.output()).isEqualTo(file + ": error: undefined symbol 'tenfold'\n");
            work.run("gcc", "-shared", work.write("a.c", "int tenfold(int x) { return 10 * x; }"), "-o", "a.so");
            assertThat(run(work, "-O0", "-global-isel=0", "--load", "./a.so", file, "--help", "-O9"))
                    .isEqualTo(new Workspace.Outcome(true, 30, ""));
        }
    }
}
