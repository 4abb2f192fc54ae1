package dev.jisel.irtranslator.internal;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * The constraint on an operand of inline assembly. Of alternatives, it is the first.
 *
 * @param early whether an output is written before all inputs have been read
 * @param indirect whether the argument is the operand's address
 * @param codes the places that it allows: letters, <code>{register}</code>, {@code ^xy}, or the number of an output
 */
record Constraint(boolean output, boolean early, boolean indirect, List<String> codes) {
    private static final Pattern CODE = Pattern.compile("\\{[^}]*}|\\^..|\\d+|[^=*&%]");

    static Constraint parse(String text) {
        return new Constraint(
                text.startsWith("="),
                text.contains("&"),
                text.contains("*"),
                CODE.matcher(text.split("\\|", 2)[0])
                        .results()
                        .map(MatchResult::group)
                        .toList());
    }

    /** The number of the output whose place this input shares, or -1. */
    int tie() {
        return codes.size() == 1 && codes.get(0).matches("\\d{1,4}") ? Integer.parseInt(codes.get(0)) : -1;
    }

    /** The codes of one character. */
    char[] letters() {
        return String.join("", codes.stream().filter(code -> code.length() == 1).toList())
                .toCharArray();
    }

    /** The names of the registers among the codes. */
    List<String> names() {
        return codes.stream()
                .filter(code -> code.endsWith("}") && code.startsWith("{"))
                .map(code -> code.substring(1, code.length() - 1))
                .toList();
    }

    @Override
    public String toString() {
        return String.join("", codes);
    }
}
