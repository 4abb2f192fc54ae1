package dev.jisel.testkit.internal;

import java.util.Map;

/** An integer or a float, or a vector of them if {@code lanes} is not 0. */
record ValueType(boolean floating, int bits, int lanes) {
    static final ValueType I1 = integer(1);
    static final ValueType I64 = integer(64);
    static final ValueType DOUBLE = real(64);
    private static final Map<Integer, String> FLOATS =
            Map.of(16, "half", 32, "float", 64, "double", 80, "x86_fp80", 128, "fp128");

    static ValueType integer(int bits) {
        return new ValueType(false, bits, 0);
    }

    static ValueType real(int bits) {
        return new ValueType(true, bits, 0);
    }

    ValueType times(int count) {
        return new ValueType(floating, bits, count);
    }

    ValueType element() {
        return times(0);
    }

    /** The type as the name of an intrinsic spells it. */
    String suffix() {
        return (lanes > 0 ? "v" + lanes : "") + (floating ? "f" : "i") + bits;
    }

    @Override
    public String toString() {
        String element = floating ? String.valueOf(FLOATS.get(bits)) : "i" + bits;
        return lanes == 0 ? element : "<" + lanes + " x " + element + ">";
    }
}
