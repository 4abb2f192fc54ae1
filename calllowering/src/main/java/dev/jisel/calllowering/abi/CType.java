package dev.jisel.calllowering.abi;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A type of GNU C. Its size and layout are for a {@link CLayout} to say; {@code toString} gives the C spelling. */
public sealed interface CType {
    /** The text that declares a name of this type. */
    default String declare(String name) {
        return this + " " + name;
    }

    /** Whether this type, or one that it is made of, passes a test. */
    default boolean contains(Predicate<CType> test) {
        return test.test(this);
    }

    /** Whether a member of this type passes a test, at any depth. */
    default boolean hasMember(Predicate<Member> test) {
        return contains(part ->
                part instanceof Composite whole && whole.members().stream().anyMatch(test));
    }

    /** Plain {@code char} and enumerations are one of these; which one is the front end's to know. */
    enum Scalar implements CType {
        VOID("void"),
        BOOL("_Bool"),
        SIGNED_CHAR("signed char"),
        UNSIGNED_CHAR("unsigned char"),
        SHORT("short"),
        UNSIGNED_SHORT("unsigned short"),
        INT("int"),
        UNSIGNED_INT("unsigned"),
        LONG("long"),
        UNSIGNED_LONG("unsigned long"),
        LONG_LONG("long long"),
        UNSIGNED_LONG_LONG("unsigned long long"),
        INT128("__int128"),
        UNSIGNED_INT128("unsigned __int128"),
        POINTER("void *"),
        FLOAT16("_Float16"),
        FLOAT("float"),
        DOUBLE("double"),
        LONG_DOUBLE("long double");

        private final String spelling;

        Scalar(String spelling) {
            this.spelling = spelling;
        }

        public boolean isInteger() {
            return this != VOID && compareTo(POINTER) < 0;
        }

        public boolean isFloat() {
            return compareTo(FLOAT16) >= 0;
        }

        public boolean isSigned() {
            return isInteger() && this != BOOL && !spelling.startsWith("unsigned");
        }

        /** Whether the default argument promotions change this type, so that it is never passed for {@code ...}. */
        public boolean isPromoted() {
            return this == FLOAT || (isInteger() && compareTo(INT) < 0);
        }

        @Override
        public String toString() {
            return spelling;
        }
    }

    /** A complex number whose parts are of a float type. */
    record Complex(Scalar part) implements CType {
        @Override
        public boolean contains(Predicate<CType> test) {
            return test.test(this) || test.test(part);
        }

        @Override
        public String toString() {
            return part + " _Complex";
        }
    }

    /** A GNU vector of integers or floats. It has two or more lanes, and 8 or 16 bytes, or 32 where registers are that wide. */
    record Vector(Scalar element, int bytes) implements CType {
        @Override
        public boolean contains(Predicate<CType> test) {
            return test.test(this) || test.test(element);
        }

        @Override
        public String toString() {
            return element + " __attribute__((vector_size(" + bytes + ")))";
        }
    }

    /** An array, which can only be a member. Its length may be 0. */
    record Array(CType element, int length) implements CType {
        @Override
        public String declare(String name) {
            return element.declare(name + "[" + length + "]");
        }

        @Override
        public boolean contains(Predicate<CType> test) {
            return test.test(this) || element.contains(test);
        }

        @Override
        public String toString() {
            return declare("");
        }
    }

    /** A struct or a union. The alignment is that of an {@code aligned} attribute, or 0. */
    record Composite(boolean union, List<Member> members, boolean packed, int alignment) implements CType {
        public Composite {
            members = List.copyOf(members);
        }

        /** A struct with plain members. */
        public static Composite struct(CType... members) {
            return new Composite(false, Stream.of(members).map(Member::of).toList(), false, 0);
        }

        public Composite withMembers(List<Member> others) {
            return new Composite(union, others, packed, alignment);
        }

        @Override
        public boolean contains(Predicate<CType> test) {
            return test.test(this) || members.stream().anyMatch(member -> member.type.contains(test));
        }

        @Override
        public String toString() {
            StringBuilder text = new StringBuilder(union ? "union" : "struct");
            text.append(packed ? " __attribute__((packed))" : "")
                    .append(aligned(alignment))
                    .append(" {");
            for (int i = 0; i < members.size(); i++) {
                Member member = members.get(i);
                text.append(' ').append(member.type.declare(member.named ? "m" + i : ""));
                text.append(member.isBitField() ? ":" + member.width : "")
                        .append(aligned(member.alignment))
                        .append(';');
            }
            return text + " }";
        }

        private static String aligned(int alignment) {
            return alignment == 0 ? "" : " __attribute__((aligned(" + alignment + ")))";
        }
    }

    /**
     * A member of a struct or a union.
     *
     * @param width of a bit-field, or -1
     * @param named false for a bit-field that only pads
     * @param alignment that of an {@code aligned} attribute, or 0
     */
    record Member(CType type, int width, boolean named, int alignment) {
        public static Member of(CType type) {
            return new Member(type, -1, true, 0);
        }

        public static Member bitField(Scalar type, int width, boolean named) {
            return new Member(type, width, named && width > 0, 0);
        }

        public boolean isBitField() {
            return width >= 0;
        }
    }
}
