package dev.jisel.irtranslator.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.ir.Function;
import dev.jisel.ir.IRParser;
import dev.jisel.ir.Source;
import dev.jisel.ir.internal.ExpectedFile;
import dev.jisel.irtranslator.TargetLowering;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.Origin;
import dev.jisel.mir.interpreter.Interpreter;
import dev.jisel.mir.text.MirPrinter;
import dev.jisel.mir.verifier.MachineVerifier;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Beside each {@code NAME.ll} lies its generic MIR. Its comments such as {@code ; f(1, 2) = 3} must hold for the last function when
 * the interpreter runs that MIR.
 */
class IRTranslatorTest {
    private final ToyMachine machine = new ToyMachine();
    private final IRTranslator translator = new IRTranslator(
            machine.dataLayout(),
            ToyMachine.CALLS,
            new TargetLowering() {},
            (opcode, type) -> true,
            false,
            Origin.NONE,
            true);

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
        List<MachineFunction> functions = new ArrayList<>();
        for (Function source :
                IRParser.parse(new Source("test.ll", Files.readAllBytes(input))).functions()) {
            if (!source.isDeclaration()) {
                functions.add(translator.translate(source.readBody(), functions.size()));
            }
        }
        functions.forEach(function -> MachineVerifier.verify(function, machine, operation -> true));
        ExpectedFile.check(
                Path.of(input.toString().replace(".ll", ".mir")),
                functions.stream()
                        .map(function -> MirPrinter.print(function, machine))
                        .collect(Collectors.joining()));
        List<MatchResult> runs = Pattern.compile("(?m)^; f\\((-?\\d+), (-?\\d+)\\) = (-?\\d+)$")
                .matcher(Files.readString(input))
                .results()
                .toList();
        assertThat(runs).isNotEmpty();
        for (MatchResult run : runs) {
            Interpreter interpreter = new Interpreter(1);
            functions.forEach(interpreter::define);
            for (int i = 0; i < 2; i++) {
                interpreter.set(
                        ToyMachine.ARGUMENTS.get(i),
                        64,
                        new BigInteger(Long.toUnsignedString(Long.parseLong(run.group(i + 1)))));
            }
            interpreter.run(functions.get(functions.size() - 1));
            assertThat(interpreter.get(ToyMachine.ARGUMENTS.get(0), 64).longValue())
                    .as(run.group())
                    .isEqualTo(Long.parseLong(run.group(3)));
        }
    }
}
