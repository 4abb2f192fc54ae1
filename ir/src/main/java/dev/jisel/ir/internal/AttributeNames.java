package dev.jisel.ir.internal;

import dev.jisel.ir.Attributes.Flag;
import dev.jisel.ir.Support;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How the attributes of the {@link SupportTable} are read, and which words are conventions. An unknown word may matter, so it is never skipped. */
final class AttributeNames {
    /** How an attribute is read. */
    enum Form {
        FLAG,
        TYPED,
        ALIGN,
        ALIGN_STACK,
        UNWIND_TABLE
    }

    /** Where an attribute stands. */
    enum Place {
        FUNCTION,
        PARAMETER,
        RESULT;

        int bit() {
            return 1 << ordinal();
        }
    }

    /**
     * What a keyword means as an attribute.
     *
     * @param flag its bit in {@link Attributes#flags}, or 0 if it is dropped
     * @param places the bits of the places where it may stand
     * @param refusal its row, if that refuses it and the model cannot hold it until it matters
     */
    record Meaning(Form form, long flag, int places, SupportTable.@Nullable Row refusal) {}

    private static final Set<Flag> TYPED =
            EnumSet.of(Flag.BYVAL, Flag.SRET, Flag.BYREF, Flag.INALLOCA, Flag.PREALLOCATED);
    private static final Map<String, Flag> FLAGS = new HashMap<>();

    static {
        for (Flag flag : Flag.values()) {
            FLAGS.put(flag.name().toLowerCase(Locale.ROOT), flag);
        }
    }

    private AttributeNames() {}

    static @Nullable Meaning meaning(String word) {
        Flag flag = FLAGS.get(word);
        int places = 0;
        SupportTable.Row refusal = null;
        for (SupportTable.Row row : SupportTable.named(word)) {
            int own = switch (row.subject()) {
                case FUNCTION, CALL -> Place.FUNCTION.bit();
                case PARAMETER -> Place.PARAMETER.bit();
                case VALUE -> Place.PARAMETER.bit() | Place.RESULT.bit();
                default -> 0;
            };
            places |= own;
            refusal = own != 0 && flag == null && row.support() == Support.REFUSED ? row : refusal;
        }
        Form form = switch (word) {
            case "align" -> Form.ALIGN;
            case "alignstack" -> Form.ALIGN_STACK;
            case "uwtable" -> Form.UNWIND_TABLE;
            case "elementtype" -> Form.TYPED;
            default -> flag != null && isTyped(flag) ? Form.TYPED : Form.FLAG;
        };
        return places == 0 ? null : new Meaning(form, flag == null ? 0 : flag.bit(), places, refusal);
    }

    static boolean isTyped(Flag flag) {
        return TYPED.contains(flag);
    }

    static boolean isConvention(String word) {
        return word.endsWith("cc")
                || Word.numberAfter("cc", word) >= 0
                || word.endsWith("_pcs")
                || word.startsWith("aarch64_")
                || word.startsWith("amdgpu_")
                || word.startsWith("ptx_")
                || word.startsWith("spir_");
    }
}
