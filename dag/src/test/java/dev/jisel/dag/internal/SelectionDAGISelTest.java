package dev.jisel.dag.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.dag.DagPhase;
import dev.jisel.ir.Function;
import dev.jisel.ir.IRParser;
import dev.jisel.ir.Source;
import dev.jisel.ir.internal.ExpectedFile;
import dev.jisel.irtranslator.TargetLowering;
import dev.jisel.irtranslator.internal.IRTranslator;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.Origin;
import dev.jisel.mir.text.MirPrinter;
import dev.jisel.mir.verifier.MachineVerifier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.slf4j.helpers.NOPLoggerFactory;

/**
 * Beside each {@code NAME.ll} lie its DAGs after each phase that changes them, and its selected MIR. Its comments such as
 * {@code ; f(1, 2) = 3} must hold when that MIR runs.
 */
class SelectionDAGISelTest {
    private final ToyMachine machine = new ToyMachine();
    private final SelectionDAGISel selector = new SelectionDAGISel(
            new IRTranslator(
                    machine.dataLayout(),
                    ToyMachine.CALLS,
                    new TargetLowering() {},
                    machine.rules::isLegal,
                    false,
                    Origin.NONE,
                    true),
            ToyMachine.CALLS,
            machine.rules,
            machine.patterns,
            machine,
            new NOPLoggerFactory());

    static List<Path> inputs() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("src/test/resources"))) {
            return files.filter(file -> file.toString().endsWith(".ll"))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("inputs")
    void givesTheExpectedTextAndResults(Path input) throws IOException {
        Function source = IRParser.parse(new Source("test.ll", Files.readAllBytes(input)))
                .functions()
                .get(0);
        Map<String, DagPhase> phases = new LinkedHashMap<>();
        MachineFunction function = selector.select(
                source.readBody(),
                0,
                true,
                (phase, time, blocks) -> phases.putIfAbsent(
                        blocks.get().stream()
                                .map(view -> view.block() + ":\n"
                                        + view.nodes().stream()
                                                .map(node -> "  " + node.text() + "\n")
                                                .collect(Collectors.joining()))
                                .collect(Collectors.joining()),
                        phase));
        MachineVerifier.verify(function, machine, machine.rules::isLegal);
        StringBuilder text = new StringBuilder();
        phases.forEach((dags, phase) -> text.append("# after " + phase + "\n" + dags));
        ExpectedFile.check(
                Path.of(input.toString().replace(".ll", ".txt")), text + MirPrinter.print(function, machine));
        List<MatchResult> runs = Pattern.compile("(?m)^; f\\((-?\\d+), (-?\\d+)\\) = (-?\\d+)$")
                .matcher(Files.readString(input))
                .results()
                .toList();
        assertThat(runs).isNotEmpty();
        for (MatchResult run : runs) {
            assertThat(machine.run(function, Integer.parseInt(run.group(1)), Integer.parseInt(run.group(2))))
                    .as(run.group())
                    .isEqualTo(Integer.parseInt(run.group(3)));
        }
    }
}
