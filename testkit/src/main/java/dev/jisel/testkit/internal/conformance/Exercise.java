package dev.jisel.testkit.internal.conformance;

import dev.jisel.interp.internal.Interpreter;
import dev.jisel.interp.internal.Scalar;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.Function;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.IRParser;
import dev.jisel.ir.Source;
import dev.jisel.testkit.TargetCheck.Rung;
import dev.jisel.testkit.internal.check.Resources;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A module on a rung of the ladder, whose function {@code i32 @f(i32, i32)} is called from C.
 *
 * <p>A rung's file has its modules between blank lines, the smallest first. One that starts with {@code ; for OP in A B}
 * stands for one with each word in place of {@code OP}. A line that starts with {@code N*} stands for N lines, in which
 * {@code #} counts from 0 and {@code #+} from 1. {@code CODE} is the address space of functions. What the interpreter
 * cannot run is followed by {@code ; as} and a module that gives the same results.
 *
 * @param reference the module that the interpreter runs
 */
record Exercise(Rung rung, String text, String reference) {
    private static final Pattern WORDS = Pattern.compile("; for OP in (.*)\n");
    private static final Pattern REPEATED = Pattern.compile("(?m)^(\\d+)\\* (.*)\n");
    private static final Pattern CODE_SPACE = Pattern.compile("-P(\\d+)");
    private static final int STEPS = 10_000_000;

    /** A word that is a larger number asks for more code or stack than 16-bit addresses reach. */
    private static final int MOST_IN_64K = 2000;

    static List<Exercise> on(Rung rung, DataLayout layout) {
        Matcher space = CODE_SPACE.matcher(layout.toString());
        String file = Resources.read(Exercise.class, rung.toString().replace(' ', '-') + ".ll")
                .replace(" CODE", space.find() ? " addrspace(" + space.group(1) + ")" : "");
        List<Exercise> all = new ArrayList<>();
        for (String template : file.split("(?<=\n)\n", -1)) {
            Matcher words = WORDS.matcher(template);
            for (String word : words.lookingAt() ? words.group(1).split(" ", -1) : new String[] {""}) {
                if (layout.pointerBits(0) > 16 || !word.matches("\\d+") || Integer.parseInt(word) <= MOST_IN_64K) {
                    String[] both =
                            repeated(words.replaceFirst("").replace("OP", word)).split("; as\n", -1);
                    all.add(new Exercise(rung, both[0], both[both.length - 1]));
                }
            }
        }
        return all;
    }

    private static String repeated(String template) {
        return REPEATED.matcher(template)
                .replaceAll(line -> IntStream.range(0, Integer.parseInt(line.group(1)))
                        .mapToObj(i -> "  "
                                + line.group(2)
                                        .replace("#+", String.valueOf(i + 1))
                                        .replace("#", String.valueOf(i))
                                        .replaceAll("(?<=\\S)  ", "\n  ")
                                + "\n")
                        .collect(Collectors.joining()));
    }

    /** The results of calls with these pairs of arguments, one after the other. */
    List<Integer> expected(List<List<Integer>> pairs, DataLayout layout) {
        IRModule module = IRParser.parse(new Source("rung.ll", reference.getBytes(StandardCharsets.UTF_8)));
        Function entry = module.functions().stream()
                .filter(function -> function.name().equals("f"))
                .findFirst()
                .orElseThrow();
        Interpreter interpreter = new Interpreter(
                layout,
                (caller, callee, call, arguments) -> {
                    throw new IllegalStateException("a module of the ladder calls @" + callee.name());
                },
                STEPS,
                new HashMap<>());
        return pairs.stream()
                .map(pair -> interpreter
                        .call(entry, List.of(Scalar.of(32, pair.get(0)), Scalar.of(32, pair.get(1))))
                        .lane(0)
                        .bits()
                        .intValue())
                .toList();
    }
}
