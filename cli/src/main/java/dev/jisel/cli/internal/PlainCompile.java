package dev.jisel.cli.internal;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A command line that turns one source into one object, with options that mean the same when clang writes bitcode to
 * another file. Most of a build's commands are such, and they take one start of clang in place of two.
 *
 * @param arguments all but the output
 * @param output null if the command stops before there is code, so that it is all clang's
 */
record PlainCompile(List<String> arguments, @Nullable String output) {
    private static final List<String> WITHOUT_CODE = List.of("-E", "-M", "-MM", "-fsyntax-only");
    private static final Pattern QUESTION = Pattern.compile("--version|-v|-dump(machine|version)|--?print-.*");
    private static final Pattern SOURCE = Pattern.compile("[^-@].*\\.(c|cc|cpp|cxx)");
    private static final Pattern WITH_VALUE = Pattern.compile("-([DUIo]|isystem|iquote|include|M[FTQ])");
    private static final Pattern KNOWN = Pattern.compile(
            "--driver-mode=g\\+\\+|-([cwEP]|[DUI].+|O\\w?|g(gdb)?\\d?|gdwarf(-\\d)?|W[^,]*|std=.*|pedantic.*|pthread|pipe|MM?D?|MP|fsyntax-only"
                    + "|m(arch|cpu|tune)=.*|m64|m(no-)?(mmx|s?sse.*|avx.*|aes|pclmul|bmi2?|fma|f16c|lzcnt|popcnt|rdrnd|sha|crc32|omit-leaf-frame-pointer)"
                    + "|f(no-)?(pi[ce]|PI[CE]|stack-protector.*|stack-clash-protection|cf-protection.*|visibility.*"
                    + "|strict-aliasing|strict-overflow|wrapv|exceptions|rtti|omit-frame-pointer|common|plt|builtin.*"
                    + "|(function|data)-sections|(file|debug|macro)-prefix-map=.*|(tree-)?vectorize|diagnostics-color.*"
                    + "|tls-model=.*|(asynchronous-)?unwind-tables|semantic-interposition|math-errno|fast-math|fp-contract=.*"
                    + "|unroll-loops|(un)?signed-char|freestanding|delete-null-pointer-checks|trivial-auto-var-init=.*))");

    /** Null for any other command line. */
    static @Nullable PlainCompile of(List<String> given) {
        if (given.size() == 1 && QUESTION.matcher(given.get(0)).matches()) {
            return new PlainCompile(given, null);
        }
        List<String> arguments = new ArrayList<>();
        List<String> options = new ArrayList<>();
        List<String> sources = new ArrayList<>();
        String output = null;
        for (int i = 0; i < given.size(); i++) {
            String word = given.get(i);
            if (WITH_VALUE.matcher(word).matches()
                    && i + 1 < given.size()
                    && !given.get(i + 1).startsWith("@")) {
                options.add(word);
                i++;
                output = word.equals("-o") ? given.get(i) : output;
                arguments.addAll(word.equals("-o") ? List.of() : List.of(word, given.get(i)));
            } else if (KNOWN.matcher(word).matches() || SOURCE.matcher(word).matches()) {
                (word.startsWith("-") ? options : sources).add(word);
                arguments.add(word);
            } else {
                return null;
            }
        }
        if (!Collections.disjoint(options, WITHOUT_CODE)) {
            return new PlainCompile(given, null);
        }
        // Unless they are given, the file and the target of the dependencies are named after the output.
        boolean namesAreFree = (!options.contains("-MD") && !options.contains("-MMD"))
                || (options.contains("-MF") && (options.contains("-MT") || options.contains("-MQ")));
        if (sources.size() != 1 || !options.contains("-c") || !namesAreFree || "".equals(output)) {
            return null;
        }
        String source = sources.get(0);
        return new PlainCompile(
                arguments,
                output != null
                        ? output
                        : source.substring(source.lastIndexOf('/') + 1, source.lastIndexOf('.')) + ".o");
    }
}
