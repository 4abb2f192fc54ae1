package dev.jisel.legalizer;

import static dev.jisel.mir.LLT.S1;
import static dev.jisel.mir.LLT.S16;
import static dev.jisel.mir.Opcode.G_BRCOND;
import static dev.jisel.mir.Opcode.G_BSWAP;
import static dev.jisel.mir.Opcode.G_ICMP;
import static dev.jisel.mir.Opcode.G_MUL;
import static dev.jisel.mir.Opcode.G_ROTL;
import static dev.jisel.mir.Opcode.G_SDIV;
import static dev.jisel.mir.Opcode.G_SELECT;
import static dev.jisel.mir.Opcode.G_SREM;
import static dev.jisel.mir.Opcode.G_STORE;
import static dev.jisel.mir.Opcode.G_UDIV;
import static dev.jisel.mir.Opcode.G_UREM;

import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.LLT;
import dev.jisel.mir.Opcode;

/** Chooses the step for an operation that no rule of the target matches. */
final class DefaultRules {
    private final LegalizerInfo info;
    private final LegalityQuery query;

    DefaultRules(LegalizerInfo info, LegalityQuery query) {
        this.info = info;
        this.query = query;
    }

    Action choose() {
        boolean fits = info.fitsRegisters(query);
        return switch (query.opcode()) {
            case G_BR, G_FENCE, G_TRAP, G_DEBUGTRAP, G_RETURN -> Action.LEGAL;
            case G_CALL,
                    G_TAIL_CALL,
                    G_FRAME_INDEX,
                    G_GLOBAL_VALUE,
                    G_STACKSAVE,
                    G_STACKRESTORE,
                    G_BRINDIRECT,
                    G_BRJT,
                    G_BRCOND -> control(fits);
            case G_ATOMIC_CMPXCHG,
                    G_ATOMICRMW_XCHG,
                    G_ATOMICRMW_ADD,
                    G_ATOMICRMW_AND,
                    G_ATOMICRMW_OR,
                    G_ATOMICRMW_XOR -> Action.UNSUPPORTED;
            case G_PHI, G_IMPLICIT_DEF -> fits ? Action.LEGAL : Action.LOWER;
            case G_ANYEXT, G_TRUNC, G_PTRTOINT, G_INTTOPTR ->
                query.type(0).isVector() ? vector() : fits ? Action.LEGAL : Action.LOWER;
            case G_ZEXT, G_SEXT -> query.type(0).isVector() ? vector() : Action.LOWER;
            case G_BUILD_VECTOR -> fits ? Action.LEGAL : Action.LOWER;
            case G_UNMERGE_VALUES -> fits && query.type(1).element() == query.type(0) ? Action.LEGAL : Action.LOWER;
            case G_CONSTANT,
                    G_FCONSTANT,
                    G_FREEZE,
                    G_BITCAST,
                    G_MERGE_VALUES,
                    G_CONCAT_VECTORS,
                    G_EXTRACT_VECTOR_ELT,
                    G_INSERT_VECTOR_ELT,
                    G_DYN_STACKALLOC -> Action.LOWER;
            default -> query.type(0).isVector() ? vector() : arithmetic();
        };
    }

    private Action control(boolean fits) {
        if (fits) {
            return Action.LEGAL;
        }
        return query.opcode() == G_BRCOND ? Action.widen(0, info.holder(1)) : Action.UNSUPPORTED;
    }

    /** Splits into the longest vectors that the target has the operation for, or else into lanes. */
    private Action vector() {
        LLT whole = query.type(0);
        LLT best = whole.element();
        for (LLT part : info.registerTypes()) {
            if (part.element() == whole.element()
                    && part.length() > best.length()
                    && part.length() < whole.length()
                    && whole.length() % part.length() == 0
                    && info.has(shortened(part))) {
                best = part;
            }
        }
        return Action.split(best);
    }

    private LegalityQuery shortened(LLT part) {
        LLT second = query.type1();
        return new LegalityQuery(
                query.opcode(),
                part,
                second != null && second.isVector() ? part.withElement(second.element()) : second,
                null,
                isMemory() ? part.bytes() : query.detail(),
                query.aligned());
    }

    private boolean isMemory() {
        return query.opcode() == G_STORE || query.opcode().desc().is(InstrDesc.Trait.LOADS);
    }

    private Action arithmetic() {
        Opcode opcode = query.opcode();
        int index = opcode == G_ICMP ? 1 : 0;
        LLT type = query.type(index);
        if (!type.isScalar() && (isMemory() || opcode == G_SELECT || type.isPointer())) {
            return Action.SOFTEN;
        }
        if (FloatLowering.handles(opcode)) {
            return Action.LOWER;
        }
        if (opcode == G_BSWAP && type == S16 && info.has(G_ROTL, S16)) {
            return Action.LOWER;
        }
        LLT narrower = null;
        for (LLT other : info.integers()) {
            if (other != type && info.has(query.withType(index, other))) {
                if (other.bits() > type.bits()) {
                    return Action.widen(index, other);
                }
                narrower = other == S1 ? null : other;
            }
        }
        LLT word = info.word();
        if (isMemory()) {
            return Action.LOWER;
        }
        if (IntegerLowering.isDivision(opcode)
                || (opcode == G_MUL && narrower == null && type.bits() <= info.widestLibcall())) {
            boolean byQuotient = (opcode == G_SREM && info.hasAtLeast(G_SDIV, type.bits()))
                    || (opcode == G_UREM && info.hasAtLeast(G_UDIV, type.bits()));
            return byQuotient ? Action.LOWER : Action.LIBCALL;
        }
        if (narrower != null || type.bits() > word.bits()) {
            return Action.narrow(index, narrower == null ? word : narrower);
        }
        return info.isRegisterType(type) ? Action.LOWER : Action.widen(index, info.holder(type.bits()));
    }
}
