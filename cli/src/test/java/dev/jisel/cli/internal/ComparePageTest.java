package dev.jisel.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.codegen.Stage;
import dev.jisel.dag.DagPhase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Clicks through the page in a browser. Screenshots are left in {@code target/screenshots}. */
class ComparePageTest {
    private static final String HOSTILE = "</script>\"<img src=x onerror=alert(1)>";
    private static final String MODULE = """
    define i64 @"</script>\\22<img src=x onerror=alert(1)>"(ptr %p, i64 %a) {
      %old = load i64, ptr %p
      %product = mul i64 %old, %a
      store i64 %product, ptr %p
      %again = call i64 @"</script>\\22<img src=x onerror=alert(1)>"(ptr %p, i64 %old)
      ret i64 %again
    }
    define void @empty() {
      ret void
    }
    define void @refused() "instrument-function-entry"="unknown" {
      ret void
    }
    """;

    @Test
    void showsTheSourceLineOfEachInstruction(@TempDir Path folder) throws IOException {
        Path page = folder.resolve("page.html");
        Run.of("""
            define i32 @squared(i32 %a) !dbg !2 {
              %square = mul i32 %a, %a, !dbg !DILocation(line: 41, scope: !2)
              ret i32 %square, !dbg !DILocation(line: 42, scope: !2)
            }
            !llvm.dbg.cu = !{!0}
            !llvm.module.flags = !{!3}
            !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug, nameTableKind: None)
            !1 = !DIFile(filename: "src/<i>.c", directory: "")
            !2 = distinct !DISubprogram(name: "f", file: !1, line: 40, unit: !0)
            !3 = !{i32 2, !"Debug Info Version", i32 3}
            """, "compare - -mtriple=x86_64-linux-gnu --html", page);
        try (Browser browser = new Browser(folder.resolve("profile"))) {
            browser.open(page);
            browser.click("tbody a", "squared");
            browser.click("#show-diff", "");
            browser.click("#view .traced", "imull");
            assertThat(browser.texts("#view .lit")).isNotEmpty().allMatch(line -> line.endsWith(" <i>.c:41"));
            assertThat(browser.texts("#view .traced"))
                    .filteredOn(line -> line.contains("retq"))
                    .hasSize(2)
                    .allMatch(line -> line.endsWith(":42"));
        }
    }

    @Test
    void followsAnInstructionThroughBothPipelines(@TempDir Path folder) throws IOException {
        Path page = folder.resolve("page.html");
        Path shots = Files.createDirectories(Path.of("target/screenshots"));
        Run.of(MODULE, "compare - -mtriple=x86_64-linux-gnu --html", page);
        try (Browser browser = new Browser(folder.resolve("profile"))) {
            browser.open(page);
            browser.click("th", "Function");
            assertThat(browser.texts("tbody a")).containsExactly(HOSTILE, "empty", "refused");
            browser.click("th", "Function");
            assertThat(browser.texts("tbody a")).containsExactly("refused", "empty", HOSTILE);
            browser.click("th", "gisel");
            assertThat(browser.texts("tbody a")).containsExactly(HOSTILE, "empty", "refused");
            assertThat(browser.texts("tbody .reason"))
                    .hasSize(2)
                    .allMatch(reason -> reason.contains("cannot compile it: line 11"));
            browser.screenshot(shots.resolve("overview.png"));
            browser.click("#filter", "");
            browser.type("script");
            assertThat(browser.texts("tbody a")).containsExactly(HOSTILE);

            browser.click("tbody a", HOSTILE);
            browser.click("#ir .line", "%product = mul");
            assertThat(browser.texts("#name")).containsExactly("@" + HOSTILE);
            List<String> headings = browser.texts("#view .column > button");
            assertThat(headings)
                    .hasSize(Stage.values().length + 1 + DagPhase.values().length + 4)
                    .allMatch(heading -> heading.endsWith(" lit"));
            assertThat(browser.texts("#view .lit"))
                    .filteredOn(line -> line.toLowerCase(Locale.ROOT).contains("mul"))
                    .hasSameSizeAs(headings);
            assertThat(browser.texts("#view .lit"))
                    .noneMatch(line -> line.toLowerCase(Locale.ROOT).contains("call"));
            browser.screenshot(shots.resolve("stages.png"));

            browser.click("#show-diff", "");
            browser.click("#view .traced", "callq");
            assertThat(browser.texts("#ir .lit")).singleElement().asString().contains("%again");
            browser.screenshot(shots.resolve("diff.png"));

            browser.click("#show-dag", "");
            assertThat(browser.texts(".edge.chain")).isNotEmpty();
            browser.click(".node", "mul");
            assertThat(browser.texts("#ir .lit")).singleElement().asString().contains("%product");
            browser.screenshot(shots.resolve("dag.png"));

            browser.click("#back", "");
            browser.await("tbody a");
            assertThat(browser.evaluate("document.images.length").asInt(-1)).isZero();
            assertThat(browser.faults()).isEmpty();
            assertThat(browser.requests()).containsOnly(page.toUri().toString());
        }
    }
}
