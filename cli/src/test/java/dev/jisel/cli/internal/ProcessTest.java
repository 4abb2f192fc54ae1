package dev.jisel.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** jisel as a process: its launcher, with a script in the place of the JVM, and signals. */
@Timeout(120)
class ProcessTest {
    /** Prints its arguments. Asked for an archive, it writes one and then does what {@code $TRAINING} says. */
    private static final String JAVA = """
   #!/bin/sh
   for word; do
     case $word in -XX:ArchiveClassesAtExit=*) echo part >"${word#*=}"; eval "$TRAINING"; exit ;; esac
   done
   echo "$@"
   """;

    @TempDir
    Path folder;

    @BeforeEach
    void install() throws IOException {
        Files.createDirectory(folder.resolve("lib"));
        Files.createDirectory(folder.resolve("bin"));
        Files.copy(Path.of("src/main/dist/bin/jisel"), folder.resolve("bin/jisel"));
        assertThat(Files.writeString(folder.resolve("bin/java"), JAVA).toFile().setExecutable(true))
                .isTrue();
    }

    private String launch(String variable, String value) throws Exception {
        ProcessBuilder builder = new ProcessBuilder("sh", folder + "/bin/jisel", "--version");
        builder.environment().keySet().retainAll(Set.of("PATH"));
        builder.environment().putAll(Map.of("JAVA_HOME", folder.toString(), variable, value));
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        process.waitFor();
        return output;
    }

    @ParameterizedTest
    @CsvSource({
        "JAVA_TOOL_OPTIONS, -XX:+UseG1GC, UseSerialGC",
        "JDK_JAVA_OPTIONS, -XX:+UseZGC, UseSerialGC",
        "JISEL_JAVA_OPTS, -XX:+UseParallelGC, UseSerialGC",
        "_JAVA_OPTIONS, -Xmx64m, -Xmn",
        "JAVA_TOOL_OPTIONS, -XX:TieredStopAtLevel=4, TieredStopAtLevel",
        "JAVA_TOOL_OPTIONS, -XX:SharedArchiveFile=a, jisel.jsa"
    })
    void theUsersOptionsWin(String variable, String choice, String preferred) throws Exception {
        assertThat(launch(variable, "-Dother")).contains(preferred);
        assertThat(launch(variable, choice))
                .contains("-UsePerfData")
                .endsWith("jisel.jar --version\n")
                .doesNotContain(preferred);
    }

    @ParameterizedTest
    @CsvSource({
        "true, jisel.jsa jisel.jsa.key",
        "false, jisel.jsa.key",
        "kill $$, ''",
        "kill $PPID $$, ''",
        "kill -HUP $PPID, ''"
    })
    void onlyAWholeArchiveIsLeft(String training, String left) throws Exception {
        assertThat(launch("TRAINING", training).isEmpty()).isEqualTo(training.contains("PPID"));
        assertThat(String.join(
                        " ",
                        new TreeSet<>(List.of(folder.resolve("lib").toFile().list()))))
                .isEqualTo(left);
    }

    /** Stops between writing a temporary file and renaming it. */
    static final class Writer {
        public static void main(String[] arguments) throws Exception {
            new TemporaryFile(Path.of(arguments[0])).write(new byte[1]);
            System.out.println();
            Thread.currentThread().join();
        }
    }

    @Test
    void aSignalLeavesNoTemporaryFile() throws Exception {
        Process process = new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/java",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Writer.class.getName(),
                        folder + "/lib/a.o")
                .start();
        try {
            assertThat(process.getInputStream().read()).isEqualTo('\n');
            assertThat(folder.resolve("lib")).isNotEmptyDirectory();
        } finally {
            process.destroy();
            process.waitFor();
        }
        assertThat(folder.resolve("lib")).isEmptyDirectory();
    }

    @Test
    void outputGoesNeitherIntoDevicesNorToAFileNamedLikeAFolder() {
        assertThat(Run.of("", "compile /dev/null").out()).contains(".file");
        assertThat(OutputFile.fitsBeside("/dev/stdin")).isFalse();
        assertThat(Run.of("", "compile - -o", folder + "/new/").err()).contains("new/: Is a directory");
        assertThat(folder.resolve("new")).doesNotExist();
    }
}
