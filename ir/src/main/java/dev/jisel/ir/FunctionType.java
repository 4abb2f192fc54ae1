package dev.jisel.ir;

import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The type of a function or of a call. */
public record FunctionType(Type result, List<Type> parameters, boolean variadic) implements Type {
    // Written out, since a record's own equals and hashCode are slow to link in a cold JVM.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FunctionType that
                && variadic == that.variadic
                && result.equals(that.result)
                && parameters.equals(that.parameters);
    }

    @Override
    public int hashCode() {
        return 31 * parameters.hashCode() + result.hashCode();
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ", result + " (", ")");
        parameters.forEach(parameter -> text.add(parameter.toString()));
        return (variadic ? text.add("...") : text).toString();
    }
}
