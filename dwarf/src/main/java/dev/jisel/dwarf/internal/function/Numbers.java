package dev.jisel.dwarf.internal.function;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.ir.Constant;
import dev.jisel.ir.IntType;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** The constants of IR as the numbers that debug info gives. */
public final class Numbers {
    private Numbers() {}

    /** The value of an integer, or the bits of a float. Null for any other constant. */
    public static @Nullable BigInteger of(Constant constant, boolean signed) {
        if (constant instanceof Constant.Real real) {
            return real.bits();
        }
        BigInteger number = constant instanceof Constant.Int small
                ? BigInteger.valueOf(small.value())
                : constant instanceof Constant.WideInt wide ? wide.value() : null;
        if (number == null) {
            return constant instanceof Constant.Zero ? BigInteger.ZERO : null;
        }
        return signed ? number : number.mod(BigInteger.ONE.shiftLeft(((IntType) constant.type()).bits()));
    }

    /** Appends the lowest bytes of a number. */
    public static void put(BigInteger number, int bytes, CodeBuffer out) {
        byte[] bigEndian = number.toByteArray();
        for (int i = 1; i <= bytes; i++) {
            out.put(i <= bigEndian.length ? bigEndian[bigEndian.length - i] : number.signum() >> 1);
        }
    }
}
