package dev.jisel.x86;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.Stage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Beside each {@code stages/STAGE/NAME.ll} lies its MIR after that stage or, for {@code emit}, its assembly. */
class StagesTest {
    static List<Path> inputs() {
        return Build.list(Build.RESOURCES.resolve("stages"), "").stream()
                .flatMap(folder -> Build.list(folder, ".ll").stream())
                .toList();
    }

    @ParameterizedTest
    @MethodSource("inputs")
    void givesTheExpectedText(Path input) throws CompileException, IOException {
        String folder = input.getParent().getFileName().toString();
        Stage stage = folder.equals("emit")
                ? null
                : Stage.valueOf(folder.toUpperCase(Locale.ROOT).replace('-', '_'));
        String name = input.getFileName().toString();
        byte[] output = new Jisel(Build.OPTIONS.withStopAfter(stage))
                .compile(name, Files.readAllBytes(input))
                .bytes();
        Path expected = input.resolveSibling(name.replace(".ll", stage == null ? ".s" : ".mir"));
        if (Boolean.getBoolean("jisel.regenerate")) {
            Files.write(expected, output);
        }
        assertThat(expected)
                .as("-Djisel.regenerate rewrites this file")
                .content(UTF_8)
                .isEqualTo(new String(output, UTF_8));
    }
}
