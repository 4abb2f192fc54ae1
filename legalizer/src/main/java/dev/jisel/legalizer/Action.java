package dev.jisel.legalizer;

import dev.jisel.mir.LLT;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One step towards legality. {@code type} is what the type at {@code index} becomes, for the kinds that change one. */
record Action(
        Kind kind, int index, @Nullable LLT type, @Nullable CustomAction custom) {
    enum Kind {
        LEGAL,
        WIDEN,
        NARROW,
        SPLIT,
        SOFTEN,
        LOWER,
        LIBCALL,
        CUSTOM,
        UNSUPPORTED
    }

    static final Action LEGAL = of(Kind.LEGAL);
    static final Action SCALARIZE = of(Kind.SPLIT);
    static final Action SOFTEN = of(Kind.SOFTEN);
    static final Action LOWER = of(Kind.LOWER);
    static final Action LIBCALL = of(Kind.LIBCALL);
    static final Action UNSUPPORTED = of(Kind.UNSUPPORTED);

    private static Action of(Kind kind) {
        return new Action(kind, 0, null, null);
    }

    static Action widen(int index, LLT type) {
        return new Action(Kind.WIDEN, index, type, null);
    }

    static Action narrow(int index, LLT part) {
        return new Action(Kind.NARROW, index, part, null);
    }

    static Action split(LLT part) {
        return new Action(Kind.SPLIT, 0, part, null);
    }

    static Action custom(CustomAction custom) {
        return new Action(Kind.CUSTOM, 0, null, custom);
    }

    LLT newType() {
        return Objects.requireNonNull(type);
    }
}
