package dev.jisel.legalizer;

import static dev.jisel.mir.LLT.S1;
import static dev.jisel.mir.Opcode.COPY;
import static dev.jisel.mir.Opcode.G_IS_FPCLASS;
import static dev.jisel.mir.Opcode.G_RETURN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.VReg;
import dev.jisel.mir.interpreter.Interpreter;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A function under test: it must give the same outputs before and after it is legalized. */
final class Trial {
    private static final int RUNS = 3;

    final MachineFunction function;
    final MachineIRBuilder b;
    private final Machine machine;
    private final Random random;
    private final Library library;
    private final Iterator<PhysReg> free =
            Stream.generate(() -> new PhysReg("io", 0, 0, 0)).iterator();
    private final List<Library.Place> inputs = new ArrayList<>();
    private final List<Supplier<BigInteger>> sources = new ArrayList<>();
    private final List<Library.Place> outputs = new ArrayList<>();
    private final List<String> original = new ArrayList<>();

    Trial(Machine machine, Random random) {
        this.machine = machine;
        this.random = random;
        library = new Library(machine);
        function = new MachineFunction(Symbol.external("f"), 0, machine.pointer());
        b = new MachineIRBuilder(function).atEnd(function.addBlock());
    }

    /** An argument, or now and then a constant. */
    VReg operand(LLT type) {
        return operand(type, () -> Values.of(random, type));
    }

    VReg operand(LLT type, Supplier<BigInteger> source) {
        return !type.isVector() && random.nextInt(5) == 0 ? b.constant(type, source.get()) : input(type, source);
    }

    VReg input(LLT type) {
        return input(type, () -> Values.of(random, type));
    }

    VReg input(LLT type, Supplier<BigInteger> source) {
        Library.Place place = Library.Place.of(machine.info(), type, free);
        inputs.add(place);
        sources.add(source);
        return place.read(b);
    }

    void output(VReg... values) {
        for (VReg value : values) {
            Library.Place place = Library.Place.of(machine.info(), value.type(), free);
            outputs.add(place);
            place.write(b, value);
        }
    }

    /** Outputs a float with all NaNs as one, since their payloads are not promised. */
    void outputNumber(VReg value) {
        LLT integer = value.type().withElement(value.type().element().asScalar());
        output(b.select(
                b.build(G_IS_FPCLASS, integer.withElement(S1), value, Imm.of(3)),
                b.constant(integer, -1),
                b.reinterpret(integer, value)));
    }

    void legalize() {
        b.emit(G_RETURN);
        Legalizer.run(function, machine.info(), library);
    }

    Set<String> libcalls() {
        return library.called().keySet();
    }

    List<MachineInstr> instructions() {
        List<MachineInstr> all = new ArrayList<>();
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                all.add(instr);
            }
        }
        return all;
    }

    long count(Opcode opcode) {
        return instructions().stream().filter(instr -> instr.opcode() == opcode).count();
    }

    void check() {
        MachineInstr end = b.emit(G_RETURN);
        List<List<BigInteger>> arguments = Stream.generate(
                        () -> sources.stream().map(Supplier::get).toList())
                .limit(RUNS)
                .toList();
        List<List<BigInteger>> expected = arguments.stream().map(this::run).toList();
        instructions().stream()
                .limit(2000)
                .filter(instr -> instr.opcode() != COPY)
                .forEach(instr -> original.add(Rewriter.describe(instr)));
        end.erase();
        int values = function.vregCount();
        legalize();
        checkForm(function.vregCount() > values);
        for (int i = 0; i < RUNS; i++) {
            assertThat(run(arguments.get(i)))
                    .as("%s: %s on %s", machine, original, arguments.get(i))
                    .isEqualTo(expected.get(i));
        }
    }

    /** The tests share constants freely, which only a function that is rewritten has put right. */
    private void checkForm(boolean rewritten) {
        assertThat(function.properties()).contains(MachineFunction.Property.LEGALIZED);
        for (MachineInstr instr : instructions()) {
            require(machine.info().isLegal(instr) && !instr.isDead(), instr, "is illegal or dead");
            for (int i = 0; i < instr.operandCount(); i++) {
                if (instr.operand(i) instanceof VReg value) {
                    require(
                            machine.info().isRegisterType(value.type()) && value.definition() != null,
                            instr,
                            "has a stray operand");
                    int index = instr.info(i).typeIndex();
                    require(index < 0 || value.type() == instr.typeAt(index), instr, "mixes types");
                    require(!instr.isPhi() || value.type() == instr.reg(0).type(), instr, "mixes types");
                    if (rewritten && i >= instr.defCount() && Pieces.isConstant(value.definition())) {
                        MachineBasicBlock home = instr.isPhi() ? instr.block(i + 1) : instr.parent();
                        require(
                                value.useCount() == 1 && value.definingInstr().parent() == home,
                                instr,
                                "has no constant of its own");
                    }
                }
            }
        }
    }

    private void require(boolean holds, MachineInstr instr, String fault) {
        if (!holds) {
            throw new AssertionError(machine + ": " + Rewriter.describe(instr) + " " + fault + " after " + original);
        }
    }

    private List<BigInteger> run(List<BigInteger> arguments) {
        Interpreter interpreter = new Interpreter(random.nextLong());
        library.called().values().forEach(interpreter::define);
        for (int i = 0; i < inputs.size(); i++) {
            inputs.get(i).set(interpreter, arguments.get(i));
        }
        interpreter.run(function);
        return outputs.stream().map(place -> place.get(interpreter)).toList();
    }
}
