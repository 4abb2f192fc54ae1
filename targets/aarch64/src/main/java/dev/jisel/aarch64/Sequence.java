package dev.jisel.aarch64;

import static dev.jisel.aarch64.AArch64Instructions.*;
import static dev.jisel.aarch64.AArch64Registers.*;

import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.OperandInfo;
import dev.jisel.mir.Operation;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.SymbolRef;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A row that stands for several instructions, which nothing may come between. They may overwrite {@code x16} and {@code x17}. */
final class Sequence extends InstrDesc {
    static final String THROUGH_TABLE = "got";
    private static final String DESCRIPTOR = "tlsdesc";
    private static final OperandInfo SYMBOL = OperandInfo.of(OperandInfo.Kind.SYMBOL);
    private static final OperandInfo NUMBER =
            OperandInfo.of(OperandInfo.Kind.IMMEDIATE).signed(Long.SIZE);
    private static final OperandInfo RESULT = OperandInfo.def(GPR);
    private static final Set<Trait> CONSTANT_TRAITS = Set.of(Trait.REMATERIALIZABLE);
    private static final Set<Trait> LEAVES = Set.of(Trait.TERMINATOR, Trait.BARRIER, Trait.RETURN, Trait.VARIADIC_USES);
    private static final int XPACLRI = 7;

    /** The directive tells the linker which descriptor the call belongs to. */
    static final AArch64Row DESCRIPTOR_CALL = single("tlsdesccall $symbol\n\tblr\tx1", 0xD63F0020, Trait.SIDE_EFFECTS);

    static final Sequence CONSTANT =
            of("CONSTANT", CONSTANT_TRAITS, i -> AArch64Constants.build(i.operand(0), i.imm(1)), RESULT, NUMBER);
    static final Sequence SINGLE =
            of("CONSTANT_S", CONSTANT_TRAITS, i -> floatConstant(i, Size.S), OperandInfo.def(FPR), NUMBER);
    static final Sequence DOUBLE =
            of("CONSTANT_D", CONSTANT_TRAITS, i -> floatConstant(i, Size.D), OperandInfo.def(FPR), NUMBER);

    /** The same 64 bits in both halves. */
    static final Sequence SPLAT = of("CONSTANT_V", CONSTANT_TRAITS, Sequence::splat, OperandInfo.def(VECTOR), NUMBER);

    static final Sequence POOLED_DOUBLE = of(
            "POOLED_D",
            CONSTANT_TRAITS,
            i -> load(Access.LOAD_FLOAT, Size.D, i.operand(0), IP0, symbol(i)),
            OperandInfo.def(FPR),
            SYMBOL);
    static final Sequence POOLED_VECTOR = of(
            "POOLED_Q",
            CONSTANT_TRAITS,
            i -> load(Access.LOAD_FLOAT, Size.Q, i.operand(0), IP0, symbol(i)),
            OperandInfo.def(VECTOR),
            SYMBOL);
    static final Sequence PAGE = of("PAGE", CONSTANT_TRAITS, i -> List.of(ADRP.with(i.operands())), RESULT, SYMBOL);

    /** The address of a symbol or, with a modifier, the entry that it has in the global offset table. */
    static final Sequence ADDRESS =
            of("ADDRESS", CONSTANT_TRAITS, i -> address(i.operand(0), symbol(i)), RESULT, SYMBOL);

    static final Sequence CALL = of(
            "CALL",
            Set.of(Trait.CALL, Trait.SIDE_EFFECTS, Trait.VARIADIC_DEFS, Trait.VARIADIC_USES),
            i -> transfer(BL, BLR, symbol(i)),
            SYMBOL);
    static final Sequence TAIL_CALL = of("TAIL_CALL", LEAVES, i -> transfer(B_SYMBOL, BR, symbol(i)), SYMBOL);

    /** Only through {@code x16} and {@code x17} may a jump land on a protected function. */
    static final Sequence TAIL_CALL_INDIRECT = of(
            "TAIL_CALL_INDIRECT",
            LEAVES,
            i -> List.of(BR.with(IP1)),
            OperandInfo.use(GPR).in(IP1));

    /** The offset of a variable from the thread pointer. The resolver keeps all registers but these. */
    static final Sequence THREAD_OFFSET = Family.register(new Sequence(
            "TLSDESC_CALL",
            List.of(RESULT.in(X.get(0)), SYMBOL),
            Set.of(Trait.WRITES_FLAGS),
            List.of(X.get(1), LR),
            Sequence::callDescriptor));

    /** Takes the signature off a return address. A processor that signs none skips the hint. */
    static final Sequence STRIP = of(
            "STRIP",
            Set.of(),
            i -> List.of(
                    MOV.at(Size.D).with(LR, i.operand(1)),
                    HINT.with(Imm.of(XPACLRI)),
                    MOV.at(Size.D).with(i.operand(0), LR)),
            RESULT,
            OperandInfo.use(GPR));

    /** Gives the instructions, once the operands have their registers. */
    interface Expansion {
        List<MachineInstr> of(Operation instr);
    }

    final Expansion expansion;

    private Sequence(
            String name, List<OperandInfo> operands, Set<Trait> traits, List<PhysReg> clobbers, Expansion expansion) {
        super(name, operands, traits, clobbers);
        this.expansion = expansion;
    }

    static Sequence of(String name, Set<Trait> traits, Expansion expansion, OperandInfo... operands) {
        return Family.register(new Sequence(name, List.of(operands), traits, List.of(), expansion));
    }

    @Override
    public @Nullable String fault(Operation instr) {
        for (MachineOperand operand : instr.operands()) {
            if (!(operand instanceof PhysReg || operand instanceof Imm || operand instanceof SymbolRef)) {
                return null;
            }
        }
        for (MachineInstr step : expansion.of(instr)) {
            String fault = step.is(Trait.TERMINATOR) ? null : step.desc().fault(step);
            if (fault != null) {
                return "in its " + step.desc() + ", " + fault;
            }
        }
        return null;
    }

    private static SymbolRef symbol(Operation instr) {
        return (SymbolRef) instr.use(0);
    }

    static SymbolRef lowBits(SymbolRef symbol) {
        return symbol.with(symbol.modifier().isEmpty() ? "lo12" : symbol.modifier() + "_lo12");
    }

    private static List<MachineInstr> load(
            Access access, Size size, MachineOperand result, MachineOperand page, SymbolRef symbol) {
        return List.of(ADRP.with(page, symbol), access.byLowBits.at(size).with(result, page, lowBits(symbol)));
    }

    private static List<MachineInstr> address(MachineOperand result, SymbolRef symbol) {
        return symbol.modifier().isEmpty()
                ? List.of(ADRP.with(result, symbol), ADD_LOW.with(result, result, lowBits(symbol)))
                : load(Access.LOAD, Size.D, result, result, symbol);
    }

    private static List<MachineInstr> transfer(AArch64Row direct, AArch64Row indirect, SymbolRef callee) {
        return callee.modifier().isEmpty()
                ? List.of(direct.with(callee))
                : join(address(IP0, callee), List.of(indirect.with(IP0)));
    }

    private static List<MachineInstr> callDescriptor(Operation instr) {
        SymbolRef descriptor = symbol(instr).with(DESCRIPTOR);
        return join(
                load(Access.LOAD, Size.D, X.get(1), X.get(0), descriptor),
                List.of(
                        ADD_LOW.with(X.get(0), X.get(0), lowBits(descriptor)),
                        DESCRIPTOR_CALL.with(descriptor.with(""))));
    }

    private static List<MachineInstr> floatConstant(Operation instr, Size size) {
        long bits = instr.imm(1) & (-1L >>> -size.bits);
        return bits == 0
                ? List.of(Neon.MOVI_BYTES.with(instr.operand(0), Imm.of(0)))
                : Immediate.FLOAT.encodes(bits, size)
                        ? List.of(FMOV_IMMEDIATE.at(size).with(instr.operands()))
                        : join(
                                AArch64Constants.build(IP0, bits),
                                List.of(TO_FLOAT.at(size).with(instr.operand(0), IP0)));
    }

    private static List<MachineInstr> splat(Operation instr) {
        long value = instr.imm(1);
        if (Immediate.BYTES.encodes(value, Size.D)) {
            return List.of(Neon.MOVI_BYTES.with(instr.operands()));
        }
        int bits = 64;
        while (bits > 8 && Long.rotateRight(value, bits / 2) == value) {
            bits /= 2;
        }
        long lane = value & (-1L >>> -bits);
        Size size = Size.full(bits);
        return bits < 64 && Immediate.SPLAT.encodes(lane, size)
                ? List.of((bits == 8 ? Neon.MOVI_B : bits == 16 ? Neon.MOVI_H : Neon.MOVI_S)
                        .with(instr.operand(0), Imm.of(lane)))
                : join(
                        AArch64Constants.build(IP0, lane),
                        List.of(Neon.DUP.at(size).with(instr.operand(0), IP0)));
    }
}
