package dev.jisel.ir;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The attributes of a function, a result or a parameter. Those that no back end needs are dropped. */
public record Attributes(
        long flags,
        long alignment,
        long stackAlignment,
        @Nullable Type pointeeType,
        Map<String, String> strings) {
    public static final Attributes NONE = new Attributes(0, 0, 0, null, Map.of());

    /** The attributes that are kept. {@code BYVAL} and {@code SRET} come with a pointee type. */
    public enum Flag {
        SIGNEXT,
        ZEROEXT,
        INREG,
        BYVAL,
        SRET,
        BYREF,
        INALLOCA,
        PREALLOCATED,
        NEST,
        SWIFTSELF,
        SWIFTASYNC,
        SWIFTERROR,
        NORETURN,
        NOUNWIND,
        UWTABLE,
        COLD,
        NAKED,
        NOREDZONE,
        NONLAZYBIND,
        RETURNS_TWICE,
        OPTNONE,
        OPTSIZE,
        MINSIZE,
        SSP,
        SSPSTRONG,
        SSPREQ,
        SAFESTACK,
        SHADOWCALLSTACK,
        STRICTFP;

        public long bit() {
            return 1L << ordinal();
        }
    }

    public boolean has(Flag flag) {
        return (flags & flag.bit()) != 0;
    }

    /** The value of a {@code "key"="value"} attribute: empty if it has none, null if it is absent. */
    public @Nullable String string(String key) {
        return strings.get(key);
    }
}
