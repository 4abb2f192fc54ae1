package dev.jisel.cli.internal;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.compare.internal.Contender;
import dev.jisel.compare.internal.Side;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A side of {@code compare} as the command line gives it: {@code KIND[=PROGRAM] [OPTION...]}.
 *
 * @param label what reports call it
 * @param program empty for the usual one
 */
record SideChoice(String label, Side kind, String program, List<String> options) {
    /** Those of jisel's options that change the code and leave the two sides able to call each other. */
    private static final Set<Flag> OWN = Set.of(Flag.LEVEL, Flag.CPU, Flag.FEATURES, Flag.FRAME_POINTER, Flag.VERIFY);

    static SideChoice of(Arguments given, Flag flag, Side fallback) throws UsageError {
        List<String> words =
                List.of(given.value(flag, fallback.toString()).strip().split("\\s+", -1));
        String[] first = words.get(0).split("=", 2);
        Side kind = new Arguments(List.of(flag + "=" + first[0]), Set.of(flag)).constant(flag, fallback);
        List<String> options = words.subList(1, words.size());
        if (!kind.isLlc()) {
            Arguments own = new Arguments(options, OWN);
            if (first.length > 1 || !own.files().isEmpty()) {
                throw new UsageError("in " + flag + ", " + kind + " takes options and no program");
            }
            Settings.of(own);
        }
        return new SideChoice(
                String.join(" ", words), kind, first.length > 1 ? first[1] : given.value(Flag.LLC, ""), options);
    }

    /** This side at a level of optimization, unless it has one of its own. */
    SideChoice at(String level) {
        return options.stream().anyMatch(option -> option.matches("--?O.*"))
                ? this
                : new SideChoice(
                        label + " -O" + level,
                        kind,
                        program,
                        Stream.concat(options.stream(), Stream.of("-O" + level)).toList());
    }

    boolean isLlc() {
        return kind.isLlc();
    }

    Contender contender(Arguments given) throws UsageError {
        CompileOptions own = Settings.of(given.forFile(Terminal.STANDARD_STREAM, isLlc() ? List.of() : options));
        return new Contender(
                label, kind, program, isLlc() ? options : List.of(), shared -> own.withThreads(shared.threads()));
    }
}
