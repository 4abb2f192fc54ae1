package dev.jisel.x86;

import dev.jisel.codegen.spi.PseudoInstruction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.OperandInfo;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An instruction whose flags are its point, with a {@code setcc} behind it. The flag is the first result, and the condition the last use. */
final class FlagResult extends PseudoInstruction {
    /** By the row that sets the flags. */
    static final Map<X86Row, FlagResult> ALL = all();

    private final X86Row row;

    private FlagResult(X86Row row) {
        super(row.name() + "_SETCC", operands(row), row.traits(), List.of());
        this.row = row;
    }

    private static List<OperandInfo> operands(X86Row row) {
        List<OperandInfo> operands = new ArrayList<>(List.of(OperandInfo.def(X86Registers.GR64)));
        for (int i = 0; i < row.operandCount(); i++) {
            operands.add(row.operand(i));
        }
        operands.add(X86Row.CC.info());
        return operands;
    }

    private static Map<X86Row, FlagResult> all() {
        VexForms.buildRows();
        Map<X86Row, FlagResult> all = new LinkedHashMap<>();
        for (String key : "ptest vtestps vtestpd pcmpestri pcmpistri rdrandw rdrandl rdrandq rdseedw rdseedl rdseedq"
                .split(" ", -1)) {
            X86Row row = LaterInstructions.get(key);
            all.put(row, new FlagResult(row));
            if (row.wide != null) {
                all.put(row.wide, new FlagResult(row.wide));
            }
        }
        return all;
    }

    @Override
    public void expand(MachineInstr instr, MachineIRBuilder builder) {
        int last = instr.operandCount() - 1;
        builder.emit(row, Arrays.copyOfRange(instr.operands(), 1, last));
        builder.emit(X86Instructions.SETCC, instr.operand(0), instr.operand(last));
    }
}
