package dev.jisel.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.dag.DagPhase;
import dev.jisel.dag.DagView;
import dev.jisel.testkit.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DagFilesTest {
    private static final String MODULE = """
    define void @"../a\\22 \\5CN&lt;"(ptr %p) {
      store i32 1, ptr %p
      call void @"../a\\22 \\5CN&lt;"(ptr %p)
      ret void
    }
    """;

    @TempDir
    Path folder;

    @Test
    void writesAFileForEachPhaseInWhichNamesStayText() throws IOException {
        Run.compile(
                MODULE + "define void @" + "long".repeat(100) + "() { ret void }",
                "-global-isel=0 -filetype=null -view-dags=" + folder.resolve("dags"));
        try (Stream<Path> files = Files.list(folder.resolve("dags"))) {
            assertThat(files).hasSize(2 * DagPhase.values().length);
        }
        Path first = folder.resolve("dags/stdin.%2E.%2Fa%22%20%5CN%26lt%3B.1-build-dag.dot");
        try (Workspace workspace = new Workspace()) {
            assertThat(workspace.run("dot", "-Tsvg", first.toString()))
                    .contains("@../a&quot; \\N&amp;lt; after build", "stroke=\"blue\" stroke-dasharray");
        }
    }

    @Test
    void drawsEachKindOfEdgeInItsOwnWay() {
        List<DagView.Edge> edges = Stream.of(DagView.Kind.values())
                .map(kind -> new DagView.Edge(0, kind))
                .toList();
        String dot = DagFiles.dot(
                "f",
                List.of(new DagView(
                        "entry",
                        List.of(new DagView.Node(0, "t0", 0, List.of()), new DagView.Node(1, "t1", 0, edges)))));
        assertThat(dot.lines().filter(line -> line.contains("->")).distinct()).hasSize(3);
    }

    @Test
    void saysWhyItCannot() throws IOException {
        assertThat(Run.of(MODULE, "compile - -view-dags", folder).status()).isEqualTo(2);
        Run run = Run.of(
                MODULE, "compile - -global-isel=0 -filetype=null -view-dags", Files.createFile(folder.resolve("file")));
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("is in the way");
    }
}
