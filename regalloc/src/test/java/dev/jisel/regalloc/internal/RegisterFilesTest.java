package dev.jisel.regalloc.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.codegen.spi.InstrInfo;
import dev.jisel.mir.CallEffects;
import dev.jisel.mir.ClobberSet;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.OperandInfo;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterBank;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.RegisterInfo;
import dev.jisel.mir.RegisterSet;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Allocates random loops for 32 integer, 32 vector and 8 mask registers, and runs them before and after. */
class RegisterFilesTest {
    private static final PhysReg SP = new PhysReg("sp", 0, 0, 0);
    private static final List<RegisterClass> CLASSES = List.of(file("x", 0, 32), file("v", 1, 32), file("k", 2, 8));
    private static final List<PhysReg> ALL =
            CLASSES.stream().flatMap(file -> file.registers().stream()).toList();
    private static final RegisterInfo REGISTERS =
            new RegisterInfo(ALL, CLASSES.stream().map(RegisterClass::bank).toList(), CLASSES, every(3), SP, SP);
    private static final ClobberSet THRIFTY = new ClobberSet("thrifty", REGISTERS, every(2));

    private static final OperandInfo DEF = OperandInfo.of(OperandInfo.Kind.DEF);
    private static final OperandInfo USE = OperandInfo.of(OperandInfo.Kind.USE);
    private static final OperandInfo SLOT = OperandInfo.of(OperandInfo.Kind.STACK_OBJECT);
    private static final OperandInfo BLOCK = OperandInfo.of(OperandInfo.Kind.BLOCK);
    private static final InstrDesc INPUT = row("INPUT", Set.of(Trait.SIDE_EFFECTS), DEF);
    private static final InstrDesc OUTPUT = row("OUTPUT", Set.of(Trait.SIDE_EFFECTS), USE);
    private static final InstrDesc MIX = row("MIX", Set.of(), DEF, USE, USE);
    private static final InstrDesc MOVE = row("MOVE", Set.of(), DEF, USE);
    private static final InstrDesc SPILL = row("SPILL", Set.of(), SLOT, USE);
    private static final InstrDesc RELOAD = row("RELOAD", Set.of(), DEF, SLOT);
    private static final InstrDesc CALL = row("CALL", Set.of(Trait.CALL));
    private static final InstrDesc AGAIN = row("AGAIN", Set.of(Trait.TERMINATOR), BLOCK);
    private static final InstrDesc JUMP = row("JUMP", Set.of(Trait.TERMINATOR, Trait.BARRIER), BLOCK);

    private static final InstrInfo INSTRUCTIONS = new InstrInfo() {
        @Override
        public MachineInstr move(RegisterClass registerClass, PhysReg to, PhysReg from, int bits) {
            return new MachineInstr(MOVE, 1, to, from);
        }

        @Override
        public MachineInstr spill(RegisterClass registerClass, StackObject to, PhysReg from) {
            return new MachineInstr(SPILL, 0, to, from);
        }

        @Override
        public MachineInstr reload(RegisterClass registerClass, PhysReg to, StackObject from) {
            return new MachineInstr(RELOAD, 1, to, from);
        }

        @Override
        public MachineInstr jump(MachineBasicBlock target) {
            return new MachineInstr(JUMP, 0, target);
        }

        @Override
        public void invertBranch(MachineInstr branch) {
            throw new UnsupportedOperationException();
        }
    };

    private static RegisterClass file(String name, int file, int count) {
        return new RegisterClass(
                name,
                new RegisterBank(name),
                8,
                IntStream.range(0, count)
                        .mapToObj(i -> new PhysReg(name + i, i, 32 * file + i, file, 1L << i))
                        .toList());
    }

    private static List<PhysReg> every(int step) {
        return ALL.stream()
                .filter(register -> (register.encoding() + register.file()) % step == 0)
                .toList();
    }

    private static InstrDesc row(String name, Set<Trait> traits, OperandInfo... operands) {
        return new InstrDesc(name, List.of(operands), traits, List.of());
    }

    /** A loop that carries a value of each of these classes, mixes them and calls. */
    private static MachineFunction loop(List<RegisterClass> carried, int steps, Random random) {
        MachineFunction function = new MachineFunction(Symbol.external("f"), 0, LLT.pointer(0, 64));
        MachineBasicBlock entry = function.addBlock();
        MachineBasicBlock body = function.addBlock();
        MachineBasicBlock exit = function.addBlock();
        MachineIRBuilder builder = new MachineIRBuilder(function).atEnd(entry);
        List<VReg> inputs = carried.stream()
                .map(type -> builder.emit(INPUT, function.newVReg(type)).reg(0))
                .toList();
        builder.emit(JUMP, body);
        List<VReg> phis = carried.stream().map(function::newVReg).toList();
        List<VReg> values = new ArrayList<>(phis);
        builder.atEnd(body);
        for (int step = 0; step < steps; step++) {
            int one = random.nextInt(values.size());
            int other = random.nextInt(values.size());
            if (step % 16 == 15) {
                builder.emit(CALL).setCallEffects(random.nextBoolean() ? null : new CallEffects(THRIFTY, 0));
            } else if (carried.get(one) == carried.get(other)) {
                Collections.swap(values, one, other);
            } else {
                values.set(
                        one,
                        builder.emit(MIX, function.newVReg(carried.get(one)), values.get(one), values.get(other))
                                .reg(0));
            }
        }
        builder.emit(AGAIN, body);
        builder.emit(JUMP, exit);
        entry.addSuccessor(body, 1);
        body.addSuccessor(body, 1);
        body.addSuccessor(exit, 1);
        for (int i = 0; i < phis.size(); i++) {
            body.insert(
                    MachineInstr.phi(
                            Opcode.PHI, phis.get(i), List.of(inputs.get(i), values.get(i)), List.of(entry, body)),
                    body.first());
            builder.atEnd(exit).emit(OUTPUT, values.get(i));
        }
        return function;
    }

    /** Goes round the loop three times, and returns the outputs. */
    private static List<Long> run(MachineFunction function) {
        Map<MachineOperand, Long> state = new HashMap<>();
        List<Long> outputs = new ArrayList<>();
        long inputs = 0;
        int rounds = 0;
        MachineBasicBlock from = null;
        for (MachineInstr instr = function.entry().first(); instr != null; ) {
            Map<MachineOperand, Long> before = instr.isPhi() ? new HashMap<>(state) : state;
            for (; instr.isPhi(); instr = instr.next()) {
                state.put(instr.operand(0), before.get(instr.operand(instr.operand(2) == from ? 1 : 3)));
            }
            MachineInstr next = instr.next();
            switch (instr.desc().name()) {
                case "INPUT" -> state.put(instr.operand(0), ++inputs);
                case "OUTPUT" -> outputs.add(state.get(instr.operand(0)));
                case "MIX" ->
                    state.put(instr.operand(0), 31 * state.get(instr.operand(1)) + state.get(instr.operand(2)));
                case "CALL" -> {
                    List<PhysReg> preserved =
                            instr.callEffects() == null ? REGISTERS.calleeSaved() : THRIFTY.preserved();
                    state.keySet().removeIf(place -> place instanceof PhysReg && !preserved.contains(place));
                }
                case "AGAIN", "JUMP" -> {
                    if (instr.desc() == JUMP || ++rounds < 3) {
                        from = instr.parent();
                        next = instr.block(0).first();
                    }
                }
                default -> state.put(instr.operand(0), state.get(instr.operand(1)));
            }
            instr = next;
        }
        return outputs;
    }

    private static void allocate(MachineFunction function, boolean optimize) {
        List<Long> expected = run(function);
        RegisterAllocator.run(
                function, new AllocationTarget(REGISTERS, INSTRUCTIONS), RegisterSet.NONE, optimize, true);
        assertThat(run(function)).isEqualTo(expected).doesNotContainNull();
    }

    @Property(tries = 40, seed = "1")
    void valuesSurviveSpillsAndCallsInEveryFile(@ForAll long seed, @ForAll boolean optimize) {
        Random random = new Random(seed);
        // With the values of one file, -O0 takes the quick allocator.
        List<RegisterClass> files = random.nextBoolean() ? CLASSES : CLASSES.subList(1, 2);
        allocate(
                loop(
                        Stream.generate(() -> files.get(random.nextInt(files.size())))
                                .limit(1 + random.nextInt(110))
                                .toList(),
                        80,
                        random),
                optimize);
    }

    @Test
    void allSeventyTwoRegistersHoldValuesAtOnce() {
        MachineFunction function =
                loop(ALL.stream().map(register -> CLASSES.get(register.file())).toList(), 0, new Random(0));
        allocate(function, true);
        assertThat(function.frame().objects()).isEmpty();
    }
}
