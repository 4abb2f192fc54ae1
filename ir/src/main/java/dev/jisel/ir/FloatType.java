package dev.jisel.ir;

/** The floating-point formats. */
public enum FloatType implements Type {
    HALF("half", 16, 10),
    BFLOAT("bfloat", 16, 7),
    FLOAT("float", 32, 23),
    DOUBLE("double", 64, 52),
    X86_FP80("x86_fp80", 80, 64),
    FP128("fp128", 128, 112);

    private final String spelling;
    private final int bits;
    private final int significandBits;

    FloatType(String spelling, int bits, int significandBits) {
        this.spelling = spelling;
        this.bits = bits;
        this.significandBits = significandBits;
    }

    public int bits() {
        return bits;
    }

    /** The bits stored below the exponent. For {@code x86_fp80} they include the explicit integer bit. */
    public int significandBits() {
        return significandBits;
    }

    public int exponentBits() {
        return bits - 1 - significandBits;
    }

    @Override
    public String toString() {
        return spelling;
    }
}
