package dev.jisel.x86;

import dev.jisel.calllowering.abi.CLayout;
import dev.jisel.calllowering.abi.CLayout.Field;
import dev.jisel.calllowering.abi.CType;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Why gcc or clang may pass a C type otherwise than jisel, which follows the psABI. */
record X86KnownDifferences(CLayout layout, CType type) {
    private static final CType COMPLEX_HALF = new CType.Complex(CType.Scalar.FLOAT16);

    @Nullable
    String ofClang() {
        if (isOneWideVector() && type.hasMember(member -> layout.size(member.type()) == 0)) {
            return "clang passes a struct in memory if it has an empty member beside a vector of 32 bytes";
        }
        if (isOneWideVector()
                && type.contains(
                        part -> part instanceof CType.Array array && array.length() > 1 && layout.size(array) > 16)) {
            return "clang gives no class to an array of more than 16 bytes in a union with a vector of 32";
        }
        if (!isSmall() && !isOneWideVector()) {
            return null;
        }
        if (type.hasMember(member -> !member.named() && member.width() > 0)) {
            return "clang gives an unnamed bit-field no class; jisel gives it INTEGER, as gcc does";
        }
        return isSmall() && hasField(field -> field.type() instanceof CType.Composite && isUnaligned(field))
                ? "clang passes an unaligned struct in memory even if all its scalars are aligned"
                : null;
    }

    @Nullable
    String ofGcc() {
        if (layout.isOnlyPadding(type)) {
            return "gcc gives no stack space to a struct that holds only padding";
        }
        if (!isSmall() && !isOneWideVector()) {
            return null;
        }
        if (type.contains(part -> part instanceof CType.Composite whole
                && whole.union()
                && whole.members().stream().anyMatch(member -> member.width() == 0))) {
            return "gcc gives the class INTEGER to a bit-field of no width in a union";
        }
        if (type.contains(part -> part instanceof CType.Array array && array.length() == 0)) {
            return "gcc classifies the element of an array of no length";
        }
        if (!isSmall()) {
            return null;
        }
        if (type.contains(part ->
                part instanceof CType.Array && layout.leaves(part).stream().anyMatch(this::isUnaligned))) {
            return "gcc checks the alignment of only the first element of an array";
        }
        if (hasField(field -> field.type().equals(COMPLEX_HALF) && field.bitOffset() % 64 != 0)) {
            return "gcc gives two eightbytes to a complex _Float16 that does not start one";
        }
        return hasField(X86KnownDifferences::isLikeAnUnalignedInteger)
                ? "gcc takes a bit-field in an inner struct or a union for an integer that must be aligned"
                : null;
    }

    private boolean isSmall() {
        return layout.size(type) <= 16;
    }

    private boolean isOneWideVector() {
        return layout.size(type) == 32
                && type.contains(part -> part instanceof CType.Vector vector && vector.bytes() == 32);
    }

    private boolean isUnaligned(Field field) {
        return !field.member().isBitField() && field.bitOffset() % (8L * layout.alignment(field.type())) != 0;
    }

    private static boolean isLikeAnUnalignedInteger(Field field) {
        return field.type() instanceof CType.Composite inner
                && inner.members().stream()
                        .anyMatch(member -> member.width() > 8
                                && (inner.union() || Integer.bitCount(member.width()) == 1)
                                && field.bitOffset() % (2L * Integer.highestOneBit(member.width() - 1)) != 0);
    }

    /** Whether a field at any depth passes the test, with its offset counted from the start of the whole type. */
    private boolean hasField(Predicate<Field> test) {
        return hasField(layout.fields(type), 0, test);
    }

    private boolean hasField(List<Field> fields, long start, Predicate<Field> test) {
        return fields.stream()
                .map(field -> new Field(field.member(), start + field.bitOffset()))
                .anyMatch(field -> test.test(field) || hasField(layout.fields(field.type()), field.bitOffset(), test));
    }
}
