package dev.jisel.mir.text;

import dev.jisel.ir.DataLayout;
import dev.jisel.ir.Source;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.MachineDescription;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.OperandInfo;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterBank;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.RegisterInfo;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;

/** A machine with just enough to show each kind of constraint. */
public final class ToyTarget implements MachineDescription {
    public static final ToyTarget INSTANCE = new ToyTarget();
    public static final String MODULE =
            "# jisel MIR version 2\n--- |\n  define void @f() {\n    unreachable\n  }\n...\n";

    private final PhysReg r0 = new PhysReg("r0", 0, 0, 1);
    private final PhysReg r1 = new PhysReg("r1", 1, 1, 2);
    private final PhysReg f0 = new PhysReg("f0", 0, 2, 4);
    private final PhysReg sp = new PhysReg("sp", 2, 3, 8);
    private final RegisterClass word = new RegisterClass("word", new RegisterBank("gpr"), 8, List.of(r0, r1));
    private final RegisterClass real = new RegisterClass("real", new RegisterBank("fpr"), 8, List.of(f0));
    private final RegisterInfo registers = new RegisterInfo(
            List.of(r0, r1, f0, sp), List.of(word.bank(), real.bank()), List.of(word, real), List.of(), sp, r1);
    private final List<InstrDesc> instructions = List.of(
            row("NEG", Set.of(), OperandInfo.def(word), OperandInfo.use(word).tied(0)),
            row("SWAP", Set.of(), OperandInfo.def(word).early(), OperandInfo.use(word)),
            row("ZERO", Set.of(Trait.REMATERIALIZABLE, Trait.WRITES_FLAGS), OperandInfo.def(word)),
            row("INC", Set.of(Trait.WRITES_FLAGS), OperandInfo.def(word), OperandInfo.use(word)),
            row("CMP", Set.of(Trait.WRITES_FLAGS), OperandInfo.use(word)),
            row("SET", Set.of(Trait.READS_FLAGS), OperandInfo.def(word)),
            row("CALL", Set.of(Trait.CALL)),
            row("OUT", Set.of(), OperandInfo.use(word).in(r0)),
            row("LOAD", Set.of(Trait.LOADS), OperandInfo.def(word), OperandInfo.of(OperandInfo.Kind.ADDRESS, word)),
            row("JUMP", Set.of(Trait.TERMINATOR, Trait.BARRIER), OperandInfo.of(OperandInfo.Kind.BLOCK)));

    private static InstrDesc row(String name, Set<Trait> traits, OperandInfo... operands) {
        return new InstrDesc(name, List.of(operands), traits, List.of());
    }

    public static Source source(String text) {
        return new Source("test.mir", text.getBytes(StandardCharsets.UTF_8));
    }

    public static MachineFunction parse(String text) {
        return new MirParser(source(text)).functions(INSTANCE).get(0);
    }

    /** A file for the function {@code f}. A slash with a space on each side stands for a line break. */
    public static String file(String fields, String body) {
        return (MODULE + "---\nname: @f\n" + fields + "\nbody: |\n" + body + "\n...\n").replace(" / ", "\n");
    }

    @Override
    public DataLayout dataLayout() {
        return new DataLayout("e");
    }

    @Override
    public RegisterInfo registers() {
        return registers;
    }

    @Override
    public List<InstrDesc> instructions() {
        return instructions;
    }
}
