package dev.jisel.examples.sprout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Selector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A program prints the same whether it is interpreted or compiled. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class SproutTest {
    private static List<String> run(String program, Selector selector, int warmUp, Consumer<String> trace) {
        List<String> lines = new ArrayList<>();
        try {
            Sprout.run(
                    program, CompileOptions.DEFAULT.withSelector(selector).withVerify(true), warmUp, lines::add, trace);
        } catch (SproutError error) {
            lines.add(error.getMessage());
        }
        return lines;
    }

    private static List<String> runBothWays(String program) {
        List<String> interpreted = run(
                program,
                Selector.GLOBAL_ISEL,
                Sprout.NEVER,
                event -> assertThat(event).isNull());
        for (Selector selector : Selector.values()) {
            for (int warmUp : List.of(0, 2)) {
                assertThat(run(program, selector, warmUp, event -> {})).isEqualTo(interpreted);
            }
        }
        return interpreted;
    }

    @Test
    void theTourDoesWhatTheManualShows() throws IOException {
        String tour = Files.readString(Path.of("tour.sprout"));
        assertThat(runBothWays(tour))
                .containsExactly("1024", "1048576", "43046721", "18446744073709551616", "abababab");
        StringBuilder shown = new StringBuilder();
        Sprout.run(
                tour,
                CompileOptions.DEFAULT,
                Sprout.WARM_UP,
                line -> shown.append(line + "\n"),
                event -> shown.append("  [" + event + "]\n"));
        assertThat(Path.of("../../docs/sprout.md"))
                .content()
                .contains(tour, shown)
                .contains("deoptimizing double", "learns of square");
    }

    @Test
    void eachOperatorAgreesAtTheEdgesOfSmallIntegers() {
        List<String> values = List.of(
                "1",
                "0 - 1",
                "7",
                "0 - 2147483648",
                "4611686018427387903",
                "4611686018427387904",
                "0 - 4611686018427387904",
                "0 - 4611686018427387905");
        StringBuilder program = new StringBuilder("""
                fn all(a, b) { print add(a, b); print sub(a, b); print mul(a, b); print div(a, b); print rem(a, b); print order(a, b); }
                fn add(a, b) { return a + b; }  fn sub(a, b) { return a - b; }  fn mul(a, b) { return a * b; }
                fn div(a, b) { return a / b; }  fn rem(a, b) { return a % b; }  fn order(a, b) { return 2 * (a == b) + (a < b); }
                fn main() {
                """);
        values.forEach(a -> values.forEach(b -> program.append("all(" + a + ", " + b + ");\n")));
        assertThat(runBothWays(program + "}")).hasSize(6 * 64).startsWith("2", "0", "1", "1", "0", "2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            fn f(n) { if n < 2 { return n; } else { return f(n - 1) + f(n - 2); } } fn main() { print f(20); } | 6765
            fn main() { p = 1; n = 25; while n { p = p * n; n = n - 1; } print p; }      | 15511210043330985984000000
            fn f(n) { return 6 / n; } fn main() { n = 3; while 1 { print f(n); n = n - 1; } } | 2, 3, 6, division by zero
            fn f(n) { return f(n + 1); } fn main() { f(0); print 1; }                    | calls nest too deeply
            fn f(g) { return g(1); } fn h(x) { return x; } fn main() { f(h); f(h); f(h); f(h); f(main); } | main is no function of 1 parameters
            fn main() { print "a" + 1; print "a" - 1; }                                  | a1, SUBTRACT needs integers, not a and 1
            fn main() { print x; }                                                       | 'x' is not defined
            """, quoteCharacter = '~')
    void programsAndTheirErrorsAgree(String program, String output) {
        assertThat(String.join(", ", runBothWays(program))).isEqualTo(output);
    }

    @Test
    void aSiteLearnsOfFourCalleesAndStillCallsTheOthers() {
        StringBuilder program =
                new StringBuilder("fn call(f) { return f(); } fn main() { n = 3; while n { n = n - 1; print 0");
        for (int i = 1; i <= 6; i++) {
            program.insert(0, "fn f%d() { return %<d; } ".formatted(i)).append(" + call(f" + i + ")");
        }
        List<String> events = new ArrayList<>();
        assertThat(run(program + "; } }", Selector.GLOBAL_ISEL, 0, events::add)).containsExactly("21", "21", "21");
        assertThat(events).filteredOn(event -> event.contains("learns of f")).hasSize(4);
    }
}
