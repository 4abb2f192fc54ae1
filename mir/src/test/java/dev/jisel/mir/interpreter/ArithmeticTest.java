package dev.jisel.mir.interpreter;

import static dev.jisel.ir.Condition.F_OLE;
import static dev.jisel.ir.Condition.SLT;
import static dev.jisel.ir.Condition.UGE;
import static dev.jisel.mir.LLT.F32;
import static dev.jisel.mir.LLT.F64;
import static dev.jisel.mir.LLT.F80;
import static dev.jisel.mir.LLT.S1;
import static dev.jisel.mir.LLT.S32;
import static dev.jisel.mir.LLT.S64;
import static dev.jisel.mir.LLT.S8;
import static dev.jisel.mir.Opcode.G_ABS;
import static dev.jisel.mir.Opcode.G_ADD;
import static dev.jisel.mir.Opcode.G_AND;
import static dev.jisel.mir.Opcode.G_ASHR;
import static dev.jisel.mir.Opcode.G_BITREVERSE;
import static dev.jisel.mir.Opcode.G_BSWAP;
import static dev.jisel.mir.Opcode.G_CTLZ;
import static dev.jisel.mir.Opcode.G_CTPOP;
import static dev.jisel.mir.Opcode.G_CTTZ;
import static dev.jisel.mir.Opcode.G_FADD;
import static dev.jisel.mir.Opcode.G_FCEIL;
import static dev.jisel.mir.Opcode.G_FDIV;
import static dev.jisel.mir.Opcode.G_FFLOOR;
import static dev.jisel.mir.Opcode.G_FMA;
import static dev.jisel.mir.Opcode.G_FMAXIMUM;
import static dev.jisel.mir.Opcode.G_FMINIMUM;
import static dev.jisel.mir.Opcode.G_FMUL;
import static dev.jisel.mir.Opcode.G_FNEG;
import static dev.jisel.mir.Opcode.G_FPEXT;
import static dev.jisel.mir.Opcode.G_FPTOSI_SAT;
import static dev.jisel.mir.Opcode.G_FPTRUNC;
import static dev.jisel.mir.Opcode.G_FREM;
import static dev.jisel.mir.Opcode.G_FRINT;
import static dev.jisel.mir.Opcode.G_FSQRT;
import static dev.jisel.mir.Opcode.G_FSUB;
import static dev.jisel.mir.Opcode.G_LSHR;
import static dev.jisel.mir.Opcode.G_MUL;
import static dev.jisel.mir.Opcode.G_OR;
import static dev.jisel.mir.Opcode.G_RETURN;
import static dev.jisel.mir.Opcode.G_ROTL;
import static dev.jisel.mir.Opcode.G_ROTR;
import static dev.jisel.mir.Opcode.G_SADDO;
import static dev.jisel.mir.Opcode.G_SADDSAT;
import static dev.jisel.mir.Opcode.G_SDIV;
import static dev.jisel.mir.Opcode.G_SEXT;
import static dev.jisel.mir.Opcode.G_SHL;
import static dev.jisel.mir.Opcode.G_SITOFP;
import static dev.jisel.mir.Opcode.G_SMIN;
import static dev.jisel.mir.Opcode.G_SMULH;
import static dev.jisel.mir.Opcode.G_SMULO;
import static dev.jisel.mir.Opcode.G_SREM;
import static dev.jisel.mir.Opcode.G_SUB;
import static dev.jisel.mir.Opcode.G_UDIV;
import static dev.jisel.mir.Opcode.G_UMULH;
import static dev.jisel.mir.Opcode.G_UREM;
import static dev.jisel.mir.Opcode.G_USUBO;
import static dev.jisel.mir.Opcode.G_XOR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.VReg;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** The interpreter against Java's own arithmetic. */
class ArithmeticTest {
    private static final List<Double> EDGES = List.of(
            0.0,
            -0.0,
            0.5,
            -1.5,
            2.5,
            Double.MIN_VALUE,
            Double.MIN_NORMAL,
            Double.MAX_VALUE,
            (double) Float.MIN_VALUE,
            (double) Float.MAX_VALUE,
            0x1p63,
            Double.NEGATIVE_INFINITY,
            Double.POSITIVE_INFINITY,
            Double.NaN);

    private static long eval(Function<MachineIRBuilder, VReg> body) {
        MachineFunction function = new MachineFunction(Symbol.external("f"), 0, LLT.pointer(0, 64));
        MachineIRBuilder b = new MachineIRBuilder(function).atEnd(function.addBlock());
        PhysReg out = new PhysReg("out", 0, 0, 0);
        VReg result = body.apply(b);
        b.copy(out, result);
        b.emit(G_RETURN, out);
        Interpreter interpreter = new Interpreter(1);
        interpreter.run(function);
        return interpreter.get(out, result.type().bits()).longValue();
    }

    private static long eval(Opcode opcode, LLT type, LLT from, long... operands) {
        return eval(b -> b.build(
                opcode,
                type,
                Arrays.stream(operands)
                        .mapToObj(value -> b.constant(from, value))
                        .toArray(MachineOperand[]::new)));
    }

    private static long flag(Opcode opcode, long x, long y) {
        return eval(b -> b.build(opcode, List.of(S32, S1), b.constant(S32, x), b.constant(S32, y))[1]);
    }

    private static double f64(Opcode opcode, double... operands) {
        return Double.longBitsToDouble(eval(
                opcode,
                F64,
                F64,
                Arrays.stream(operands).mapToLong(Double::doubleToLongBits).toArray()));
    }

    private static float f32(Opcode opcode, float x, float y) {
        return Float.intBitsToFloat((int) eval(opcode, F32, F32, Float.floatToIntBits(x), Float.floatToIntBits(y)));
    }

    private static void same(double actual, double expected) {
        assertThat(Double.toHexString(actual)).isEqualTo(Double.toHexString(expected));
    }

    private static double number(Random random) {
        return switch (random.nextInt(4)) {
            case 0 -> EDGES.get(random.nextInt(EDGES.size()));
            case 1 -> Double.longBitsToDouble(random.nextLong());
            case 2 -> Float.intBitsToFloat(random.nextInt());
            default -> random.nextGaussian() * 100;
        };
    }

    @Property(seed = "1", tries = 500)
    void integers(@ForAll long x, @ForAll long y) {
        int n = (int) y & 63;
        Map.of(
                        G_ADD,
                        x + y,
                        G_SUB,
                        x - y,
                        G_MUL,
                        x * y,
                        G_AND,
                        x & y,
                        G_OR,
                        x | y,
                        G_XOR,
                        x ^ y,
                        G_SMULH,
                        Math.multiplyHigh(x, y),
                        G_SMIN,
                        Math.min(x, y),
                        G_ROTL,
                        Long.rotateLeft(x, n),
                        G_ROTR,
                        Long.rotateRight(x, n))
                .forEach((opcode, expected) -> assertThat(eval(opcode, S64, S64, x, y))
                        .as("%s", opcode)
                        .isEqualTo(expected));
        Map.of(G_SHL, x << n, G_LSHR, x >>> n, G_ASHR, x >> n)
                .forEach((opcode, expected) -> assertThat(eval(opcode, S64, S64, x, n))
                        .as("%s", opcode)
                        .isEqualTo(expected));
        Map.<Opcode, Number>of(
                        G_CTLZ,
                        Long.numberOfLeadingZeros(x),
                        G_CTTZ,
                        Long.numberOfTrailingZeros(x),
                        G_CTPOP,
                        Long.bitCount(x),
                        G_BSWAP,
                        Long.reverseBytes(x),
                        G_BITREVERSE,
                        Long.reverse(x),
                        G_ABS,
                        x < 0 ? -x : x)
                .forEach((opcode, expected) ->
                        assertThat(eval(opcode, S64, S64, x)).as("%s", opcode).isEqualTo(expected.longValue()));
        if (y != 0 && y != -1) {
            Map.of(
                            G_SDIV,
                            x / y,
                            G_SREM,
                            x % y,
                            G_UDIV,
                            Long.divideUnsigned(x, y),
                            G_UREM,
                            Long.remainderUnsigned(x, y))
                    .forEach((opcode, expected) -> assertThat(eval(opcode, S64, S64, x, y))
                            .as("%s", opcode)
                            .isEqualTo(expected));
        }
        assertThat(eval(b -> b.compare(SLT, b.constant(S64, x), y)) == 1).isEqualTo(x < y);
        assertThat(eval(b -> b.compare(UGE, b.constant(S64, x), y)) == 1).isEqualTo(Long.compareUnsigned(x, y) >= 0);
    }

    @Property(seed = "2", tries = 300)
    void overflow(@ForAll int x, @ForAll int y) {
        long sum = (long) x + y;
        assertThat(flag(G_SADDO, x, y) == 1).isEqualTo(sum != (int) sum);
        assertThat(flag(G_SMULO, x, y) == 1).isEqualTo((long) x * y != (int) ((long) x * y));
        assertThat(flag(G_USUBO, x, y) == 1).isEqualTo(Integer.compareUnsigned(x, y) < 0);
        assertThat((int) eval(G_SADDSAT, S32, S32, x, y))
                .isEqualTo(Math.max(Integer.MIN_VALUE, Math.min(Integer.MAX_VALUE, sum)));
        assertThat(eval(G_UMULH, S32, S32, x, y))
                .isEqualTo((Integer.toUnsignedLong(x) * Integer.toUnsignedLong(y)) >>> 32);
        assertThat(eval(G_SEXT, S64, S32, x)).isEqualTo(x);
    }

    @Property(seed = "3", tries = 1000)
    void floats(@ForAll long seed) {
        Random random = new Random(seed);
        double x = number(random);
        double y = number(random);
        double z = number(random);
        Map.of(
                        G_FADD,
                        x + y,
                        G_FSUB,
                        x - y,
                        G_FMUL,
                        x * y,
                        G_FDIV,
                        x / y,
                        G_FREM,
                        x % y,
                        G_FMINIMUM,
                        Math.min(x, y),
                        G_FMAXIMUM,
                        Math.max(x, y))
                .forEach((opcode, expected) -> same(f64(opcode, x, y), expected));
        Map.of(G_FSQRT, Math.sqrt(x), G_FFLOOR, Math.floor(x), G_FCEIL, Math.ceil(x), G_FRINT, Math.rint(x), G_FNEG, -x)
                .forEach((opcode, expected) -> same(f64(opcode, x), expected));
        same(f64(G_FMA, x, y, z), Math.fma(x, y, z));
        same(f32(G_FMUL, (float) x, (float) y), (float) x * (float) y);
        same(f32(G_FDIV, (float) x, (float) y), (float) x / (float) y);
        long bits = Double.doubleToLongBits(x);
        same(Float.intBitsToFloat((int) eval(G_FPTRUNC, F32, F64, bits)), (float) x);
        same(
                Double.longBitsToDouble(eval(
                        b -> b.build(G_FPTRUNC, F64, b.build(G_FPEXT, F80, b.constant(F64, bits))))),
                x);
        same(Float.intBitsToFloat((int) eval(G_SITOFP, F32, S64, seed)), (float) seed);
        assertThat(eval(G_FPTOSI_SAT, S64, F64, bits)).isEqualTo((long) x);
        assertThat(eval(b -> b.compare(F_OLE, b.constant(F64, bits), Double.doubleToLongBits(y))) == 1)
                .isEqualTo(x <= y);
    }

    @Test
    void vectorsWorkLaneByLaneWithLaneZeroLowest() {
        LLT type = LLT.vector(2, S8);
        assertThat(eval(b -> b.add(b.merge(type, b.constant(S8, 0xff), b.constant(S8, 0x10)), b.constant(type, 2))))
                .isEqualTo(0x1201);
    }
}
