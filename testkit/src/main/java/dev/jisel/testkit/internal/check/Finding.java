package dev.jisel.testkit.internal.check;

import dev.jisel.ir.Names;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What one side does wrong with one function.
 *
 * @param detail the call and both values, or the compiler's message
 * @param pass the first of jisel's passes after which the function is wrong, or why that is not known; empty for llc
 */
public record Finding(Kind kind, Contestant side, String function, String detail, String pass) {
    private static final Pattern MISSING = Pattern.compile("undefined reference to .([\\w.$]+)");

    /** What has happened. */
    public enum Kind {
        WRONG,
        CRASH,
        REFUSAL,
        /** The code is more than the target's memory holds. */
        TOO_LARGE
    }

    static Finding of(Contestant side, String function, Throwable failure) {
        if (String.valueOf(failure.getMessage()).contains("will not fit in region")) {
            return new Finding(Kind.TOO_LARGE, side, function, "its program is too large for the target", "");
        }
        Matcher missing = MISSING.matcher(String.valueOf(failure.getMessage()));
        if (missing.find()) {
            return new Finding(
                    Kind.REFUSAL,
                    side,
                    function,
                    "the code of " + side.name() + " needs " + missing.group(1) + ", which no library has",
                    "");
        }
        return new Finding(
                failure instanceof CompareError ? Kind.REFUSAL : Kind.CRASH,
                side,
                function,
                Objects.requireNonNullElse(
                        failure.getMessage(), failure.getClass().getSimpleName()),
                "");
    }

    /** Whether this is wrong code or a crash of jisel. The other kinds only leave a function unchecked. */
    public boolean isFault() {
        return kind == Kind.WRONG || kind == Kind.CRASH;
    }

    public String text() {
        return "@" + Names.quoted(function) + (kind == Kind.WRONG ? "" : ": ") + detail + "\n"
                + kind.name().toLowerCase(Locale.ROOT) + ": " + side.name() + "\n"
                + (pass.isEmpty() ? "" : "pass: " + pass + "\n");
    }
}
