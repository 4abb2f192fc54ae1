package dev.jisel.dag.internal;

import static dev.jisel.isel.Shapes.A;
import static dev.jisel.isel.Shapes.B;
import static dev.jisel.isel.Shapes.C;
import static dev.jisel.isel.Shapes.any;
import static dev.jisel.isel.Shapes.load;
import static dev.jisel.isel.Shapes.op;
import static dev.jisel.isel.Shapes.store;

import dev.jisel.calllowering.ArgValue;
import dev.jisel.calllowering.Breakdown;
import dev.jisel.calllowering.CCState;
import dev.jisel.calllowering.CallConv;
import dev.jisel.calllowering.CallLowering;
import dev.jisel.calllowering.CallingConvention;
import dev.jisel.ir.Condition;
import dev.jisel.ir.DataLayout;
import dev.jisel.isel.PatternTable;
import dev.jisel.isel.Shapes;
import dev.jisel.legalizer.LegalizerInfo;
import dev.jisel.mir.ClobberSet;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineDescription;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.OperandInfo;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterBank;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.RegisterInfo;
import dev.jisel.regbank.RegisterBankInfo;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** A 32-bit target with a few instructions, each a function of its uses, and a way to run them. */
final class ToyMachine implements MachineDescription, RegisterBankInfo {
    static final List<PhysReg> ARGUMENTS = List.of(new PhysReg("r0", 0, 0, 1), new PhysReg("r1", 1, 1, 2));
    private static final PhysReg SP = new PhysReg("sp", 2, 2, 0);
    private static final RegisterClass GPR = new RegisterClass("gpr", new RegisterBank("gpr"), 4, ARGUMENTS);
    private static final RegisterInfo REGISTERS =
            new RegisterInfo(ARGUMENTS, List.of(GPR.bank()), List.of(GPR), List.of(), SP, SP);
    private static final LLT POINTER = LLT.pointer(0, 32);
    private static final OperandInfo DEF = OperandInfo.def(GPR);
    private static final OperandInfo USE = OperandInfo.use(GPR);

    /** Two registers for arguments and results, and then the stack. */
    private record Rules() implements CallingConvention {
        @Override
        public Breakdown breakDown(ArgValue value) {
            return value.type().isPointer()
                    ? Breakdown.whole(value.type())
                    : Breakdown.inIntegers(value.type(), LLT.S32);
        }

        @Override
        public void assignArgument(ArgValue value, Breakdown breakdown, CCState state) {
            for (int i = 0; i < breakdown.partCount(); i++) {
                if (!state.assignRegister(ARGUMENTS)) {
                    state.assignStack(4, 4);
                }
            }
        }

        @Override
        public boolean assignResult(LLT part, CCState state) {
            return state.assignRegister(ARGUMENTS);
        }
    }

    static final CallLowering CALLS =
            new CallLowering(
                    List.of(new CallConv(ClobberSet.ofC(REGISTERS), new Rules())), 4, List.of(LLT.S32, LLT.S8), true) {
                @Override
                public int vaListSize() {
                    return 4;
                }

                @Override
                public LLT longDouble() {
                    return LLT.F64;
                }
            };

    final LegalizerInfo rules = new LegalizerInfo(List.of(LLT.S32, POINTER));
    final PatternTable patterns = new PatternTable();
    private final Map<InstrDesc, ToIntFunction<int[]>> meanings = new LinkedHashMap<>();
    private final Map<Integer, Integer> memory = new HashMap<>();

    ToyMachine() {
        rules.forOps(Opcode.G_CONSTANT, Opcode.G_ICMP, Opcode.G_BRCOND, Opcode.G_LOAD, Opcode.G_STORE)
                .legalFor(LLT.S32);
        patterns.select(op(Opcode.G_ADD, any(A), load(LLT.S32, any(B))))
                .as(row("ADD_MEMORY", x -> x[0] + memory.get(x[1]), Set.of(Trait.LOADS), DEF, USE, USE), A, B);
        binary(Opcode.G_ADD, x -> x[0] + x[1]);
        binary(Opcode.G_SUB, x -> x[0] - x[1]);
        binary(Opcode.G_AND, x -> x[0] & x[1]);
        binary(Opcode.G_OR, x -> x[0] | x[1]);
        binary(Opcode.G_XOR, x -> x[0] ^ x[1]);
        binary(Opcode.G_SHL, x -> x[0] << x[1]);
        binary(Opcode.G_LSHR, x -> x[0] >>> x[1]);
        binary(Opcode.G_ASHR, x -> x[0] >> x[1]);
        patterns.select(op(Opcode.G_CONSTANT, any(A)))
                .as(row("NUMBER", x -> x[0], Set.of(), DEF, OperandInfo.of(OperandInfo.Kind.IMMEDIATE)), A);
        patterns.select(op(Opcode.G_ICMP, Shapes.condition(Condition.ULT), any(A), any(B)))
                .as(row("BELOW", x -> Integer.compareUnsigned(x[0], x[1]) < 0 ? 1 : 0, Set.of(), DEF, USE, USE), A, B);
        patterns.select(load(LLT.S32, any(A))).as(row("LOAD", x -> memory.get(x[0]), Set.of(Trait.LOADS), DEF, USE), A);
        patterns.select(store(LLT.S32, any(A), any(B)))
                .as(
                        row(
                                "STORE",
                                x -> memory.merge(x[1], x[0], (old, value) -> value),
                                Set.of(Trait.STORES),
                                USE,
                                USE),
                        A,
                        B);
        OperandInfo block = OperandInfo.of(OperandInfo.Kind.BLOCK);
        patterns.select(op(Opcode.G_BRCOND, any(A), any(C)))
                .as(row("BRANCH", x -> x[0], Set.of(Trait.TERMINATOR), USE, block), A, C);
        patterns.select(op(Opcode.G_BR, any(A)))
                .as(row("JUMP", x -> 1, Set.of(Trait.TERMINATOR, Trait.BARRIER), block), A);
        InstrDesc exit =
                row("RETURN", x -> 0, Set.of(Trait.TERMINATOR, Trait.BARRIER, Trait.RETURN, Trait.VARIADIC_USES));
        patterns.select(op(Opcode.G_RETURN)).by(s -> s.emit(exit, s.root().operands()));
    }

    private InstrDesc row(String name, ToIntFunction<int[]> meaning, Set<Trait> traits, OperandInfo... operands) {
        InstrDesc row = new InstrDesc(name, List.of(operands), traits, List.of());
        meanings.put(row, meaning);
        return row;
    }

    private void binary(Opcode opcode, ToIntFunction<int[]> meaning) {
        rules.forOps(opcode).legalFor(LLT.S32);
        patterns.select(op(opcode, any(A), any(B)))
                .as(row(opcode.name().substring(2), meaning, Set.of(), DEF, USE, USE), A, B);
    }

    /** Runs selected code, and returns what it leaves in the first register. */
    int run(MachineFunction function, int first, int second) {
        Map<MachineOperand, Integer> values = new HashMap<>(Map.of(ARGUMENTS.get(0), first, ARGUMENTS.get(1), second));
        Map<MachineOperand, Integer> onEntry = values;
        MachineBasicBlock from = null;
        for (MachineInstr instr = function.entry().first(); instr != null; ) {
            int[] uses = IntStream.range(0, instr.useCount())
                    .mapToObj(instr::use)
                    .mapToInt(use -> use instanceof Imm number ? (int) number.value() : values.getOrDefault(use, 0))
                    .toArray();
            int result = instr.isPhi()
                    ? onEntry.get(instr.operand(List.of(instr.operands()).indexOf(from) - 1))
                    : meanings.getOrDefault(instr.desc(), x -> x[0]).applyAsInt(uses);
            if (instr.defCount() > 0) {
                values.put(instr.operand(0), result);
            }
            if (instr.is(Trait.TERMINATOR) && result != 0) {
                from = instr.parent();
                onEntry = new HashMap<>(values);
                instr = instr.block(instr.operandCount() - 1).first();
            } else {
                instr = instr.next();
            }
        }
        return values.get(ARGUMENTS.get(0));
    }

    @Override
    public RegisterClass classOf(LLT type) {
        return GPR;
    }

    @Override
    public DataLayout dataLayout() {
        return new DataLayout("e-p:32:32");
    }

    @Override
    public RegisterInfo registers() {
        return REGISTERS;
    }

    @Override
    public List<InstrDesc> instructions() {
        return List.copyOf(meanings.keySet());
    }
}
