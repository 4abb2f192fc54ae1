package dev.jisel.ir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class BadInputTest {
    static Stream<Arguments> table() {
        List<String> lines = Samples.file("bad-inputs.txt")
                .lines()
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .toList();
        return IntStream.range(0, lines.size() / 2).mapToObj(i -> Arguments.of(lines.get(2 * i), lines.get(2 * i + 1)));
    }

    @ParameterizedTest
    @MethodSource("table")
    void isRefusedWithItsMessageAndPosition(String input, String message) {
        String marked =
                input.startsWith(">") ? "define void @f(i32 %a, ptr %p, i1 %c) {" + input.substring(1) + " }" : input;
        InputError error = assertThrows(InputError.class, () -> Samples.reprint(marked.replace("^", "")));
        assertThat(error).hasMessage(message);
        assertThat(error.position()).isEqualTo(marked.indexOf('^'));
    }

    @ParameterizedTest
    @ValueSource(strings = {"canonical.ll", "loose.ll"})
    void damagedFilesAreReadOrRefused(String name) {
        String text = Samples.file(name);
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        String[] words = text.split(" ", -1);
        Random random = new Random(1);
        int refused = 0;
        for (int i = 0; i < bytes.length; i += 3) {
            byte[] changed = bytes.clone();
            changed[random.nextInt(bytes.length)] = random.nextBoolean() ? bytes[i] : (byte) random.nextInt();
            String[] swapped = words.clone();
            swapped[random.nextInt(words.length)] = words[random.nextInt(words.length)];
            for (byte[] damaged : List.of(
                    Arrays.copyOf(bytes, i), changed, String.join(" ", swapped).getBytes(StandardCharsets.UTF_8))) {
                try {
                    assertThat(Samples.reprint(damaged)).isASCII();
                } catch (InputError e) {
                    assertThat(new Source(name, damaged)
                                    .diagnose(Diagnostic.Severity.ERROR, e.position(), e.getMessage())
                                    .toString())
                            .contains(": error: ");
                    refused++;
                }
            }
        }
        assertThat(refused).isGreaterThan(bytes.length / 2);
    }
}
