package dev.jisel.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Selector;
import dev.jisel.testkit.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ComparerTest {
    private static final CompileOptions X86 = CompileOptions.DEFAULT.withTriple("x86_64-linux-gnu");
    private static final String PRODUCT = "define i32 @product(i32 %x) {\n%y = mul i32 %x, 8\nret i32 %y\n}\n";

    @Test
    void comparesAFolderAndGoesOnAfterABadFile(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("bad.ll"), "define oops");
        Path good = Files.writeString(folder.resolve("good.ll"), PRODUCT);
        Candidate framed = Candidate.jisel(
                "framed", Selector.DAG, options -> options.withFramePointer(CompileOptions.FramePointer.ALL));
        Comparer comparer = new Comparer(X86, Candidate.GISEL, framed);
        Report report = comparer.withPages().compare(folder);
        assertThat(report.passed()).isFalse();
        assertThat(report.errors()).singleElement().asString().contains("bad.ll:1:8: error");
        assertThat(report.rows()).singleElement().satisfies(row -> {
            assertThat(row.file()).isEqualTo(good.toString());
            assertThat(row.function()).isEqualTo("product");
            assertThat(row.right().bytes()).isGreaterThan(row.left().bytes());
        });
        assertThat(report.text()).contains("gisel / framed");
        assertThat(report.json()).contains("\"right\" : \"framed\"");
        assertThat(report.html()).containsPattern("id=\"data-page-1\">\\w");
        assertThatThrownBy(() -> comparer.compare(folder.resolve("missing.ll"))).isInstanceOf(IOException.class);
    }

    @Test
    void runsChecksAndMeasuresAModuleWithInlineAssembly() {
        Tools.require("llc-22");
        String module = PRODUCT + """
    define i32 @main() {
      %r = call i32 asm "movl $$0, $0; .skip 100, 0x90", "=r"()
      ret i32 %r
    }
    """;
        Report report = new Comparer(X86, Candidate.GISEL, Candidate.llc("other", Selector.DAG, "llc-22", "-O1"))
                .running(Duration.ofMinutes(1))
                .checking()
                .compare("asm.ll", module);
        assertThat(report.errors()).isEmpty();
        assertThat(report.passed()).isTrue();
        assertThat(report.text()).contains("the runs agree; 1 checked");
        assertThat(report.rows())
                .filteredOn(row -> row.function().equals("main"))
                .singleElement()
                .satisfies(row -> {
                    assertThat(List.of(row.left(), row.right())).allMatch(side -> side.bytes() > 105);
                    assertThat(row.right().instructions()).isEqualTo(1);
                });
    }
}
