package dev.jisel.x86;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.testkit.Workspace;
import dev.jisel.testkit.internal.CasePrograms;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each folder of {@code programs} is a program that checks itself: IR files and perhaps a driver in C. */
class ProgramsTest {
    @TempDir
    static Path shared;

    static List<Path> programs() throws IOException {
        List<Path> programs = new ArrayList<>(Build.list(Build.RESOURCES.resolve("programs"), ""));
        programs.addAll(CasePrograms.unpack(shared));
        return programs;
    }

    @ParameterizedTest
    @MethodSource("programs")
    void runsInEveryBuild(Path folder) {
        try (Workspace work = new Workspace()) {
            Path source = folder.resolve("driver.c");
            List<String> driver = Files.exists(source) ? List.of(Build.driver(work, source)) : List.of();
            for (Build build : Build.all()) {
                List<String> files = new ArrayList<>(driver);
                for (Path module : Build.list(folder, ".ll")) {
                    files.add(build.compile(work, "module" + files.size(), Build.text(module)));
                }
                try {
                    assertThat(build.run(work, files.toArray(new String[0]))).isEmpty();
                } catch (AssertionError failure) {
                    throw new AssertionError(folder + ", " + build + ": " + failure.getMessage(), failure);
                }
            }
        }
    }
}
