package dev.jisel.mc.internal;

import dev.jisel.ir.InputError;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A macro of the assembler: its parameters, and the lines that it stands for. */
final class Macro {
    private static final Pattern PARAMETER = Pattern.compile("(\\w+)(?::(req|vararg))?(?:\\s*=\\s*(.*))?");
    private static final Pattern NAMED = Pattern.compile("(\\w+)\\s*=(?!=)\\s*(.*)");
    private static final Pattern REFERENCE = Pattern.compile("\\\\(\\w+|\\(\\)|@)");
    private static final String OPERATORS = "+-*/|&^<>=";

    private record Parameter(String otherwise, boolean required, boolean takesRest) {}

    private final Map<String, Parameter> parameters = new LinkedHashMap<>();
    final List<Line> body;

    Macro(List<String> declared, List<Line> body) {
        this.body = body;
        for (String text : declared) {
            Matcher parameter = PARAMETER.matcher(text);
            if (!parameter.matches()) {
                throw new InputError("'" + text + "' is not a parameter");
            }
            parameters.put(
                    parameter.group(1),
                    new Parameter(
                            parameter.group(3) == null ? "" : parameter.group(3),
                            "req".equals(parameter.group(2)),
                            "vararg".equals(parameter.group(2))));
        }
    }

    /** Commas separate arguments, and so do spaces that stand beside no operator. */
    static List<String> arguments(String text) {
        List<String> arguments = new ArrayList<>();
        for (String part : Line.split(text, i -> text.charAt(i) == ',')) {
            String tight = part.indexOf('"') < 0 ? part.replaceAll("\\s+", " ") : part;
            arguments.addAll(
                    tight.isEmpty()
                            ? List.of("")
                            : Line.split(
                                    tight,
                                    i -> tight.charAt(i) == ' '
                                            && tight.charAt(i + 1) != ' '
                                            && OPERATORS.indexOf(tight.charAt(i - 1)) < 0
                                            && OPERATORS.indexOf(tight.charAt(i + 1)) < 0));
        }
        return arguments;
    }

    /** The value of each parameter in a use of the macro. */
    Map<String, String> bind(String text) {
        Map<String, String> values = new HashMap<>();
        List<String> names = List.copyOf(parameters.keySet());
        List<String> arguments = arguments(text);
        for (int i = 0; i < arguments.size(); i++) {
            Matcher named = NAMED.matcher(arguments.get(i));
            if (named.matches() && parameters.containsKey(named.group(1))) {
                values.put(named.group(1), unquoted(named.group(2)));
            } else if (i >= names.size()) {
                throw new InputError("the macro takes " + names.size() + " arguments");
            } else if (parameters.getOrDefault(names.get(i), new Parameter("", false, false)).takesRest) {
                values.put(names.get(i), rest(text, arguments, i));
                break;
            } else {
                values.put(names.get(i), unquoted(arguments.get(i)));
            }
        }
        parameters.forEach((name, parameter) -> {
            if (values.getOrDefault(name, "").isEmpty() && parameter.required) {
                throw new InputError("the macro needs a value for '" + name + "'");
            }
            values.merge(name, parameter.otherwise, (given, otherwise) -> given.isEmpty() ? otherwise : given);
        });
        return values;
    }

    /** The text from an argument on, with the separators that it has. */
    private static String rest(String text, List<String> arguments, int first) {
        int at = 0;
        for (String argument : arguments.subList(0, first)) {
            for (long left = argument.chars()
                            .filter(c -> !Character.isWhitespace(c))
                            .count();
                    left > 0;
                    at++) {
                left -= Character.isWhitespace(text.charAt(at)) ? 0 : 1;
            }
            while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
                at++;
            }
            at += text.startsWith(",", at) ? 1 : 0;
        }
        return text.substring(at).strip();
    }

    static String unquoted(String text) {
        return text.length() > 1 && text.startsWith("\"") && Line.endOfLiteral(text, 0) == text.length()
                ? text.substring(1, text.length() - 1)
                : text;
    }

    /** Puts values in the place of {@code \name}. A {@code \()} only ends such a name, and stays while one is left for an inner macro. */
    static String substitute(String text, Map<String, String> values) {
        StringBuilder result = new StringBuilder();
        int leftUntil = -1;
        Matcher reference = REFERENCE.matcher(text);
        while (reference.find()) {
            String name = reference.group(1);
            String value = !name.equals("()") ? values.get(name) : reference.start() == leftUntil ? null : "";
            leftUntil = value == null ? reference.end() : -1;
            reference.appendReplacement(result, Matcher.quoteReplacement(value == null ? reference.group() : value));
            Preprocessor.limit(result.length());
        }
        return reference.appendTail(result).toString();
    }
}
