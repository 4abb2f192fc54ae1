package dev.jisel.cli.internal;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.Stage;
import dev.jisel.codegen.spi.Target;
import dev.jisel.dag.DagPhase;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.MissingArgumentException;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;
import org.jspecify.annotations.Nullable;

/** A command line in llc's spelling. Where an option is repeated the last one counts, and lists add up. */
final class Arguments {
    private final CommandLine line;

    Arguments(List<String> words, Set<Flag> known) throws UsageError {
        Options options = new Options();
        for (Flag flag : Flag.values()) {
            boolean letter = flag.spelling.length() == 1;
            options.addOption(
                    new Option(letter ? flag.spelling : null, letter ? null : flag.spelling, true, flag.help));
        }
        try {
            this.line = DefaultParser.builder()
                    .setAllowPartialMatching(false)
                    .setStripLeadingAndTrailingQuotes(false)
                    .get()
                    .parse(options, normalize(words, known));
        } catch (MissingArgumentException error) {
            throw new UsageError("-" + error.getOption().getKey() + " needs a value");
        } catch (ParseException error) {
            throw new UsageError(String.valueOf(error.getMessage()));
        }
    }

    /**
     * Gives each option one dash and each switch a value, so that none takes the file name after it. Unknown options
     * are refused here, because the parser would read {@code -omit} as {@code -o mit}.
     */
    private static String[] normalize(List<String> given, Set<Flag> known) throws UsageError {
        String[] words = given.toArray(new String[0]);
        for (int i = 0; i < words.length && !words[i].equals("--"); i++) {
            if (words[i].length() > 1 && words[i].charAt(0) == '-') {
                String option = words[i].equals("-h") ? "help" : words[i].substring(words[i].startsWith("--") ? 2 : 1);
                Flag flag = find(option.split("=", 2)[0], words[i], known);
                boolean bare = option.equals(flag.spelling);
                words[i] = "-" + option + (bare && flag.isSwitch() ? "=1" : "");
                i += bare && !flag.isSwitch() ? 1 : 0;
            }
        }
        return words;
    }

    /** Puts {@code --} in front of the first file, so that no later word is taken for an option. */
    static void endOptionsAtFile(List<String> words, Set<Flag> known) {
        for (int i = 0; i < words.size() && !words.get(i).equals("--"); i++) {
            String word = words.get(i);
            if (word.length() < 2 || word.charAt(0) != '-') {
                words.add(i, "--");
                return;
            }
            String name = word.substring(word.startsWith("--") ? 2 : 1);
            boolean takesNext = name.equals("plugin")
                    || known.stream().anyMatch(flag -> !flag.isSwitch() && flag.spelling.equals(name));
            i += takesNext ? 1 : 0;
        }
    }

    private static Flag find(String name, String word, Set<Flag> known) throws UsageError {
        for (Flag flag : known) {
            if (name.equals(flag.spelling)
                    || ((flag == Flag.LEVEL || flag == Flag.THREADS) && name.startsWith(flag.spelling))) {
                return flag;
            }
        }
        throw new UsageError("unknown option '" + word + "'");
    }

    /** The same options and some more, for one file. */
    Arguments forFile(String file, List<String> more) throws UsageError {
        List<String> words = new ArrayList<>();
        for (Option option : line.getOptions()) {
            words.add("-" + option.getKey() + "=" + option.getValue());
        }
        words.addAll(more);
        Collections.addAll(words, "--", file);
        return new Arguments(words, EnumSet.allOf(Flag.class));
    }

    List<String> files() {
        return line.getArgList();
    }

    /** Whether a list of the target's processors and features is wanted in place of the work. */
    boolean asksForProcessors() {
        return values(Flag.CPU).contains("help") || values(Flag.FEATURES).contains("help");
    }

    boolean has(Flag flag) {
        return line.hasOption(flag.spelling);
    }

    String value(Flag flag, String fallback) {
        String[] values = line.getOptionValues(flag.spelling);
        return values == null ? fallback : values[values.length - 1];
    }

    List<String> values(Flag flag) {
        return has(flag) ? List.of(line.getOptionValues(flag.spelling)) : List.of();
    }

    /** All the values, joined by commas. */
    String list(Flag flag) {
        return String.join(",", values(flag));
    }

    boolean isSet(Flag flag) throws UsageError {
        return has(flag) && choice(flag, "1", "0", "true", "false") % 2 == 0;
    }

    /** The place of the value among the choices; 0 if the option is not given. */
    int choice(Flag flag, String... choices) throws UsageError {
        return indexOf(flag, value(flag, choices[0]), List.of(choices));
    }

    /** The constant that the value spells. */
    <E extends Enum<E>> E constant(Flag flag, E fallback) throws UsageError {
        return has(flag)
                ? constant(flag, value(flag, ""), fallback.getDeclaringClass().getEnumConstants())
                : fallback;
    }

    private static <E extends Enum<E>> E constant(Flag flag, String name, E[] constants) throws UsageError {
        return constants[indexOf(flag, name, names(constants))];
    }

    /** A number from 1 to {@code most}. */
    int count(Flag flag, int fallback, int most) throws UsageError {
        String text = value(flag, Integer.toString(fallback));
        if (!text.matches("[1-9][0-9]{0,8}") || Integer.parseInt(text) > most) {
            throw new UsageError(flag + " takes a number from 1 to " + most + ", not '" + text + "'");
        }
        return Integer.parseInt(text);
    }

    /** The seed that is given, or else a random one. */
    long seed() throws UsageError {
        String chosen = value(Flag.SEED, Integer.toString(new Random().nextInt(1_000_000_000)));
        try {
            return Long.parseLong(chosen);
        } catch (NumberFormatException error) {
            throw new UsageError(Flag.SEED + " takes a whole number of at most 64 bits, not '" + chosen + "'");
        }
    }

    /** The name of a file or a folder. */
    String path(Flag flag, String fallback) throws UsageError {
        if (values(flag).contains("")) {
            throw new UsageError("the file name after " + flag + " is empty");
        }
        return value(flag, fallback);
    }

    /** The name of a pass or a stage, or null if the option is not given. */
    @Nullable
    String pass(Flag flag) throws UsageError {
        return has(flag) ? pass(flag, value(flag, "")) : null;
    }

    Set<String> passes(Flag flag) throws UsageError {
        Set<String> passes = new HashSet<>();
        if (has(flag)) {
            for (String name : list(flag).split(",", -1)) {
                passes.add(pass(flag, name));
            }
        }
        return passes;
    }

    /** The module may be for any target, so the passes that any of them adds count. */
    private static String pass(Flag flag, String name) throws UsageError {
        Set<String> known = new LinkedHashSet<>(standardPasses());
        for (Target target : known.contains(name) ? List.<Target>of() : Jisel.targets()) {
            known.addAll(new Jisel(CompileOptions.DEFAULT.withTriple(
                            target.architectures().get(0)))
                    .passes());
        }
        indexOf(flag, name, List.copyOf(known));
        return name;
    }

    /** In the order of their ends. */
    static List<String> standardPasses() {
        return Stream.of(Stage.values())
                .flatMap(stage -> Stream.concat(stage.passes().stream(), Stream.of(stage.toString())))
                .distinct()
                .toList();
    }

    /** The loggers of the stages and DAG phases that an option lists. */
    Set<String> loggers(Flag flag) throws UsageError {
        Set<String> loggers = new HashSet<>();
        if (has(flag)) {
            Map<String, String> known = new LinkedHashMap<>();
            EnumSet.allOf(Stage.class).forEach(stage -> known.put(stage.toString(), stage.loggerName()));
            EnumSet.allOf(DagPhase.class).forEach(phase -> known.put(phase.toString(), phase.loggerName()));
            for (String name : list(flag).split(",", -1)) {
                indexOf(flag, name, List.copyOf(known.keySet()));
                loggers.add(known.get(name));
            }
        }
        return loggers;
    }

    static List<String> names(Enum<?>[] constants) {
        return Stream.of(constants).map(Object::toString).toList();
    }

    private static int indexOf(Flag flag, String value, List<String> choices) throws UsageError {
        if (!choices.contains(value)) {
            throw new UsageError(flag + " takes one of " + String.join(", ", choices) + ", not '" + value + "'");
        }
        return choices.indexOf(value);
    }
}
