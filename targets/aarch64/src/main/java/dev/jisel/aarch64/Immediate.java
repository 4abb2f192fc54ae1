package dev.jisel.aarch64;

import dev.jisel.mir.OperandInfo;
import java.util.List;
import java.util.Objects;

/** The operands that are no registers: the values that each may have, its bits, and its text. A row names one as {@code $name}. */
enum Immediate {
    /** Twelve bits, which may be shifted left by twelve. */
    ARITH,
    /** A rotated run of ones, repeated. */
    MASK,
    /** What one {@code movz}, {@code movn} or {@code orr} can make. */
    WIDE,
    HALFWORD,
    /** Which halfword, in bits. */
    PLACE,
    /** An eight-bit float, given by its bits at full size. */
    FLOAT,
    /** How a register is shifted, and by how much. */
    SHIFT,
    AMOUNT,
    /** How a register is extended, and how far it is then shifted in arithmetic or in an address. */
    EXTEND,
    STRIDE,
    SCALE,
    /** The scale of an index that is not extended. */
    LSL,
    /** The amounts of the shifts that are bit-field moves. */
    UP,
    DOWN,
    /** Where a bit field is taken from or put, and its width. */
    FROM,
    TO,
    WIDTH,
    /** A condition code: of a select, of the opposite select, or of a branch. */
    IF,
    UNLESS,
    WHEN,
    NZCV,
    SMALL,
    BIT,
    BARRIER,
    HINT,
    /** The offsets of an access: in units of its size, in bytes, and of a pair. */
    OFFSET,
    UNSCALED,
    PAIRED,
    /** The lane that is written or alone named, and the one that is read. */
    LANE,
    SOURCE,
    /** The lane that a product is taken by, and the one that a load or a store of a list moves. */
    INDEX,
    SLOT,
    /** The amounts of vector shifts, and the bytes that {@code ext} skips. */
    LEFT,
    RIGHT,
    SKIP,
    /** A lane with one byte that is not zero; and eight bytes of which each is all zeros or all ones. */
    SPLAT,
    BYTES,
    SYMBOL,
    /** A block, or within a sequence a distance in bytes. */
    LABEL,
    TABLE;

    static final List<String> CONDITIONS =
            List.of("eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le");

    /** These have the numbers of their encodings. The extensions of 64 bits are never used. */
    static final List<String> SHIFTS = List.of("lsl", "lsr", "asr");

    static final List<String> EXTENSIONS = List.of("uxtb", "uxth", "uxtw", "", "sxtb", "sxth", "sxtw");

    OperandInfo info(Size size) {
        OperandInfo number = OperandInfo.of(OperandInfo.Kind.IMMEDIATE);
        int bytes = size.bits / 8;
        return switch (this) {
            case SYMBOL -> OperandInfo.of(OperandInfo.Kind.SYMBOL);
            case LABEL -> OperandInfo.of(OperandInfo.Kind.BLOCK);
            case TABLE -> OperandInfo.of(OperandInfo.Kind.JUMP_TABLE);
            case MASK, WIDE, FLOAT, BYTES -> number.signed(Long.SIZE);
            case ARITH -> number.within(0, 0xFFF000);
            case HALFWORD -> number.within(0, 0xFFFF);
            case SPLAT -> number.within(0, 0xFFL << (size.bits - 8));
            case PLACE -> number.within(0, size.bits - 16);
            case SHIFT -> number.within(0, SHIFTS.size() - 1);
            case EXTEND -> number.within(0, EXTENSIONS.size() - 1);
            case AMOUNT, UP, DOWN, FROM, TO, LEFT -> number.within(0, size.bits - 1);
            case WIDTH, RIGHT -> number.within(1, size.bits);
            case STRIDE -> number.within(0, 4);
            case SCALE, LSL -> number.within(0, size.log());
            case IF, UNLESS, WHEN -> number.within(0, CONDITIONS.size() - 1);
            case NZCV, BARRIER -> number.within(0, 15);
            case SMALL -> number.within(0, 31);
            case HINT -> number.within(0, 127);
            case BIT -> number.within(size.bits - 32, size.bits - 1);
            case OFFSET -> number.within(0, 4095L * bytes);
            case UNSCALED -> number.signed(9);
            case PAIRED -> number.within(-64L * bytes, 63L * bytes);
            case LANE, SOURCE, INDEX, SLOT, SKIP -> number.within(0, (this == SKIP ? size.lanes : 16 / bytes) - 1);
        };
    }

    /** Whether a number in the range of {@link #info} has an encoding. */
    boolean encodes(long value, Size size) {
        return switch (this) {
            case ARITH -> value < 4096 || value % 4096 == 0;
            case MASK -> AArch64Constants.bitMask(value, size) >= 0;
            case WIDE -> AArch64Constants.move(value, size) != 0;
            case FLOAT -> AArch64Constants.shortFloat(value, size) >= 0;
            case PLACE -> value % 16 == 0;
            case EXTEND -> value != 3;
            case SCALE, LSL -> value == 0 || value == size.log();
            case OFFSET, PAIRED -> value % (size.bits / 8) == 0;
            case SPLAT -> value >>> lowestByte(value) < 256;
            case BYTES -> (value & 0x0101010101010101L) * 0xFF == value;
            default -> true;
        };
    }

    boolean fits(long value, Size size) {
        OperandInfo.Range range = Objects.requireNonNull(info(size).range());
        return value >= range.least() && value <= range.most() && encodes(value, size);
    }

    /** What a value adds to an encoding. A field that depends on two operands gets a term from each. */
    int bits(long value, Size size) {
        int number = (int) value;
        int last = size.bits - 1;
        return switch (this) {
            case ARITH -> number < 4096 ? number << 10 : 1 << 22 | number >> 2;
            case MASK -> AArch64Constants.bitMask(value, size) << 10;
            case WIDE -> AArch64Constants.move(value, size);
            case HALFWORD, HINT -> number << 5;
            case PLACE -> number << 17;
            case FLOAT -> AArch64Constants.shortFloat(value, size) << 13;
            case SHIFT -> number << 22;
            case AMOUNT, STRIDE -> number << 10;
            case EXTEND -> number << 13;
            case SCALE, LSL -> number == 0 ? 0 : 1 << 12;
            case UP -> (-number & last) << 16 | (last - number) << 10;
            case DOWN -> number << 16 | last << 10;
            case FROM -> number << 16 | number << 10;
            case TO -> (-number & last) << 16;
            case WIDTH -> (number - 1) << 10;
            case IF -> number << 12;
            case UNLESS -> (number ^ 1) << 12;
            case WHEN, NZCV -> number;
            case SMALL, LEFT -> number << 16;
            case BIT -> (number & 31) << 19;
            case BARRIER -> number << 8;
            case OFFSET -> number >> size.log() << 10;
            case UNSCALED -> (number & 0x1FF) << 12;
            case PAIRED -> (number >> size.log() & 0x7F) << 15;
            case LANE -> number << (17 + size.log());
            case SOURCE, SKIP -> number << (11 + size.log());
            case INDEX -> (number << size.log() & 8) << 8 | (number << size.log() & 6) << 19;
            case SLOT ->
                (number << size.log() & 8) << 27
                        | (number << size.log() & 7) << 10
                        | (size.bits == 64 ? 0x8400 : size.log() << 14);
            case RIGHT -> (size.bits - number) << 16;
            case SPLAT -> vectorByte((int) (value >>> lowestByte(value))) | lowestByte(value) << 10;
            case BYTES -> vectorByte((int) (((value & 0x8040201008040201L) * 0x0101010101010101L) >>> 56));
            case SYMBOL, LABEL, TABLE -> 0;
        };
    }

    private static int lowestByte(long value) {
        return value == 0 ? 0 : Long.numberOfTrailingZeros(value) & -8;
    }

    private static int vectorByte(int value) {
        return value >> 5 << 16 | (value & 31) << 5;
    }

    /** An operand that may be left out brings its own separator. */
    String text(long value, Size size) {
        return switch (this) {
            case MASK, BYTES -> "#0x" + Long.toHexString(size.bits == 32 ? value & 0xFFFF_FFFFL : value);
            case WIDE -> "#" + (size.bits == 32 ? (int) value : value);
            case FLOAT ->
                "#" + (size.bits == 32 ? (double) Float.intBitsToFloat((int) value) : Double.longBitsToDouble(value));
            case SHIFT -> SHIFTS.get((int) value);
            case EXTEND -> EXTENSIONS.get((int) value);
            case IF, UNLESS, WHEN -> CONDITIONS.get((int) value);
            case PLACE, LSL -> value == 0 ? "" : ", lsl #" + value;
            case STRIDE, SCALE -> value == 0 ? "" : " #" + value;
            case LANE, SOURCE, INDEX, SLOT -> "[" + value + "]";
            case SPLAT -> "#" + (value >>> lowestByte(value)) + PLACE.text(lowestByte(value), size);
            case OFFSET -> value == 0 ? "" : ", #" + value;
            case LABEL -> (value < 0 ? "." : ".+") + value;
            default -> "#" + value;
        };
    }
}
