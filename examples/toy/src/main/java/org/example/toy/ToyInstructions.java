package org.example.toy;

import static org.example.toy.ToyRegisters.GPR;
import static org.example.toy.ToyRegisters.TAIL_CALLEE;

import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.OperandInfo;
import dev.jisel.mir.OperandInfo.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.example.toy.ToyRow.Format;

/** One row for each instruction. Results come first among the operands. */
final class ToyInstructions {
    static final List<InstrDesc> ALL = new ArrayList<>();

    private static final OperandInfo RESULT = OperandInfo.def(GPR);
    private static final OperandInfo SOURCE = OperandInfo.use(GPR);
    private static final OperandInfo WIDE =
            OperandInfo.of(Kind.IMMEDIATE_OR_SYMBOL).signed(32);
    private static final OperandInfo SYMBOL = OperandInfo.of(Kind.SYMBOL);
    private static final OperandInfo BLOCK = OperandInfo.of(Kind.BLOCK);

    /** A register, or a stack object until the frame is laid out. An offset follows it. */
    private static final OperandInfo BASE = OperandInfo.of(Kind.ADDRESS, GPR);

    private static final OperandInfo OFFSET = OperandInfo.of(Kind.IMMEDIATE).signed(12);

    private static final Set<Trait> CHEAP = Set.of(Trait.REMATERIALIZABLE);
    private static final Set<Trait> JUMPS = Set.of(Trait.TERMINATOR, Trait.BARRIER);
    private static final Set<Trait> LEAVES = Set.of(Trait.TERMINATOR, Trait.BARRIER, Trait.RETURN, Trait.VARIADIC_USES);
    private static final Set<Trait> CALLS =
            Set.of(Trait.CALL, Trait.SIDE_EFFECTS, Trait.VARIADIC_DEFS, Trait.VARIADIC_USES);

    static final InstrDesc ADD = registers("add", 0x0033);
    static final InstrDesc SUB = registers("sub", 0x4000_0033);
    static final InstrDesc SLL = registers("sll", 0x1033);
    static final InstrDesc SLT = registers("slt", 0x2033);
    static final InstrDesc SLTU = registers("sltu", 0x3033);
    static final InstrDesc XOR = registers("xor", 0x4033);
    static final InstrDesc SRL = registers("srl", 0x5033);
    static final InstrDesc SRA = registers("sra", 0x4000_5033);
    static final InstrDesc OR = registers("or", 0x6033);
    static final InstrDesc AND = registers("and", 0x7033);
    static final InstrDesc ADDI = immediate("addi", 0x0013);
    static final InstrDesc SLTIU = immediate("sltiu", 0x3013);
    static final InstrDesc XORI = immediate("xori", 0x4013);

    static final InstrDesc LB = load("lb", 0x0003);
    static final InstrDesc LH = load("lh", 0x1003);
    static final InstrDesc LW = load("lw", 0x2003);
    static final InstrDesc LBU = load("lbu", 0x4003);
    static final InstrDesc LHU = load("lhu", 0x5003);
    static final InstrDesc SB = store("sb", 0x0023);
    static final InstrDesc SH = store("sh", 0x1023);
    static final InstrDesc SW = store("sw", 0x2023);

    static final InstrDesc LI =
            row("li", "lui $0, %hi($1); addi $0, $0, %lo($1)", Format.WIDE, 0x0013, CHEAP, RESULT, WIDE);

    static final InstrDesc BEQ = branch("beq", 0x0063);
    static final InstrDesc BNE = branch("bne", 0x1063);
    static final InstrDesc J = row("j", "j $0", Format.JUMP, 0x006F, JUMPS, BLOCK);
    static final InstrDesc JR = row("jr", "jr $0", Format.INDIRECT, 0x0067, JUMPS, SOURCE);
    static final InstrDesc CALL = row("call", "call $0", Format.CALL, 0x0000_80E7, CALLS, SYMBOL);
    static final InstrDesc CALLR = row("callr", "jalr $0", Format.INDIRECT, 0x00E7, CALLS, SOURCE);
    static final InstrDesc TAIL = row("tail", "tail $0", Format.CALL, 0x0003_0067, LEAVES, SYMBOL);
    static final InstrDesc TAILR = row("tailr", "jr $0", Format.INDIRECT, 0x0067, LEAVES, SOURCE.in(TAIL_CALLEE));
    static final InstrDesc RET = row("ret", "ret", Format.FIXED, 0x8067, LEAVES);
    static final InstrDesc FENCE = row("fence", "fence", Format.FIXED, 0x0FF0_000F, Set.of(Trait.SIDE_EFFECTS));
    static final InstrDesc EBREAK = row("ebreak", "ebreak", Format.FIXED, 0x0010_0073, Set.of(Trait.SIDE_EFFECTS));

    private ToyInstructions() {}

    private static InstrDesc registers(String name, int bits) {
        return row(name, name + " $0, $1, $2", Format.REGISTERS, bits, Set.of(), RESULT, SOURCE, SOURCE);
    }

    private static InstrDesc immediate(String name, int bits) {
        return row(name, name + " $0, $1, $2", Format.IMMEDIATE, bits, Set.of(), RESULT, BASE, OFFSET);
    }

    private static InstrDesc load(String name, int bits) {
        return row(name, name + " $0, $2($1)", Format.IMMEDIATE, bits, Set.of(Trait.LOADS), RESULT, BASE, OFFSET);
    }

    private static InstrDesc store(String name, int bits) {
        return row(name, name + " $0, $2($1)", Format.STORE, bits, Set.of(Trait.STORES), SOURCE, BASE, OFFSET);
    }

    private static InstrDesc branch(String name, int bits) {
        return row(name, name + " $0, $1, $2", Format.BRANCH, bits, Set.of(Trait.TERMINATOR), SOURCE, SOURCE, BLOCK);
    }

    private static InstrDesc row(
            String name, String text, Format format, int bits, Set<Trait> traits, OperandInfo... operands) {
        InstrDesc row = new ToyRow(name.toUpperCase(Locale.ROOT), text, format, bits, traits, operands);
        ALL.add(row);
        return row;
    }
}
