package dev.jisel.x86;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.testkit.Workspace;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Plays the processor's part: single-steps a program, and looks at where each of its indirect branches lands. */
class BranchTrackingTest {
    static List<Build> builds() {
        return Build.all().subList(0, 4);
    }

    @ParameterizedTest
    @MethodSource("builds")
    void eachTrackedBranchLandsOnAMarker(Build build) {
        try (Workspace work = new Workspace()) {
            work.run(
                    "clang-22",
                    "-O1",
                    "-fcf-protection",
                    "-fexceptions",
                    "-S",
                    "-emit-llvm",
                    Build.RESOURCES
                            .resolve("tracking/branches.c")
                            .toAbsolutePath()
                            .toString(),
                    "-o",
                    "code.ll");
            String code = build.compile(work, "code", Build.text(work.path("code.ll")));
            assertThat(build.run(work, code, Build.driver(work, Build.RESOURCES.resolve("tracking/driver.c"))))
                    .isEmpty();
            work.run("gcc", "-r", code, "-o", "whole.o");
            assertThat(work.run("llvm-readelf-22", "-n", "whole.o")).contains("x86 feature: IBT, SHSTK");
        }
    }

    @Test
    void aShadowStackAloneChangesNoCode() {
        try (Workspace work = new Workspace()) {
            String code = Build.O2.compile(work, "code", """
                define void @f() { ret void }
                !llvm.module.flags = !{!0, !1}
                !0 = !{i32 8, !"cf-protection-return", i32 1}
                !1 = !{i32 8, !"cf-protection-branch", i32 0}
                """);
            assertThat(work.run("llvm-readelf-22", "-n", code)).contains("x86 feature: SHSTK");
            assertThat(work.run("llvm-objdump-22", "-d", code)).contains("retq").doesNotContain("endbr");
        }
    }
}
