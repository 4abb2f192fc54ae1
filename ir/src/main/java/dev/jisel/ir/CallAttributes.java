package dev.jisel.ir;

import java.util.List;

/** The calling convention ({@code ccc}, {@code fastcc}, {@code cc 10}) and attributes of a function or a call. */
public record CallAttributes(String convention, Attributes function, Attributes result, List<Attributes> parameters) {
    /** The C convention, and no attributes. */
    public static final CallAttributes PLAIN = new CallAttributes("ccc", Attributes.NONE, Attributes.NONE, List.of());

    public Attributes parameter(int index) {
        return index < parameters.size() ? parameters.get(index) : Attributes.NONE;
    }
}
