package dev.jisel.legalizer;

import dev.jisel.ir.Condition;
import dev.jisel.mir.LLT;
import dev.jisel.mir.Opcode;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * All that the legality of an operation depends on.
 *
 * @param detail the bytes of a memory access, the bits of a {@code G_SEXT_INREG}, the rank of a condition, or else 0
 * @param aligned false for a memory access that is less aligned than its size
 */
public record LegalityQuery(
        Opcode opcode,
        @Nullable LLT type0,
        @Nullable LLT type1,
        @Nullable LLT type2,
        int detail,
        boolean aligned) {
    static final int TYPE_INDICES = 3;

    /** The type at an index that the opcode has. */
    public LLT type(int index) {
        return Objects.requireNonNull(typeOrNull(index), "no such type index");
    }

    /** The condition of a comparison. */
    public Condition condition() {
        return Condition.values()[detail];
    }

    @Nullable
    LLT typeOrNull(int index) {
        return index == 0 ? type0 : index == 1 ? type1 : type2;
    }

    LegalityQuery withType(int index, LLT type) {
        return new LegalityQuery(
                opcode,
                index == 0 ? type : type0,
                index == 1 ? type : type1,
                index == 2 ? type : type2,
                detail,
                aligned);
    }

    /** The type index of the operation's boolean, or -1 if it has none. */
    int booleanIndex() {
        return booleanIndex(opcode);
    }

    static int booleanIndex(Opcode opcode) {
        return switch (opcode) {
            case G_ICMP, G_FCMP, G_IS_FPCLASS, G_BRCOND -> 0;
            case G_SELECT, G_UADDO, G_USUBO, G_SADDO, G_SSUBO, G_UADDE, G_USUBE, G_UMULO, G_SMULO -> 1;
            default -> -1;
        };
    }
}
