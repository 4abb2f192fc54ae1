package dev.jisel.cli.internal.compare;

import dev.jisel.ir.Constant;
import dev.jisel.ir.Function;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.GlobalVariable;
import dev.jisel.ir.Names;
import dev.jisel.ir.Value;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Changes the linkage in a module's text. Printing the parsed module would drop the flags and metadata that jisel
 * ignores, and llc would then write other code.
 */
final class IrEdits {
    private static final String NAME = "(?:\"[^\"]*+\"|[-\\w.$]++)";
    private static final String LINKAGE =
            "(?:(?:private|internal|external|extern_weak|available_externally|common|appending|(?:weak|linkonce)(?:_odr)?)\\s++)?";
    /** The places to edit. Comments, strings and other words are matched too, so that nothing is found inside them. */
    private static final Pattern TOKEN = Pattern.compile(String.join(
            "|",
            ";[^\\r\\n]*+",
            "define\\s++" + LINKAGE + "(?<local>dso_local\\s++)?(?=(?:\"[^\"]*+\"|[^@\"]++)*+@(?<function>" + NAME
                    + "))",
            "@(?<global>" + NAME + ")(?<defined>\\s*+=\\s*+" + LINKAGE + "(?<near>dso_local\\s++)?)?",
            "(?<comdat>(?:,\\s*+)?comdat(?:\\s*+\\(\\s*+\\$" + NAME
                    + "\\s*+\\)|(?![-\\w.$:]|\\s++(?:any|exactmatch|largest|nodeduplicate|samesize))))",
            "(?<convention>fastcc|coldcc)(?![-\\w.$:])",
            "[%!]?" + NAME));

    private static final Pattern ESCAPE = Pattern.compile("\\\\(\\\\|\\p{XDigit}{2})");
    /** Keeps a name that was local apart from those of other files. */
    private static final String SUFFIX = ".shared";

    private IrEdits() {}

    /** The module with these functions left to another one. */
    static String without(Input input, Set<String> functions) {
        Matcher token = TOKEN.matcher(input.text());
        StringBuilder text = new StringBuilder();
        while (token.find()) {
            if (token.group("function") != null && functions.contains(unquote(token.group("function")))) {
                token.appendReplacement(text, "define available_externally ");
            } else if (token.group("comdat") != null) {
                token.appendReplacement(text, "");
            }
        }
        return token.appendTail(text).toString();
    }

    /**
     * The module with its definitions weak, so that two builds of it link together and share one copy of each. Calls
     * follow the C convention, the only one on which all sides agree.
     */
    static String mixable(Input input) {
        Map<String, GlobalValue> shared = new HashMap<>();
        input.globals().stream().filter(IrEdits::isShared).forEach(global -> shared.put(global.name(), global));
        Matcher token = TOKEN.matcher(input.text());
        StringBuilder text = new StringBuilder();
        while (token.find()) {
            String name = token.group(token.group("function") != null ? "function" : "global");
            GlobalValue global = name == null ? null : shared.get(unquote(name));
            if (global != null) {
                token.appendReplacement(text, Matcher.quoteReplacement(weakened(token, global)));
            } else if (token.group("comdat") != null) {
                token.appendReplacement(text, "");
            } else if (token.group("convention") != null) {
                token.appendReplacement(text, "ccc");
            }
        }
        return token.appendTail(text).toString();
    }

    private static String weakened(Matcher token, GlobalValue global) {
        boolean local = global.header().linkage().isLocal();
        String linkage =
                local || token.group("local") != null || token.group("near") != null ? "weak dso_local " : "weak ";
        if (token.group("function") != null) {
            return "define " + linkage;
        }
        return "@" + (local ? Names.stringLiteral(global.name() + SUFFIX) : token.group("global"))
                + (token.group("defined") != null ? " = " + linkage : "");
    }

    /** A function's symbol in the {@link #mixable} module. */
    static String mixableSymbol(Function function) {
        return function.name().replaceFirst("^\1", "")
                + (function.header().linkage().isLocal() ? SUFFIX : "");
    }

    /** A table of block addresses fits only the code of its own build. */
    private static boolean isShared(GlobalValue global) {
        return !global.isDeclaration()
                && global.header().linkage() != GlobalValue.Linkage.APPENDING
                && global.header().linkage() != GlobalValue.Linkage.COMMON
                && !(global instanceof GlobalVariable variable
                        && global.header().linkage().isLocal()
                        && holdsBlockAddress(variable.initializer()));
    }

    private static boolean holdsBlockAddress(@Nullable Value value) {
        if (value instanceof Constant.Expression expression) {
            return IntStream.range(0, expression.operation().operandCount())
                    .anyMatch(i -> holdsBlockAddress(expression.operation().operand(i)));
        }
        return value instanceof Constant.BlockAddress
                || (value instanceof Constant.Aggregate aggregate
                        && aggregate.elements().stream().anyMatch(IrEdits::holdsBlockAddress));
    }

    private static String unquote(String name) {
        return !name.startsWith("\"")
                ? name
                : ESCAPE.matcher(name.substring(1, name.length() - 1))
                        .replaceAll(escape -> Matcher.quoteReplacement(
                                escape.group(1).equals("\\")
                                        ? "\\"
                                        : Character.toString(Integer.parseInt(escape.group(1), 16))));
    }
}
