package dev.jisel.x86;

import dev.jisel.codegen.spi.PseudoInstruction;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.OperandInfo;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** A move, a spill or a reload of an x87 register: a push of the source, and a pop to the destination. */
final class X87Transfer extends PseudoInstruction {
    static final X87Transfer MOVE = new X87Transfer("FMOV", X87Instructions.FSTP, X87Instructions.FLD, Set.of());
    static final X87Transfer SPILL =
            new X87Transfer("FSPILL", X87Instructions.store(LLT.F80), X87Instructions.FLD, Set.of(Trait.STORES));
    static final X87Transfer RELOAD =
            new X87Transfer("FRELOAD", X87Instructions.FSTP, X87Instructions.load(LLT.F80), Set.of(Trait.LOADS));
    static final List<X87Transfer> ALL = List.of(MOVE, SPILL, RELOAD);

    private final X86Row pop;
    private final X86Row push;

    private X87Transfer(String name, X86Row pop, X86Row push, Set<Trait> traits) {
        super(name, operands(pop, push), traits, List.of());
        this.pop = pop;
        this.push = push;
    }

    private static List<OperandInfo> operands(X86Row... rows) {
        List<OperandInfo> operands = new ArrayList<>();
        for (X86Row row : rows) {
            for (int i = 0; i < row.operandCount(); i++) {
                operands.add(row.operand(i));
            }
        }
        return operands;
    }

    @Override
    public void expand(MachineInstr instr, MachineIRBuilder builder) {
        builder.emit(push, Arrays.copyOfRange(instr.operands(), pop.operandCount(), instr.operandCount()));
        builder.emit(pop, Arrays.copyOf(instr.operands(), pop.operandCount()));
    }
}
