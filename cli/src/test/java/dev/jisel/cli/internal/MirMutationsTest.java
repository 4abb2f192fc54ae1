package dev.jisel.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.PassPoint;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Damaged MIR from any point of the pipeline gives code or a message, and never breaks a pass. */
class MirMutationsTest {
    private static final Pattern WORD = Pattern.compile("[%$@]?-?[\\w.]+(-[a-z][\\w.]*)*");
    private static final Pattern OPERAND = Pattern.compile("(?<=[A-Z\\d][a-z]{0,9} |, )[^ ,=\\n]+(?=,| ::|\\n)");
    private static final Pattern PROPERTIES = Pattern.compile("properties:.*");
    private static final Pattern DEFINITION =
            Pattern.compile("define (internal |private |available_externally |(weak|linkonce)(_odr)? )?");
    private static final List<String> NUMBERS = List.of(
            "0",
            "1",
            "-1",
            "2",
            "3",
            "7",
            "16",
            "64",
            "255",
            "256",
            "4096",
            "-4097",
            "65536",
            "2147483647",
            "4294967296",
            "9223372036854775807",
            "-9223372036854775808",
            "18446744073709551616");
    private static final List<String> TRIPLES =
            List.of("x86_64-linux-gnu", "riscv64-linux-gnu", "riscv32-unknown-elf", "avr");

    private final Random random = new Random(Long.getLong("jisel.seed", 0));

    /** The MIR of one function, what comes before it, and its words and operands. */
    private record Sample(
            String triple, String head, String body, List<MatchResult> words, List<MatchResult> operands) {
        Sample(String triple, String head, String body) {
            this(
                    triple,
                    head,
                    body,
                    WORD.matcher(body).results().toList(),
                    OPERAND.matcher(body).results().toList());
        }
    }

    @Test
    @Timeout(3600)
    void noMutationBreaksAPass() throws IOException {
        int count = Integer.getInteger("jisel.mutations", 2500);
        List<Sample> samples = samples(count / 12);
        List<Jisel> compilers = new ArrayList<>();
        for (CompileOptions.FileType type : CompileOptions.FileType.values()) {
            for (boolean optimize : List.of(true, false)) {
                compilers.add(new Jisel(CompileOptions.DEFAULT
                        .withThreads(1)
                        .withFileType(type)
                        .withOptimize(optimize)
                        .withVerify(optimize == (type == CompileOptions.FileType.OBJECT))));
            }
        }
        // One mutant for each place that fails.
        Map<String, String> crashes = new TreeMap<>();
        int compiled = 0;
        for (int i = 0; i < count; i++) {
            Sample sample = any(samples);
            Sample other = any(samples);
            Sample donor = other.triple.equals(sample.triple) ? other : sample;
            String body = mutate(
                    random.nextInt(8) == 0 ? new Sample(sample.triple, sample.head, mutate(sample, donor)) : sample,
                    donor);
            try {
                any(compilers).compile("mutant.mir", sample.head + body);
                compiled++;
            } catch (CompileException refusal) {
                assertThat(refusal).hasMessageStartingWith("mutant.mir:");
            } catch (RuntimeException crash) {
                crashes.putIfAbsent(
                        Stream.of(crash.getStackTrace()).limit(5).toList().toString(),
                        crash + "\n" + sample.head + body);
            }
        }
        assertThat(crashes).isEmpty();
        assertThat(compiled).as("mutants that get through").isGreaterThan(count / 10);
    }

    private List<Sample> samples(int count) throws IOException {
        List<String> modules = MutationsTest.samples();
        Map<String, List<Jisel>> stoppers = new HashMap<>();
        for (String triple : TRIPLES) {
            CompileOptions options = CompileOptions.DEFAULT.withTriple(triple).withThreads(1);
            stoppers.put(
                    triple,
                    new Jisel(options)
                            .passes().stream()
                                    .map(pass -> new Jisel(options.withStop(PassPoint.after(pass))))
                                    .toList());
        }
        List<Sample> samples = new ArrayList<>();
        while (samples.size() < Math.min(count, 6000)) {
            String triple = any(TRIPLES);
            try {
                String mir = new String(
                        any(stoppers.get(triple)).compile("a.ll", any(modules)).bytes(), StandardCharsets.US_ASCII);
                String[] documents = mir.split("(?m)^(?=---$)", -1);
                for (int i = 1; i < documents.length; i++) {
                    if (documents[i].length() < 6000) {
                        samples.add(new Sample(triple, onlyDefining(documents[0], i), documents[i]));
                    }
                }
            } catch (CompileException notForThisTarget) { // Another pair of a module and a target is drawn.
            }
        }
        return samples;
    }

    /** The module with all but one of its functions left to others. They count from 1. */
    private static String onlyDefining(String head, int function) {
        int[] seen = {0};
        return DEFINITION
                .matcher(head)
                .replaceAll(found -> found.group().contains("available_externally") || ++seen[0] == function
                        ? "$0"
                        : "define available_externally ");
    }

    /** Changes a line, an operand or a word. What comes in its place is taken from the donor. */
    private String mutate(Sample sample, Sample donor) {
        String mir = sample.body;
        int choice = random.nextInt(10);
        if (choice < 2) {
            List<String> lines = new ArrayList<>(mir.lines().toList());
            int at = random.nextInt(lines.size());
            String line =
                    choice == 0 ? lines.remove(at) : any(donor.body.lines().toList());
            lines.add(
                    random.nextBoolean() ? Math.max(0, at - 1) : random.nextInt(lines.size()),
                    random.nextInt(3) == 0 ? "" : line);
            return String.join("\n", lines) + "\n";
        }
        if (choice == 9 && random.nextBoolean()) {
            return PROPERTIES
                    .matcher(mir)
                    .replaceFirst(donor.body
                            .lines()
                            .filter(PROPERTIES.asPredicate())
                            .findFirst()
                            .orElse(""));
        }
        boolean operand = choice < 5 && !sample.operands.isEmpty() && !donor.operands.isEmpty();
        MatchResult old = any(operand ? sample.operands : sample.words);
        Sample source = random.nextBoolean() ? sample : donor;
        String other = any(operand ? source.operands : source.words).group();
        for (int tries = 0; !operand && kind(other) != kind(old.group()) && tries < 50; tries++) {
            other = any(source.words).group();
        }
        other = kind(old.group()) == '0' && random.nextInt(4) > 0 ? any(NUMBERS) : other;
        if (choice == 3 && operand && mir.startsWith(", ", old.start() - 2)) {
            return mir.substring(0, old.start() - 2) + mir.substring(old.end());
        }
        return mir.substring(0, old.start())
                + (choice == 2 && random.nextBoolean() ? old.group() + ", " : "")
                + other
                + mir.substring(old.end());
    }

    private static char kind(String word) {
        char first = word.charAt(0);
        return first == '-' || Character.isDigit(first)
                ? '0'
                : Character.isUpperCase(first)
                        ? 'A'
                        : word.length() > 1 && Character.isLetter(first) && Character.isDigit(word.charAt(1))
                                ? 's'
                                : Character.isLetter(first) ? 'a' : first;
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
