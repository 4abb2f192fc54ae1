package dev.jisel.ir.internal;

import dev.jisel.ir.Condition;
import dev.jisel.ir.FloatType;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.Instruction.Flag;
import dev.jisel.ir.Instruction.Kind;
import dev.jisel.ir.Type;
import org.jspecify.annotations.Nullable;

/** The numbers of operations, flags and predicates in bitcode, which instructions and constants share. */
final class BitcodeOperations {
    private static final Kind[] CASTS = {
        Kind.TRUNC,
        Kind.ZEXT,
        Kind.SEXT,
        Kind.FPTOUI,
        Kind.FPTOSI,
        Kind.UITOFP,
        Kind.SITOFP,
        Kind.FPTRUNC,
        Kind.FPEXT,
        Kind.PTRTOINT,
        Kind.INTTOPTR,
        Kind.BITCAST,
        Kind.ADDRSPACECAST,
        Kind.PTRTOADDR
    };
    private static final Kind[] KINDS = Kind.values();
    private static final int FIRST_INTEGER_PREDICATE = 32;
    private static final Instruction.@Nullable Comparison[] COMPARISONS = new Instruction.Comparison[42];

    static {
        for (Condition condition : Condition.values()) {
            int number = condition.isFloat() ? condition.outcomes() : FIRST_INTEGER_PREDICATE + condition.ordinal();
            COMPARISONS[number] = new Instruction.Comparison(condition);
        }
    }

    private BitcodeOperations() {}

    static Kind cast(Fields in) {
        return CASTS[in.below(CASTS.length)];
    }

    /** The operations on integers are numbered in the order of their kinds. */
    static Kind integerOperation(Fields in) {
        return KINDS[Kind.ADD.ordinal() + in.below(Kind.XOR.ordinal() - Kind.ADD.ordinal() + 1)];
    }

    /** An operation on floats has the number of the signed one on integers. */
    static Kind on(Type type, Kind kind) {
        if (!(type.scalar() instanceof FloatType)) {
            return kind;
        }
        return switch (kind) {
            case ADD -> Kind.FADD;
            case SUB -> Kind.FSUB;
            case MUL -> Kind.FMUL;
            case SDIV -> Kind.FDIV;
            case SREM -> Kind.FREM;
            default -> kind;
        };
    }

    static Instruction.Comparison comparison(Fields in) {
        Instruction.Comparison comparison = COMPARISONS[in.below(COMPARISONS.length)];
        if (comparison == null) {
            throw in.unknown("predicate");
        }
        return comparison;
    }

    /** The flags that the model keeps. Any flag only promises something, so the others can be dropped. */
    static int flags(Kind kind, long bits) {
        return switch (kind) {
            case ADD, SUB, MUL, SHL, TRUNC -> flag(bits, 0, Flag.NUW) | flag(bits, 1, Flag.NSW);
            case UDIV, SDIV, LSHR, ASHR -> flag(bits, 0, Flag.EXACT);
            case OR -> flag(bits, 0, Flag.DISJOINT);
            case ZEXT, UITOFP -> flag(bits, 0, Flag.NNEG);
            case GETELEMENTPTR -> flag(bits, 0, Flag.INBOUNDS) | flag(bits, 2, Flag.NUW);
            default -> 0;
        };
    }

    private static int flag(long bits, int place, Flag flag) {
        return (bits >>> place & 1) == 0 ? 0 : flag.bit();
    }
}
