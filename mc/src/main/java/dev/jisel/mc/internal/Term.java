package dev.jisel.mc.internal;

import dev.jisel.ir.InputError;
import org.jspecify.annotations.Nullable;

/**
 * The value of an expression: a number, to which the linker may have to add a symbol and from which to subtract another.
 *
 * @param modifier how the linker treats the first symbol. One in small letters applies to the whole sum.
 */
record Term(@Nullable String plus, @Nullable String minus, long offset, String modifier) {
    static Term of(long number) {
        return new Term(null, null, number, "");
    }

    static Term of(String symbol) {
        return new Term(symbol, null, 0, "");
    }

    boolean isNumber() {
        return plus == null && minus == null;
    }

    long number() {
        if (!isNumber()) {
            throw new InputError(
                    plus != null && minus != null
                            ? "the distance from " + Definitions.shown(minus) + " to " + Definitions.shown(plus)
                                    + " is not known before linking"
                            : "the value of " + Definitions.shown(plus != null ? plus : String.valueOf(minus))
                                    + " is not known before linking");
        }
        return offset;
    }

    Term negated() {
        return modifier.isEmpty() ? new Term(/* plus= */ minus, /* minus= */ plus, -offset, "") : of(number());
    }

    Term add(Term other) {
        String both = modifier + other.modifier;
        if ((plus != null && other.plus != null)
                || (minus != null && other.minus != null)
                || (!both.isEmpty() && Character.isLowerCase(both.charAt(0)))) {
            return of(number() + other.number());
        }
        return new Term(
                plus != null ? plus : other.plus, minus != null ? minus : other.minus, offset + other.offset, both);
    }
}
