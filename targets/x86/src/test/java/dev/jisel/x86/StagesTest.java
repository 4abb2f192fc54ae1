package dev.jisel.x86;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.PassPoint;
import dev.jisel.codegen.Stage;
import dev.jisel.ir.internal.ExpectedFile;
import dev.jisel.testkit.Workspace;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Beside each {@code stages/PASS/NAME.ll} lies the MIR of its {@code @f} after that pass or, for {@code emit}, its assembly. The pass
 * must have changed something, and the file's {@code @main} must return 0.
 */
class StagesTest {
    private static final Path STAGES = Build.RESOURCES.resolve("stages");

    static List<Path> inputs() {
        return Build.list(STAGES, "").stream()
                .filter(folder -> !folder.endsWith("emit"))
                .flatMap(folder -> Build.list(folder, ".ll").stream())
                .toList();
    }

    static List<Path> modules() {
        return Build.list(STAGES.resolve("emit"), ".ll");
    }

    private static String after(PassPoint point, String ir) throws CompileException {
        String mir = new String(
                new Jisel(Build.OPTIONS.withStop(point)).compile("test.ll", ir).bytes(), StandardCharsets.UTF_8);
        int start = mir.indexOf("---\nname:          @f\n");
        return mir.substring(start, mir.indexOf("\n...\n", start) + 5);
    }

    private static String body(String mir) {
        return mir.substring(mir.indexOf("body:"));
    }

    @ParameterizedTest
    @MethodSource("inputs")
    void aPassGivesTheExpectedText(Path input) throws CompileException, IOException {
        String pass = input.getParent().getFileName().toString();
        String ir = Build.text(input);
        String mir = after(PassPoint.after(pass), ir);
        ExpectedFile.check(Path.of(input.toString().replace(".ll", ".mir")), mir);
        if (!pass.equals("irtranslator")) {
            assertThat(body(mir)).isNotEqualTo(body(after(PassPoint.before(pass), ir)));
        }
        try (Workspace work = new Workspace()) {
            assertThat(Build.O2.run(work, Build.O2.compile(work, "test", ir))).isEmpty();
        }
    }

    @ParameterizedTest
    @MethodSource("modules")
    void aModuleGivesTheExpectedAssembly(Path input) throws CompileException, IOException {
        byte[] text = new Jisel(Build.OPTIONS)
                .compile(input.getFileName().toString(), Build.text(input))
                .bytes();
        ExpectedFile.check(Path.of(input.toString().replace(".ll", ".s")), new String(text, StandardCharsets.UTF_8));
    }

    /** This target has no pseudo instructions; the example with far pointers tests their pass. */
    @Test
    void everyPassHasAFile() {
        assertThat(Stream.of(Stage.values()).flatMap(stage -> stage.passes().stream()))
                .filteredOn(pass -> !Files.isDirectory(STAGES.resolve(pass)))
                .containsExactly("expand-pseudos");
    }
}
