package dev.jisel.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** That the project builds with Maven, and that its code runs, is for {@code .ci/run} to show. */
class ScaffoldTest {
    @TempDir
    Path folder;

    private static List<String> files(Path root) throws IOException {
        try (Stream<Path> all = Files.walk(root)) {
            return all.filter(Files::isRegularFile)
                    .map(file -> root.relativize(file).toString())
                    .sorted()
                    .toList();
        }
    }

    @Test
    void writesEverySourceOfTheExampleWhichUsesOnlyPublicPackages() throws IOException {
        Path example = Path.of("../examples/toy/src");
        assertThat(Run.of("", "targets --new toy", folder).status()).isZero();
        assertThat(files(folder.resolve("src"))).isEqualTo(files(example));
        for (String file : files(example)) {
            assertThat(folder.resolve("src").resolve(file))
                    .hasSameTextualContentAs(example.resolve(file))
                    .content()
                    .doesNotContain(".internal");
        }
    }

    @Test
    void theTargetAnswersToItsName() throws IOException {
        Path project = folder.resolve("new folder/$1");
        assertThat(Run.of("", "targets --new MyCpu_2", project).out()).contains("targets --check mycpu_2");
        Path classes = project.resolve("src/main/resources");
        List<String> javac = new ArrayList<>(List.of("-proc:none", "-d", classes.toString()));
        for (String file : files(project)) {
            assertThat(file + Files.readString(project.resolve(file)))
                    .doesNotContainIgnoringCase("toy")
                    .doesNotContain("@VERSION@");
            if (file.startsWith("src/main/java")) {
                javac.add(project.resolve(file).toString());
            }
        }
        assertThat(javac).anyMatch(file -> file.endsWith("org/example/mycpu_2/MyCpu_2Target.java"));
        assertThat(ToolProvider.findFirst("javac")
                        .orElseThrow()
                        .run(System.out, System.err, javac.toArray(new String[0])))
                .isZero();
        Path jar = folder.resolve("plugin.jar");
        assertThat(ToolProvider.findFirst("jar")
                        .orElseThrow()
                        .run(System.out, System.err, "cf", jar.toString(), "-C", classes.toString(), "."))
                .isZero();
        assertThat(Run.of("define i32 @f() { ret i32 7 }", "compile -mtriple=mycpu_2-none-elf - --plugin", jar)
                        .out())
                .contains("addi x10, x0, 7");
    }

    @ParameterizedTest
    @CsvSource({
        "my-cpu, starts with a letter",
        "8051, starts with a letter",
        "'', starts with a letter",
        "../up, starts with a letter",
        "café, ASCII",
        "seventeen_letters, at most 16",
        "Native, Java reserves",
        "null, Java reserves",
        "AVR, already"
    })
    void anOddNameIsRefused(String name, String message) {
        Run run = Run.of("", "targets --new", name, folder.resolve("project"));
        assertThat(run.err()).contains(message);
        assertThat(run.status()).isEqualTo(Main.USAGE);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void nothingIsOverwritten() throws IOException {
        Path file = Files.writeString(folder.resolve("pom.xml"), "mine");
        assertThat(Run.of("", "targets --new cpu", folder))
                .isEqualTo(
                        new Run(
                                1,
                                "",
                                folder
                                        + ": error: cannot write the project: the folder is not empty; name a new or an empty one\n"));
        assertThat(Run.of("", "targets --new cpu", file).err()).contains("pom.xml is in the way");
        assertThat(Run.of("", "targets --new cpu").err()).contains("a name and one folder");
        assertThat(Run.of("", "targets --check --new cpu", folder).err()).contains("does not go with -check");
        assertThat(files(folder)).containsExactly("pom.xml");
        assertThat(file).hasContent("mine");
    }
}
