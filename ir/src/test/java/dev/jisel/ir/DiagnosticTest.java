package dev.jisel.ir;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DiagnosticTest {
    private static String at(String text, int position) {
        return Samples.source(text)
                .diagnose(Diagnostic.Severity.ERROR, position, "no")
                .toString();
    }

    @Test
    void theCaretFollowsTabsAndWideCharacters() {
        assertThat(at("a\r\n\té日 x\r\nb", 10)).isEqualTo("t.ll:2:5: error: no\n\té日 x\n\t    ^");
        assertThat(at("\uFEFFab", 4)).isEqualTo("t.ll:1:2: error: no\nab\n ^");
    }

    @Test
    void controlBytesAreNotEchoed() {
        assertThat(at("\033[2J", 1)).isEqualTo("t.ll:1:2: error: no\n?[2J\n ^");
    }

    @Test
    void aLongLineIsCutToAWindow() {
        assertThat(at("a".repeat(1000) + "X" + "b".repeat(1000), 1000))
                .isEqualTo("t.ll:1:1001: error: no\n..." + "a".repeat(80) + "X" + "b".repeat(79) + "...\n"
                        + " ".repeat(83) + "^");
    }

    @Test
    void withoutAPositionOnlyTheFileIsNamed() {
        assertThat(Samples.source("a").diagnose(Diagnostic.Severity.WARNING, InputError.NO_POSITION, "no"))
                .hasToString("t.ll: warning: no");
    }
}
