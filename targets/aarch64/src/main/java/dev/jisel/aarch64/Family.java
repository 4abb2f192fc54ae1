package dev.jisel.aarch64;

import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.LLT;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one instruction, one for each size. They are written once, as in Arm's manual: {@code add/i Pd, Pn, $arith}. What
 * follows a slash tells forms of one mnemonic apart. In the mnemonic, {@code ?} is the suffix of a byte or a halfword, {@code !} also
 * that of a word, and {@code @} the 2 that means upper halves. An {@link Immediate} starts with {@code $}.
 *
 * <p>A register is a view and a place:
 *
 * <pre>
 * R W X  general: of the size, of 32 or of 64 bits    d e s  a result at bit 0, 10 or 16
 * P A    as R and X, but number 31 is sp               x u w  a result that is read too, at bit 0, 5 or 16
 * O      as A, or a stack object                       t n a m  a use at bit 0, 5, 10 or 16
 * F L    a float of the size, or of twice that         0 1 2 3  v28 to v31, as a list that a load writes
 * H S D  a float of 16, 32 or 64 bits                           and anything else reads
 * V U    a vector of the size, or a full one with lanes of twice the width
 * T E G  a vector of 16 bytes, one whose lane follows, or its bare name
 * </pre>
 */
final class Family {
    private static final List<InstrDesc> ALL = new ArrayList<>();

    /** Text, and then a register or an immediate. */
    record Field(
            String before, char view, char place, @Nullable Immediate immediate) {}

    final String mnemonic;
    final List<Field> fields = new ArrayList<>();
    final String end;
    private final @Nullable AArch64Row[] rows = new AArch64Row[Size.values().length];

    /** A family of the compiler's. */
    Family(String template, int bits, Size.Code code, List<Size> sizes, Trait... traits) {
        this(Family::register, template, bits, code, sizes, traits);
    }

    Family(Consumer<AArch64Row> home, String template, int bits, Size.Code code, List<Size> sizes, Trait... traits) {
        int at = 0;
        while (at < template.length() && " .".indexOf(template.charAt(at)) < 0) {
            at++;
        }
        String name = template.substring(0, at);
        mnemonic = name.contains("/") ? name.substring(0, name.indexOf('/')) : name;
        String text = template.substring(at);
        end = readFields(
                text.contains(" ")
                        ? text.substring(0, text.indexOf(' ')) + "\t" + text.substring(text.indexOf(' ') + 1)
                        : text);
        String stem = name.replace('/', '_')
                .replace("?", "")
                .replace("!", "")
                .replace("@", "")
                .toUpperCase(Locale.ROOT);
        for (Size size : sizes) {
            AArch64Row row = new AArch64Row(
                    sizes.size() == 1 ? stem : stem + "_" + size, this, size, bits + code.bits(size), Set.of(traits));
            rows[size.ordinal()] = row;
            home.accept(row);
        }
    }

    /** Returns the text behind the last field. */
    private String readFields(String text) {
        int start = 0;
        for (int i = 0; i < text.length(); i++) {
            char first = text.charAt(i);
            int next = i + 2;
            if (first == '$') {
                while (next < text.length() && Character.isLowerCase(text.charAt(next))) {
                    next++;
                }
                fields.add(new Field(
                        text.substring(start, i),
                        first,
                        first,
                        Immediate.valueOf(text.substring(i + 1, next).toUpperCase(Locale.ROOT))));
                start = next;
            } else if (Character.isUpperCase(first)) {
                fields.add(new Field(text.substring(start, i), first, text.charAt(i + 1), null));
                start = next;
            }
        }
        return text.substring(start);
    }

    static <T extends InstrDesc> T register(T row) {
        synchronized (ALL) {
            ALL.add(row);
        }
        return row;
    }

    /** The rows of the tables that have been built. */
    static List<InstrDesc> allRows() {
        synchronized (ALL) {
            return List.copyOf(ALL);
        }
    }

    boolean has(@Nullable Size size) {
        return size != null && rows[size.ordinal()] != null;
    }

    AArch64Row at(Size size) {
        return Objects.requireNonNull(rows[size.ordinal()], mnemonic);
    }

    AArch64Row at(LLT type) {
        return at(Size.of(type));
    }
}
