package dev.jisel.irtranslator.internal;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * The constraint on an operand of inline assembly, in one of its alternatives.
 *
 * @param early whether an output is written before all inputs have been read
 * @param indirect whether the argument is the operand's address
 * @param codes the places that it allows: letters, <code>{register}</code>, {@code ^xy}, {@code @3xyz}, or the number of an output
 */
record Constraint(boolean output, boolean early, boolean indirect, List<String> codes) {
    private static final Pattern CODE = Pattern.compile("\\{[^}]*}|\\^..|@3...|\\d+|[^=*&%]");

    /** A constraint with fewer alternatives gives its last. */
    static Constraint parse(String text, int alternative) {
        String[] alternatives = text.split("\\|", -1);
        return new Constraint(
                text.startsWith("="),
                text.contains("&"),
                text.contains("*"),
                CODE.matcher(alternatives[Math.min(alternative, alternatives.length - 1)])
                        .results()
                        .map(MatchResult::group)
                        .toList());
    }

    /** The number of the output whose place this input shares, or -1. */
    int tie() {
        for (String code : codes) {
            if (code.matches("\\d{1,4}")) {
                return Integer.parseInt(code);
            }
        }
        return -1;
    }

    /** The name of the one register that it asks for; empty if it leaves a choice. */
    String name() {
        String text = toString();
        return codes.size() == 1 && text.matches("\\{.*}") ? text.substring(1, text.length() - 1) : "";
    }

    @Override
    public String toString() {
        return String.join("", codes);
    }
}
