package dev.jisel.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.opentest4j.TestAbortedException;

class WorkspaceTest {
    @Test
    void reportsTheStatusAndOutputOfAFailingProgram() {
        Tools.require("gcc");
        try (Workspace work = new Workspace()) {
            String source = work.write("a.c", "#include <stdio.h>\nint main(void) { puts(\"oops\"); return 3; }");
            assertThatThrownBy(() -> work.linkAndRun(List.of(source))).hasMessageContainingAll("status 3", "oops");
        }
    }

    @Test
    void givesUpOnAProgramThatDoesNotEnd() {
        Tools.require("sleep");
        try (Workspace work = new Workspace(Duration.ofMillis(50))) {
            assertThatThrownBy(() -> work.run("sleep", "60")).hasMessageContaining("did not end");
        }
    }

    @Test
    void aMissingToolSkipsOrFailsInContinuousIntegration() {
        boolean ci = "true".equals(System.getenv("CI"));
        assertThatThrownBy(() -> Tools.require("a-tool-that-nobody-has"))
                .isInstanceOf(ci ? AssertionError.class : TestAbortedException.class)
                .satisfies(thrown ->
                        assertThat(thrown).hasMessageStartingWith("a-tool-that-nobody-has is not on the PATH"));
    }
}
