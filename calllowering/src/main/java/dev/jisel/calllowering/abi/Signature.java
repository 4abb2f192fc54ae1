package dev.jisel.calllowering.abi;

import java.util.ArrayList;
import java.util.List;

/**
 * The types of one call, in C ({@link CType}) or in IR ({@link Param}).
 *
 * @param arguments the named arguments, and then those that this call passes for the {@code ...}
 * @param named how many arguments are named
 */
public record Signature<T>(T result, List<T> arguments, int named, boolean variadic) {
    public Signature {
        arguments = List.copyOf(arguments);
        if (named < 0 || named > arguments.size() || (!variadic && named != arguments.size())) {
            throw new IllegalArgumentException(
                    named + " of " + arguments.size() + " arguments cannot be the named ones");
        }
    }

    /** A signature that is not variadic. */
    public static <T> Signature<T> of(T result, List<T> arguments) {
        return new Signature<>(result, arguments, arguments.size(), false);
    }

    /** The result, and then the arguments. */
    public List<T> values() {
        List<T> values = new ArrayList<>(arguments);
        values.add(0, result);
        return values;
    }

    /** Such as {@code i32 (ptr, ..., double)}, where the {@code double} is passed for the dots. */
    @Override
    public String toString() {
        List<String> words =
                new ArrayList<>(arguments.stream().map(String::valueOf).toList());
        if (variadic) {
            words.add(named, "...");
        }
        return result + " (" + String.join(", ", words) + ")";
    }
}
