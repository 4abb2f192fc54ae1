package dev.jisel.avr;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class GuideTest {
    private static final Path ROOT = Path.of("../..");
    /** A block of code, after a line that ends with the link to its file. */
    private static final Pattern EXCERPT =
            Pattern.compile("\\]\\(\\.\\./([^)]+)\\):\\s+```\\w*\\n(.*?)```", Pattern.DOTALL);

    @Test
    void eachLineOfAnExcerptIsInTheFileThatItNames() throws IOException {
        List<MatchResult> excerpts = EXCERPT.matcher(Files.readString(ROOT.resolve("docs/new-target.md")))
                .results()
                .toList();
        assertThat(excerpts).hasSizeGreaterThan(8);
        for (MatchResult excerpt : excerpts) {
            String file = Files.readString(ROOT.resolve(excerpt.group(1))).replaceAll("\\s", "");
            assertThat(excerpt.group(2).lines().filter(line -> !file.contains(line.replaceAll("\\s", ""))))
                    .as(excerpt.group(1))
                    .isEmpty();
        }
    }
}
