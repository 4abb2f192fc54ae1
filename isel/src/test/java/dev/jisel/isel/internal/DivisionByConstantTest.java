package dev.jisel.isel.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.VReg;
import dev.jisel.mir.interpreter.Interpreter;
import java.math.BigInteger;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class DivisionByConstantTest {
    private static final PhysReg R0 = new PhysReg("r0", 0, 0, 1);

    @Example
    void everyPairOfBytes() {
        for (long divisor = -128; divisor < 128; divisor++) {
            check(8, divisor, true, LongStream.range(0, 256).toArray());
            check(8, divisor, false, LongStream.range(0, 256).toArray());
        }
    }

    @Property(seed = "1", tries = 2000)
    void widerValues(@ForAll @IntRange(min = 4, max = 6) int log2, @ForAll long number, @ForAll boolean signed) {
        int bits = 1 << log2;
        long divisor = extend(number, bits, true);
        long step = signed ? Math.abs(divisor) : extend(divisor, bits, false);
        if (step == 0) {
            return;
        }
        // A reciprocal that is a little off shows first next to the largest multiple.
        long most = -1L >>> (64 - bits + (signed ? 1 : 0));
        long multiple = most - Long.remainderUnsigned(most, step);
        LongStream edges = LongStream.of(0, step, most, multiple, -step, -multiple)
                .flatMap(edge -> LongStream.of(edge - 1, edge, edge + 1));
        check(
                bits,
                divisor,
                signed,
                LongStream.concat(edges, new Random(number).longs(8)).toArray());
    }

    private static void check(int bits, long divisor, boolean signed, long[] dividends) {
        long exact = extend(divisor, bits, signed);
        if (divisor == 0 || (!signed && Long.bitCount(exact) == 1)) {
            return;
        }
        MachineFunction function = new MachineFunction(Symbol.external("f"), 0, LLT.pointer(0, 64));
        MachineIRBuilder builder = new MachineIRBuilder(function).atEnd(function.addBlock());
        VReg value = function.newVReg(LLT.scalar(bits));
        builder.copy(value, R0);
        builder.copy(
                R0,
                signed
                        ? DivisionByConstant.signed(builder, value, divisor)
                        : DivisionByConstant.unsigned(builder, value, divisor));
        builder.emit(Opcode.G_RETURN, R0);
        Interpreter interpreter = new Interpreter(1);
        for (long raw : dividends) {
            long dividend = extend(raw, bits, signed);
            interpreter.set(R0, bits, BigInteger.valueOf(dividend).mod(BigInteger.ONE.shiftLeft(bits)));
            interpreter.run(function);
            long quotient = signed ? dividend / exact : Long.divideUnsigned(dividend, exact);
            assertThat(interpreter.get(R0, bits).longValue())
                    .as("%d / %d at %d bits", dividend, exact, bits)
                    .isEqualTo(extend(quotient, bits, false));
        }
    }

    private static long extend(long value, int bits, boolean signed) {
        long high = value << (64 - bits);
        return signed ? high >> (64 - bits) : high >>> (64 - bits);
    }
}
