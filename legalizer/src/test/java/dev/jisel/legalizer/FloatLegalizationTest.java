package dev.jisel.legalizer;

import static dev.jisel.ir.Condition.F_FALSE;
import static dev.jisel.ir.Condition.F_TRUE;
import static dev.jisel.mir.LLT.BF16;
import static dev.jisel.mir.LLT.F16;
import static dev.jisel.mir.LLT.F64;
import static dev.jisel.mir.LLT.F80;
import static dev.jisel.mir.LLT.S1;
import static dev.jisel.mir.LLT.S64;
import static dev.jisel.mir.Opcode.G_FADD;
import static dev.jisel.mir.Opcode.G_FMA;
import static dev.jisel.mir.Opcode.G_FMAXIMUM;
import static dev.jisel.mir.Opcode.G_FMINNUM;
import static dev.jisel.mir.Opcode.G_FNEARBYINT;
import static dev.jisel.mir.Opcode.G_FNEG;
import static dev.jisel.mir.Opcode.G_FPEXT;
import static dev.jisel.mir.Opcode.G_FPTOSI_SAT;
import static dev.jisel.mir.Opcode.G_FPTOUI_SAT;
import static dev.jisel.mir.Opcode.G_FPTRUNC;
import static dev.jisel.mir.Opcode.G_IS_FPCLASS;
import static dev.jisel.mir.Opcode.G_SITOFP;
import static dev.jisel.mir.Opcode.G_UITOFP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jisel.ir.Condition;
import dev.jisel.ir.InputError;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.VReg;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class FloatLegalizationTest {
    private static final List<Opcode> ARITHMETIC = List.copyOf(EnumSet.range(G_FADD, G_FNEARBYINT));

    private static LLT format(Random random, Machine machine) {
        LLT type = Values.pick(random, Values.FLOATS);
        return type == F80 && machine.longDouble() != F80 ? F64 : type;
    }

    @Property(seed = "1", tries = 1200)
    void arithmetic(@ForAll long seed) {
        Random random = new Random(seed);
        Machine machine = Values.pick(random, Machine.ALL);
        Trial trial = new Trial(machine, random);
        Opcode opcode = Values.pick(random, ARITHMETIC);
        LLT type = LLT.vector(random.nextInt(6) == 0 ? 2 : 1, format(random, machine));
        MachineOperand[] uses = Stream.generate(() -> trial.operand(type))
                .limit(opcode.desc().operandCount() - 1L)
                .toArray(MachineOperand[]::new);
        trial.outputNumber(trial.b.build(opcode, type, uses));
        trial.check();
    }

    @Property(seed = "2", tries = 150)
    void comparisonsAndClasses(@ForAll long seed) {
        Random random = new Random(seed);
        Machine machine = Values.pick(random, Machine.ALL);
        Trial trial = new Trial(machine, random);
        LLT type = format(random, machine);
        VReg left = trial.operand(type);
        VReg right = Values.pick(
                random, List.of(left, trial.b.unary(G_FNEG, left), trial.operand(type), trial.operand(type)));
        VReg anyBits = trial.input(type, () -> Values.of(random, random.nextBoolean() ? type : type.asScalar()));
        for (Condition condition : EnumSet.range(F_FALSE, F_TRUE)) {
            trial.output(
                    trial.b.compare(condition, left, right),
                    trial.b.build(G_IS_FPCLASS, S1, anyBits, Imm.of(random.nextInt(1024))));
        }
        for (Opcode opcode : EnumSet.range(G_FMINNUM, G_FMAXIMUM)) {
            trial.outputNumber(trial.b.binary(opcode, left, right));
        }
        trial.check();
    }

    @Property(seed = "3", tries = 900)
    void conversions(@ForAll long seed) {
        Random random = new Random(seed);
        Machine machine = Values.pick(random, Machine.ALL);
        Trial trial = new Trial(machine, random);
        LLT type = format(random, machine);
        LLT other = format(random, machine);
        LLT integer = Values.integer(random, 256);
        if (other.bits() != type.bits()) {
            trial.outputNumber(
                    trial.b.build(other.bits() > type.bits() ? G_FPEXT : G_FPTRUNC, other, trial.operand(type)));
        }
        trial.output(trial.b.build(random.nextBoolean() ? G_SITOFP : G_UITOFP, type, trial.operand(integer)));
        // The saturating conversions are built on the plain ones, so they test those wherever they are defined.
        trial.output(trial.b.build(random.nextBoolean() ? G_FPTOSI_SAT : G_FPTOUI_SAT, integer, trial.operand(type)));
        trial.check();
    }

    @Test
    void nothingIsRoundedTwice() {
        for (Machine machine : Machine.ALL) {
            Trial trial = new Trial(machine, new Random(4));
            MachineIRBuilder b = trial.b;
            // Each lies just off a tie of the short format, by less than f32 or f64 can tell.
            trial.output(b.build(G_FPTRUNC, F16, b.constant(F64, Double.doubleToLongBits(1 + 0x1p-11 + 0x1p-40))));
            trial.output(b.build(G_FPTRUNC, BF16, b.constant(F64, Double.doubleToLongBits(1 + 0x1p-8 + 0x1p-40))));
            trial.output(b.build(G_UITOFP, BF16, b.constant(S64, (1L << 60) + (1L << 52) + 1)));
            for (int tiny : List.of(0x0001, 0x8001)) {
                for (int odd : List.of(1, 3)) {
                    trial.output(b.build(
                            G_FMA,
                            BF16,
                            b.constant(BF16, 0x3f80 + odd),
                            b.constant(BF16, 0x3fc0),
                            b.constant(BF16, tiny)));
                    trial.output(b.build(
                            G_FMA, F16, b.constant(F16, 0x7000 + odd), b.constant(F16, 0x3e00), b.constant(F16, tiny)));
                }
            }
            trial.check();
        }
    }

    @Test
    void aFormatWithoutALibraryIsRefusedByName() {
        Trial trial = new Trial(Machine.RISC, new Random(5));
        trial.b.setPosition(42);
        trial.output(trial.b.binary(G_FADD, trial.input(F80), trial.input(F80)));
        assertThatThrownBy(trial::legalize)
                .hasMessage("cannot legalize G_FADD (f80): the runtime library has no function for it")
                .isInstanceOfSatisfying(
                        InputError.class, error -> assertThat(error.position()).isEqualTo(42));
    }
}
