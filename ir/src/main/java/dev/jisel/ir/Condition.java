package dev.jisel.ir;

import java.util.Locale;

/** The predicate of a comparison. */
public enum Condition {
    EQ,
    NE,
    UGT,
    UGE,
    ULT,
    ULE,
    SGT,
    SGE,
    SLT,
    SLE,
    // In LLVM's order, where the four bits of the rank stand for equal, greater, less and unordered.
    F_FALSE,
    F_OEQ,
    F_OGT,
    F_OGE,
    F_OLT,
    F_OLE,
    F_ONE,
    F_ORD,
    F_UNO,
    F_UEQ,
    F_UGT,
    F_UGE,
    F_ULT,
    F_ULE,
    F_UNE,
    F_TRUE;

    private static final Condition[] ALL = values();

    public boolean isFloat() {
        return ordinal() >= F_FALSE.ordinal();
    }

    public boolean isSigned() {
        return ordinal() >= SGT.ordinal() && ordinal() <= SLE.ordinal();
    }

    public boolean isEquality() {
        return this == EQ || this == NE;
    }

    /** For a float condition, the outcomes for which it holds: 1 equal, 2 greater, 4 less, 8 unordered. */
    public int outcomes() {
        return ordinal() - F_FALSE.ordinal();
    }

    /** The float condition that holds for exactly these {@link #outcomes}. */
    private static Condition ofOutcomes(int outcomes) {
        return ALL[F_FALSE.ordinal() + outcomes];
    }

    /** The condition that holds exactly when this one does not. */
    public Condition inverse() {
        return switch (this) {
            case EQ -> NE;
            case NE -> EQ;
            case UGT -> ULE;
            case UGE -> ULT;
            case ULT -> UGE;
            case ULE -> UGT;
            case SGT -> SLE;
            case SGE -> SLT;
            case SLT -> SGE;
            case SLE -> SGT;
            default -> ofOutcomes(outcomes() ^ 15);
        };
    }

    /** The condition that gives the same answer with the operands exchanged. */
    public Condition swapped() {
        return switch (this) {
            case EQ, NE -> this;
            case UGT -> ULT;
            case UGE -> ULE;
            case ULT -> UGT;
            case ULE -> UGE;
            case SGT -> SLT;
            case SGE -> SLE;
            case SLT -> SGT;
            case SLE -> SGE;
            default -> ofOutcomes((outcomes() & 9) | (outcomes() & 2) << 1 | (outcomes() & 4) >> 1);
        };
    }

    /** The unsigned counterpart of a signed condition, and any other condition itself. */
    public Condition unsigned() {
        return isSigned() ? ALL[ordinal() - 4] : this;
    }

    /** Whether a condition on integers holds, given the sign of their comparison as signed or unsigned numbers. */
    public boolean holdsFor(int order) {
        return switch (unsigned()) {
            case EQ -> order == 0;
            case NE -> order != 0;
            case UGT -> order > 0;
            case UGE -> order >= 0;
            case ULT -> order < 0;
            default -> order <= 0;
        };
    }

    @Override
    public String toString() {
        return name().substring(isFloat() ? 2 : 0).toLowerCase(Locale.ROOT);
    }
}
