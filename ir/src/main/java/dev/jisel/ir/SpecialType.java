package dev.jisel.ir;

import java.util.Locale;

/** The types that have no size. */
public enum SpecialType implements Type {
    VOID,
    LABEL,
    METADATA,
    TOKEN;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
