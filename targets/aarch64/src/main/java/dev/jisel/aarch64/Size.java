package dev.jisel.aarch64;

import dev.jisel.mir.LLT;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What an instruction works on: a scalar of 1 to 16 bytes, or the lanes of a vector of 8 or 16 bytes. */
enum Size {
    B(8, 1),
    H(16, 1),
    S(32, 1),
    D(64, 1),
    Q(128, 1),
    V8B(8, 8),
    V16B(8, 16),
    V4H(16, 4),
    V8H(16, 8),
    V2S(32, 2),
    V4S(32, 4),
    V2D(64, 2);

    private static final Size[] ALL = values();

    /** The width of a lane. */
    final int bits;

    final int lanes;

    Size(int bits, int lanes) {
        this.bits = bits;
        this.lanes = lanes;
    }

    static Size of(LLT type) {
        return Objects.requireNonNull(find(type.element().bits(), type.length()));
    }

    static Size ofBytes(int bytes) {
        return ALL[Integer.numberOfTrailingZeros(bytes)];
    }

    /** The vector of 16 bytes with lanes of this width. */
    static Size full(int bits) {
        return Objects.requireNonNull(find(bits, 128 / bits));
    }

    static @Nullable Size find(int bits, int lanes) {
        for (Size size : ALL) {
            if (size.bits == bits && size.lanes == lanes) {
                return size;
            }
        }
        return null;
    }

    /** The logarithm of the bytes of a lane. */
    int log() {
        return Integer.numberOfTrailingZeros(bits) - 3;
    }

    boolean isFull() {
        return bits * lanes == 128;
    }

    char letter() {
        return "bhsdq".charAt(log());
    }

    /** What follows the name of a vector register. */
    String arrangement() {
        return "." + lanes + letter();
    }

    /** The ways in which an encoding holds a size. */
    enum Code {
        NONE,
        WIDTH,
        BIT_FIELD,
        MEMORY,
        FLOAT_PAIR,
        FLOAT,
        LANES,
        FLOAT_LANES,
        SHIFT,
        ELEMENT,
        LIST;

        int bits(Size size) {
            int full = size.isFull() ? 1 << 30 : 0;
            int log = size.log();
            return switch (this) {
                case NONE -> 0;
                case WIDTH -> size == D ? 1 << 31 : 0;
                case BIT_FIELD -> size == D ? 1 << 31 | 1 << 22 : 0;
                case MEMORY -> size == Q ? 1 << 23 : log << 30;
                case FLOAT_PAIR -> (log - 2) << 30;
                case FLOAT -> ((log - 2) & 3) << 22;
                case LANES -> full | log << 22;
                case FLOAT_LANES -> full | (log - 2) << 22;
                case SHIFT -> full | size.bits << 16;
                case ELEMENT -> full | 1 << (16 + log);
                case LIST -> full | log << 10;
            };
        }
    }
}
