package dev.jisel.legalizer;

import static dev.jisel.ir.Condition.EQ;
import static dev.jisel.ir.Condition.SLE;
import static dev.jisel.mir.LLT.S1;
import static dev.jisel.mir.LLT.S128;
import static dev.jisel.mir.LLT.S32;
import static dev.jisel.mir.LLT.S64;
import static dev.jisel.mir.LLT.S8;
import static dev.jisel.mir.Opcode.COPY;
import static dev.jisel.mir.Opcode.G_ADD;
import static dev.jisel.mir.Opcode.G_ASHR;
import static dev.jisel.mir.Opcode.G_BSWAP;
import static dev.jisel.mir.Opcode.G_CTLZ;
import static dev.jisel.mir.Opcode.G_CTPOP;
import static dev.jisel.mir.Opcode.G_FREEZE;
import static dev.jisel.mir.Opcode.G_ICMP;
import static dev.jisel.mir.Opcode.G_RETURN;
import static dev.jisel.mir.Opcode.G_ROTL;
import static dev.jisel.mir.Opcode.G_SDIV;
import static dev.jisel.mir.Opcode.G_SELECT;
import static dev.jisel.mir.Opcode.G_SEXT;
import static dev.jisel.mir.Opcode.G_SEXT_INREG;
import static dev.jisel.mir.Opcode.G_SMAX;
import static dev.jisel.mir.Opcode.G_TRUNC;
import static dev.jisel.mir.Opcode.G_UMULH;
import static dev.jisel.mir.Opcode.G_UREM;
import static dev.jisel.mir.Opcode.G_ZEXT;
import static java.math.BigInteger.ONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jisel.ir.Condition;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.VReg;
import java.math.BigInteger;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class IntegerLegalizationTest {
    static final List<Opcode> OPERATIONS = Stream.concat(
                    EnumSet.range(G_SELECT, G_ICMP).stream(), Stream.of(G_SEXT_INREG, G_FREEZE))
            .toList();
    private static final List<Condition> CONDITIONS = List.copyOf(EnumSet.range(EQ, SLE));

    /** Applies an operation to operands for which its result is defined. */
    static void apply(Trial trial, Random random, Opcode opcode, LLT type) {
        MachineIRBuilder b = trial.b;
        int bits = type.element().bits();
        if (opcode == G_BSWAP && bits % 16 != 0) {
            return;
        }
        LLT flag = type.withElement(S1);
        VReg left = trial.operand(type);
        VReg right = random.nextInt(8) == 0 ? left : trial.operand(type);
        switch (opcode) {
            case G_SELECT -> trial.output(b.select(trial.operand(random.nextBoolean() ? S1 : flag), left, right));
            case G_ICMP -> {
                VReg near = b.xor(left, b.lshr(right, random.nextInt(bits)));
                for (Condition condition : CONDITIONS) {
                    trial.output(b.compare(condition, left, random.nextBoolean() ? right : near));
                }
            }
            case G_SEXT_INREG ->
                trial.output(bits == 1 ? left : b.build(opcode, type, left, Imm.of(1 + random.nextInt(bits - 1))));
            case G_SHL, G_LSHR, G_ASHR, G_USHLSAT, G_SSHLSAT ->
                trial.output(b.binary(
                        opcode,
                        left,
                        b.splat(type, trial.operand(type.element(), () -> BigInteger.valueOf(random.nextInt(bits))))));
            case G_UDIV, G_UREM -> trial.output(b.binary(opcode, left, nonZero(b, right)));
            case G_SDIV, G_SREM -> {
                VReg divisor = nonZero(b, right);
                VReg overflows = b.and(
                        b.compare(EQ, divisor, -1), b.compare(EQ, left, b.constant(type, ONE.shiftLeft(bits - 1))));
                trial.output(b.binary(opcode, b.select(overflows, b.constant(type, 0), left), divisor));
            }
            case G_CTLZ_ZERO_UNDEF, G_CTTZ_ZERO_UNDEF -> trial.output(b.unary(opcode, nonZero(b, left)));
            case G_FSHL, G_FSHR -> trial.output(b.build(opcode, type, left, right, trial.operand(type)));
            case G_UADDE, G_USUBE ->
                trial.output(b.build(opcode, List.of(type, flag), left, right, trial.operand(flag)));
            default -> {
                if (opcode.desc().defCount() == 2) {
                    trial.output(b.build(opcode, List.of(type, flag), left, right));
                } else {
                    trial.output(
                            opcode.desc().operandCount() == 2 ? b.unary(opcode, left) : b.binary(opcode, left, right));
                }
            }
        }
    }

    private static VReg nonZero(MachineIRBuilder b, VReg value) {
        return b.select(b.compare(EQ, value, 0), b.constant(value.type(), 1), value);
    }

    private static void check(Machine machine, Random random, Opcode opcode, LLT type) {
        if (IntegerLowering.isDivision(opcode)
                && type.element().bits() > machine.info().widestLibcall()) {
            return; // The translator expands these.
        }
        Trial trial = new Trial(machine, random);
        apply(trial, random, opcode, type);
        trial.check();
    }

    /** The tries are all 256 widths. Each operation meets each width on one machine, and short ones on all. */
    @Property(seed = "1", tries = 256)
    void everyOperationAtEveryWidth(@ForAll @IntRange(min = 1, max = 256) int bits) {
        Random random = new Random(bits);
        for (Opcode opcode : OPERATIONS) {
            boolean slowOnBytes = bits > 72 && IntegerLowering.isDivision(opcode) && bits % 64 != 1;
            List<Machine> machines = slowOnBytes ? List.of(Machine.WIDE, Machine.RISC) : Machine.ALL;
            for (Machine machine : bits <= 17 || bits % 32 == 0 ? machines : List.of(Values.pick(random, machines))) {
                check(machine, random, opcode, LLT.scalar(bits));
            }
        }
    }

    @Property(seed = "2", tries = 500)
    void everyOperationOnVectors(@ForAll long seed) {
        Random random = new Random(seed);
        LLT element = random.nextBoolean() ? S32 : Values.integer(random, 70);
        check(
                Values.pick(random, Machine.ALL),
                random,
                Values.pick(random, OPERATIONS),
                LLT.vector(Values.pick(random, List.of(2, 3, 4, 8)), element));
    }

    @Property(seed = "3", tries = 300)
    void productsOfExtendedValues(@ForAll long seed) {
        Random random = new Random(seed);
        Trial trial = new Trial(Values.pick(random, Machine.ALL), random);
        LLT type = Values.pick(random, List.of(S8, S32, S64));
        Supplier<VReg> factor = () -> trial.b.resize(
                random.nextBoolean() ? G_SEXT : G_ZEXT, LLT.scalar(2 * type.bits()), trial.operand(type));
        trial.output(trial.b.mul(factor.get(), factor.get()));
        trial.check();
    }

    @Test
    void veryWideOperationsStayNearlyLinear() {
        Random random = new Random(4);
        for (Opcode opcode : List.of(G_ADD, G_ASHR, G_CTLZ, G_CTPOP, G_SMAX, G_ROTL)) {
            Trial trial = new Trial(Machine.WIDE, random);
            apply(trial, random, opcode, LLT.scalar(20_001));
            trial.check();
            assertThat(trial.instructions()).as("%s on 313 words", opcode).hasSizeLessThan(313 * 50);
        }
    }

    @Test
    void divisionUsesLibgccUpToTwoWordsAndIsRefusedBeyond() {
        Random random = new Random(5);
        Trial trial = new Trial(Machine.WIDE, random);
        apply(trial, random, G_SDIV, LLT.scalar(100));

        trial.check();
        assertThat(trial.libcalls()).containsExactly("__divti3");
        Trial wider = new Trial(Machine.WIDE, random);
        apply(wider, random, G_UREM, LLT.scalar(1000));
        assertThatThrownBy(wider::legalize).hasMessageContaining("the runtime library has no function");
    }

    @Test
    void wideOperationsWithConstantPartsCostLittle() {
        Trial trial = new Trial(Machine.WIDE, new Random(6));
        MachineIRBuilder b = trial.b;
        VReg product = b.mul(b.resize(G_ZEXT, S128, trial.input(S64)), b.resize(G_ZEXT, S128, trial.input(S64)));
        trial.output(b.resize(G_TRUNC, S64, b.lshr(product, 64)));
        trial.check();
        assertThat(trial.instructions())
                .extracting(MachineInstr::opcode)
                .containsExactly(COPY, COPY, G_UMULH, COPY, G_RETURN);
    }
}
