package dev.jisel.ir;

import java.util.List;
import java.util.StringJoiner;

/** The type of a function or of a call. */
public record FunctionType(Type result, List<Type> parameters, boolean variadic) implements Type {
    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ", result + " (", ")");
        parameters.forEach(parameter -> text.add(parameter.toString()));
        return (variadic ? text.add("...") : text).toString();
    }
}
