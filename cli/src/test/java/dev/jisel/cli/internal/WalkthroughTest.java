package dev.jisel.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.ir.internal.ExpectedFile;
import dev.jisel.testkit.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Keeps {@code docs/walkthrough.md} true. A comment in front of a block of code names the pass whose MIR, or whose changes, it shows. */
class WalkthroughTest {
    private static final Path PAGE = Path.of("../docs/walkthrough.md");
    private static final Pattern SHOWN = Pattern.compile("(?s)<!-- (\\S+) -->\n```(\\w*)\n.*?```");

    private final String page = Files.readString(PAGE);
    private final String module = Files.readString(Path.of("../examples/walkthrough.ll"));

    WalkthroughTest() throws IOException {}

    @Test
    void showsWhatEachPassDoes() throws Exception {
        Map<String, List<String>> after =
                new HashMap<>(Map.of("input", module.lines().toList()));
        Map<String, List<String>> before = new HashMap<>();
        List<String> previous = List.of();
        for (String pass : new Jisel(CompileOptions.DEFAULT.withTriple("x86_64-linux-gnu")).passes()) {
            List<String> body = body(pass);
            assertThat(page).contains("`" + pass + "`");
            assertThat(page.contains("<!-- " + pass + " -->"))
                    .as("whether %s is shown", pass)
                    .isEqualTo(!body.equals(previous));
            before.put(pass, previous);
            after.put(pass, body);
            previous = body;
        }
        String truth = SHOWN.matcher(page).replaceAll(block -> {
            String pass = block.group(1);
            List<String> lines =
                    block.group(2).equals("diff") ? changes(before.get(pass), after.get(pass)) : after.get(pass);
            return Matcher.quoteReplacement(
                    "<!-- " + pass + " -->\n```" + block.group(2) + "\n" + String.join("\n", lines) + "\n```");
        });
        ExpectedFile.check(PAGE, truth);
    }

    @Test
    void theFunctionComputesWhatThePageSays() {
        try (Workspace work = new Workspace()) {
            String driver = """
                struct pair { unsigned __int128 first, second; } advance(unsigned __int128, _Bool);
                long step(void) { return 2; }
                int main(void) {
                  struct pair moved = advance(-1UL, 0), kept = advance(5, 1);
                  return moved.first - moved.second != 16 || moved.second != -1UL || kept.first != 5;
                }
                """;
            assertThat(work.linkAndRun(List.of(
                            work.write("advance.s", Run.compile(module, "-O2")), work.write("driver.c", driver))))
                    .isEmpty();
        }
    }

    /** The instructions and the labels of the blocks. */
    private List<String> body(String pass) {
        return Run.compile(module, "-stop-after=" + pass)
                .lines()
                .dropWhile(line -> !line.startsWith("body:"))
                .filter(line -> line.startsWith("  ") && !line.matches(" *(successors|predecessors):.*"))
                .map(line -> line.substring(2))
                .toList();
    }

    private static List<String> changes(List<String> before, List<String> after) {
        return UnifiedDiffUtils.generateUnifiedDiff("", "", before, DiffUtils.diff(before, after), 1).stream()
                .skip(3)
                .map(line -> line.startsWith("@@") ? " ..." : line)
                .toList();
    }
}
