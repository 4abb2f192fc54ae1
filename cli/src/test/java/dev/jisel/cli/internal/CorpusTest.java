package dev.jisel.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.jisel.testkit.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code compare} on a folder. */
class CorpusTest {
    private static final String COMPARE = "compare -mtriple=x86_64-linux-gnu";
    private static final String PRODUCT = "define i32 @product(i32 %x) {\n%y = mul i32 %x, 8\nret i32 %y\n}\n";

    private static final String FRAME = "document.querySelector('iframe')?.contentDocument";

    @TempDir
    Path folder;

    private Path corpus;
    private Path odd;

    @BeforeEach
    void writeFiles() throws IOException {
        corpus = Files.createDirectories(folder.resolve("corpus/inner")).getParent();
        odd = Files.writeString(corpus.resolve("inner/<b>odd.ll"), PRODUCT);
        Files.writeString(corpus.resolve("plain.ll"), PRODUCT + "define void @empty() {\nret void\n}\n");
        Files.writeString(corpus.resolve("notes.txt"), "no IR");
    }

    @Test
    void sumsUpAndGoesOnAfterABadFile() throws IOException {
        Files.writeString(corpus.resolve("bad.ll"), "define oops");
        Run run = Run.of("", COMPARE + " --json -", corpus);
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("bad.ll:1:8: error");
        JsonNode report = new ObjectMapper().readTree(run.out());
        assertThat(report.get("files")).extracting(file -> file.has("error")).containsExactly(true, false, false);
        assertThat(report.at("/totals/functions").asInt()).isEqualTo(3);
        assertThat(report.at("/totals/left/bytes").asInt())
                .isPositive()
                .isEqualTo(report.at("/files/1/totals/left/bytes").asInt()
                        + report.at("/files/2/totals/left/bytes").asInt());
    }

    @Test
    void ranksTheFallbacksOfLlcByTheirKind() throws IOException {
        Tools.require("llc-22");
        for (String type : List.of("i24", "i40")) {
            Files.writeString(
                    corpus.resolve(type + ".ll"),
                    "define T @f(ptr %p) {\n%v = load T, ptr %p\nret T %v\n}\n".replace("T", type));
        }
        assertThat(Run.of("", COMPARE + " --right llc-gisel", corpus).out())
                .containsPattern(" 2  llc-gisel  unable to legalize instruction: G_LOAD ");
    }

    @Test
    void listsWhatHasGoneWrongAndRanksWhatIsNotChecked() throws IOException {
        Tools.require("gcc");
        Files.writeString(corpus.resolve("bad.ll"), "define oops");
        Files.writeString(
                corpus.resolve("two.ll"), "define void @f() { unreachable }\ndefine void @g() { unreachable }");
        assertThat(Run.of("", COMPARE + " --check", corpus).out())
                .containsPattern("What has gone wrong\n.*\n.*bad.ll +1:8: error")
                .containsPattern("What is not checked.*\n.*\n +2  undefined behaviour: .*two.ll +f\n");
    }

    @Test
    void eachSideHasItsOwnOptions() throws IOException {
        Tools.require("llc-22");
        for (String side : List.of("gisel", "llc=llc-22")) {
            Run run =
                    Run.of("", COMPARE + " --json -", corpus, "--left", side, "--right", side + " -frame-pointer=all");
            JsonNode report = new ObjectMapper().readTree(run.out());
            assertThat(report.at("/files/0/right").asText()).isEqualTo(side + " -frame-pointer=all");
            assertThat(report.at("/totals/right/bytes").asInt())
                    .isGreaterThan(report.at("/totals/left/bytes").asInt());
        }
        assertThat(Run.of("", COMPARE, odd, "--right", "dag -o x").status()).isEqualTo(2);
    }

    @Test
    void aBaselineCatchesGrowthAndNewRefusals() throws IOException {
        Path old = folder.resolve("old.json");
        assertThat(Run.of("", COMPARE, corpus, "--json", old).status()).isZero();
        assertThat(Run.of("", COMPARE, corpus, "--baseline", old).status()).isZero();
        Files.writeString(odd, PRODUCT.replace("mul i32 %x, 8", "sdiv i32 %x, 7"));
        Run grown = Run.of("", COMPARE, corpus, "--baseline", old);
        assertThat(grown.status()).isEqualTo(1);
        assertThat(grown.err()).containsPattern("regression: gisel has \\d+ bytes, and had \\d+: \\+");
        assertThat(Run.of("", COMPARE + " --threshold 500", corpus, "--baseline", old)
                        .status())
                .isZero();
        Files.writeString(odd, PRODUCT.replace("%x) {", "%x) \"instrument-function-entry\"=\"unknown\" {"));
        assertThat(Run.of("", COMPARE + " --threshold 500", corpus, "--baseline", old)
                        .err())
                .contains("regression: dag no longer compiles @product");
        assertThat(Run.of(PRODUCT, COMPARE + " - --baseline", old).err())
                .contains("the baseline has none of these functions");
    }

    /** The text of an element in the frame, once it has one. */
    private static String inFrame(Browser browser, String selector) throws IOException {
        String text = "";
        for (int frames = 0; frames < 600 && text.isEmpty(); frames++) {
            text = browser.evaluate(FRAME + "?.querySelector('" + selector + "')?.textContent ?? ''")
                    .asText();
        }
        return text;
    }

    @Test
    void thePageOpensEachFile() throws IOException {
        Path page = folder.resolve("all.html");
        Run.of("", COMPARE, corpus, "--html", page);
        try (Browser browser = new Browser(folder.resolve("profile"))) {
            browser.open(page);
            browser.click("#filter", "");
            browser.type("odd");
            assertThat(browser.texts("tbody a")).containsOnly(odd.toString());
            browser.click("tbody a", "odd");
            assertThat(inFrame(browser, "tbody a")).isEqualTo("product");
            browser.evaluate(FRAME + ".querySelector('tbody a').click()");
            assertThat(inFrame(browser, "#name")).isEqualTo("@product");
            browser.screenshot(
                    Files.createDirectories(Path.of("target/screenshots")).resolve("corpus.png"));
        }
    }
}
