package dev.jisel.legalizer;

import static dev.jisel.ir.Condition.NE;
import static dev.jisel.ir.Condition.ULT;
import static dev.jisel.mir.LLT.F128;
import static dev.jisel.mir.LLT.F16;
import static dev.jisel.mir.LLT.F32;
import static dev.jisel.mir.LLT.F64;
import static dev.jisel.mir.LLT.F80;
import static dev.jisel.mir.LLT.S1;
import static dev.jisel.mir.LLT.S128;
import static dev.jisel.mir.LLT.S16;
import static dev.jisel.mir.LLT.S32;
import static dev.jisel.mir.LLT.S64;
import static dev.jisel.mir.LLT.S8;
import static dev.jisel.mir.Opcode.COPY;
import static dev.jisel.mir.Opcode.G_ADD;
import static dev.jisel.mir.Opcode.G_AND;
import static dev.jisel.mir.Opcode.G_ANYEXT;
import static dev.jisel.mir.Opcode.G_DYN_STACKALLOC;
import static dev.jisel.mir.Opcode.G_EXTRACT_VECTOR_ELT;
import static dev.jisel.mir.Opcode.G_FREEZE;
import static dev.jisel.mir.Opcode.G_IMPLICIT_DEF;
import static dev.jisel.mir.Opcode.G_INSERT_VECTOR_ELT;
import static dev.jisel.mir.Opcode.G_LOAD;
import static dev.jisel.mir.Opcode.G_PHI;
import static dev.jisel.mir.Opcode.G_PTR_ADD;
import static dev.jisel.mir.Opcode.G_RETURN;
import static dev.jisel.mir.Opcode.G_SEXT;
import static dev.jisel.mir.Opcode.G_SEXTLOAD;
import static dev.jisel.mir.Opcode.G_TRUNC;
import static dev.jisel.mir.Opcode.G_ZEXT;
import static dev.jisel.mir.Opcode.G_ZEXTLOAD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.MemoryAccess;
import dev.jisel.mir.VReg;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Values of any type on their way through casts, vectors, memory and phis. */
class ValueLegalizationTest {
    @Property(seed = "1", tries = 1200)
    void chainsOfArtifacts(@ForAll long seed) {
        Random random = new Random(seed);
        Machine machine = Values.pick(random, Machine.ALL);
        Trial trial = new Trial(machine, random);
        VReg value = trial.operand(Values.any(random, machine));
        for (int i = 0; i < 6; i++) {
            value = step(trial, random, value);
            if (i == 5 || random.nextInt(4) == 0) {
                trial.output(value);
            }
        }
        trial.check();
    }

    private static VReg step(Trial trial, Random random, VReg value) {
        MachineIRBuilder b = trial.b;
        LLT type = value.type();
        int parts = Values.pick(
                random,
                IntStream.rangeClosed(1, 16)
                        .filter(n -> (type.isVector() ? type.length() : type.bits()) % n == 0)
                        .boxed()
                        .toList());
        if (!type.isScalar() && (!type.isVector() || random.nextBoolean())) {
            return b.reinterpret(type.asScalar(), value);
        }
        switch (random.nextInt(6)) {
            case 0 -> {
                VReg[] pieces = b.unmerge(
                        type.isVector()
                                ? LLT.vector(type.length() / parts, type.element())
                                : LLT.scalar(type.bits() / parts),
                        value);
                if (random.nextBoolean()) {
                    Collections.shuffle(Arrays.asList(pieces), random);
                }
                return random.nextBoolean() ? pieces[0] : b.merge(type, pieces);
            }
            case 1 -> {
                LLT twice =
                        type.isVector() ? LLT.vector(2 * type.length(), type.element()) : LLT.scalar(2 * type.bits());
                return type.bits() > 300 ? value : b.merge(twice, trial.operand(type), value);
            }
            case 2 -> {
                LLT element = Values.pick(
                        random, List.of(F16, F32, F64, F80, F128, S1, S32, LLT.scalar(type.bits() / parts)));
                return type.bits() % element.bits() != 0
                        ? value
                        : b.reinterpret(LLT.vector(type.bits() / element.bits(), element), value);
            }
            default -> {
                if (!type.element().isScalar() || type.length() > 16) {
                    return value;
                }
                LLT other = type.withElement(Values.integer(random, 200));
                if (random.nextInt(4) == 0 && other.bits() > type.bits()) {
                    return b.resize(G_TRUNC, type, b.resize(G_ANYEXT, other, value));
                }
                return b.resize(random.nextBoolean() ? G_ZEXT : G_SEXT, other, value);
            }
        }
    }

    @Property(seed = "2", tries = 300)
    void lanesByIndex(@ForAll long seed) {
        Random random = new Random(seed);
        Machine machine = Values.pick(random, Machine.ALL);
        Trial trial = new Trial(machine, random);
        LLT type = LLT.vector(2 + random.nextInt(5), Values.element(random, machine));
        LLT indexType = Values.pick(random, List.of(S1, S8, S64));
        Supplier<VReg> index = () ->
                trial.operand(indexType, () -> BigInteger.valueOf(random.nextInt(indexType == S1 ? 2 : type.length())));
        VReg changed = trial.b.build(
                G_INSERT_VECTOR_ELT, type, trial.operand(type), trial.operand(type.element()), index.get());
        VReg chosen = trial.b.select(
                trial.operand(random.nextBoolean() ? S1 : type.withElement(S1)), changed, trial.operand(type));
        trial.output(chosen, trial.b.build(G_EXTRACT_VECTOR_ELT, type.element(), changed, index.get()));
        trial.check();
    }

    @Property(seed = "3", tries = 200)
    void pointersOfAnyWidth(@ForAll long seed) {
        Random random = new Random(seed);
        Machine machine = Values.pick(random, Machine.ALL);
        Trial trial = new Trial(machine, random);
        LLT type = LLT.vector(
                1 + random.nextInt(2),
                Values.pick(random, List.of(machine.pointer(), LLT.pointer(1, 64), LLT.pointer(2, 24))));
        VReg base = trial.operand(type);
        VReg moved = trial.b.build(
                G_PTR_ADD,
                type,
                base,
                trial.operand(type.withElement(type.element().asScalar())));
        trial.output(trial.b.select(trial.b.compare(ULT, moved, trial.operand(type)), moved, base));
        trial.check();
    }

    /** The object is just as large as the value, so an access that touches one byte more is out of bounds. */
    @Property(seed = "4", tries = 500)
    void accessesTouchExactlyTheirBytes(@ForAll long seed) {
        Random random = new Random(seed);
        Machine machine = Values.pick(random, Machine.ALL);
        Trial trial = new Trial(machine, random);
        MachineIRBuilder b = trial.b;
        LLT type = Values.any(random, machine);
        int alignment = 1 << random.nextInt(5);
        VReg address = b.frameIndex(trial.function.frame().addLocal(type.bytes(), alignment));
        b.storeValue(trial.operand(type), address, alignment, false);
        trial.output(b.loadValue(type, address, alignment, false));
        int bytes = 1 + random.nextInt(Math.min(20, type.bytes()));
        int offset = random.nextBoolean() ? 0 : type.bytes() - bytes;
        MemoryAccess part = new MemoryAccess(type.bytes(), alignment).part(offset, bytes);
        LLT exact = LLT.scalar(8 * bytes);
        LLT wider = LLT.scalar(8 * bytes + Values.pick(random, List.of(1, 8, 16, 24, 56, 100)));
        trial.output(b.load(random.nextBoolean() ? G_ZEXTLOAD : G_SEXTLOAD, wider, b.offset(address, offset), part));
        VReg loaded = b.resize(G_TRUNC, exact, b.load(G_LOAD, wider, b.offset(address, offset), part));
        trial.output(b.resize(G_SEXT, wider, loaded), b.resize(G_ZEXT, wider, loaded));
        b.store(trial.operand(wider), b.offset(address, offset), part);
        trial.output(b.loadValue(type, address, alignment, false));
        trial.check();
    }

    /** Two values that change places on each round of a loop, which may also hold a division that becomes a loop. */
    @Property(seed = "5", tries = 250)
    void phis(@ForAll long seed) {
        Random random = new Random(seed);
        Machine machine = Values.pick(random, Machine.ALL);
        Trial trial = new Trial(machine, random);
        MachineIRBuilder b = trial.b;
        LLT type = Values.any(random, machine);
        LLT counter = LLT.scalar(3 + random.nextInt(140));
        MachineBasicBlock entry = b.block();
        MachineBasicBlock loop = trial.function.addBlock();
        MachineBasicBlock exit = trial.function.addBlock();
        VReg[] start = {
            trial.operand(type),
            trial.operand(type),
            trial.operand(counter, () -> BigInteger.valueOf(1 + random.nextInt(3)))
        };
        b.branch(loop);
        b.atEnd(loop);
        MachineInstr[] phis = Stream.of(start)
                .map(value -> b.emit(G_PHI, trial.function.newVReg(value.type()), value, entry, value, loop))
                .toArray(MachineInstr[]::new);
        VReg left = b.binary(G_ADD, phis[2].reg(0), -1);
        phis[0].setOperand(3, phis[1].reg(0));
        phis[1].setOperand(3, random.nextBoolean() ? phis[0].reg(0) : trial.operand(type));
        phis[2].setOperand(3, left);
        b.branch(b.compare(NE, left, 0), loop, 1, exit, 1);
        b.atEnd(exit);
        trial.output(phis[0].reg(0), phis[1].reg(0));
        trial.check();
    }

    @Test
    void dynamicAllocationsAreAlignedAndApart() {
        for (Machine machine : Machine.ALL) {
            Trial trial = new Trial(machine, new Random(6));
            MachineIRBuilder b = trial.b;
            trial.function.frame().requireCallAlignment(16);
            LLT integer = machine.pointer().asScalar();
            VReg first = b.build(G_DYN_STACKALLOC, machine.pointer(), b.constant(integer, 9), Imm.of(64));
            VReg second = b.build(G_DYN_STACKALLOC, machine.pointer(), b.constant(integer, 17), Imm.of(1));
            b.storeValue(trial.input(S64), first, 8, false);
            trial.output(
                    b.binary(G_AND, b.reinterpret(integer, first), 63),
                    b.sub(b.reinterpret(integer, first), b.reinterpret(integer, second)),
                    b.loadValue(S64, first, 8, false));
            trial.check();
            assertThat(trial.function.frame().has(FrameInfo.Flag.DYNAMIC)).isTrue();
        }
    }

    @Test
    void whatIsFrozenOrExtendedIsNoLongerUndefined() {
        for (Machine machine : Machine.ALL) {
            Trial trial = new Trial(machine, new Random(7));
            MachineIRBuilder b = trial.b;
            VReg partly = b.merge(S128, b.undefined(S64), trial.input(S64));
            trial.output(
                    b.unary(G_FREEZE, b.select(trial.input(S1), partly, b.undefined(S128))),
                    b.resize(G_SEXT, S128, b.undefined(LLT.scalar(70))));
            trial.legalize();
            assertThat(trial.count(G_IMPLICIT_DEF) + trial.count(G_FREEZE)).isZero();
        }
    }

    @Test
    void legalVectorsStayWholeUnlessOnlyTheirLanesAreUsed() {
        Trial trial = new Trial(Machine.WIDE, new Random(8));
        MachineIRBuilder b = trial.b;
        LLT half = LLT.vector(4, S32);
        VReg both = b.merge(LLT.vector(8, S32), trial.input(half), trial.input(half));
        trial.output(b.unmerge(half, b.add(both, both)));
        trial.output(b.unmerge(S32, b.loadValue(half, trial.input(Machine.WIDE.pointer()), 16, false))[0]);
        trial.legalize();
        assertThat(trial.instructions().stream()
                        .filter(instr -> instr.opcode() != COPY)
                        .map(Rewriter::describe))
                .containsExactly("G_ADD (<4 x s32>)", "G_ADD (<4 x s32>)", "G_LOAD (s32, p0)", "G_RETURN");
    }

    @Test
    void anExtensionOfALoadBecomesAnExtendingLoad() {
        Trial trial = new Trial(Machine.RISC, new Random(9));
        trial.output(
                trial.b.resize(G_SEXT, S32, trial.b.loadValue(S16, trial.input(Machine.RISC.pointer()), 2, false)));
        trial.legalize();
        assertThat(trial.instructions())
                .extracting(MachineInstr::opcode)
                .containsExactly(COPY, G_SEXTLOAD, COPY, G_RETURN);
    }

    @Test
    void aLongChainNeedsNoDeepStack() {
        Trial trial = new Trial(Machine.WIDE, new Random(10));
        VReg value = trial.input(LLT.scalar(65));
        for (int i = 0; i < 50_000; i++) {
            value = trial.b.resize(G_SEXT, LLT.scalar(66 + i % 2), value);
        }
        trial.output(value);
        trial.check();
    }
}
