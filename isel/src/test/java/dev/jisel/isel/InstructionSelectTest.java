package dev.jisel.isel;

import static dev.jisel.isel.Shapes.A;
import static dev.jisel.isel.Shapes.B;
import static dev.jisel.isel.Shapes.C;
import static dev.jisel.isel.Shapes.K;
import static dev.jisel.isel.Shapes.any;
import static dev.jisel.isel.Shapes.constant;
import static dev.jisel.isel.Shapes.op;
import static dev.jisel.mir.LLT.S32;
import static dev.jisel.mir.LLT.S64;
import static dev.jisel.mir.Opcode.G_ADD;
import static dev.jisel.mir.Opcode.G_MUL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jisel.ir.InputError;
import dev.jisel.isel.internal.InstructionSelect;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.OperandInfo;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterBank;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.VReg;
import dev.jisel.regbank.RegBankSelect;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class InstructionSelectTest {
    private static final PhysReg R0 = new PhysReg("r0", 0, 0, 1);
    private static final RegisterClass GPR = new RegisterClass("gpr", new RegisterBank("gpr"), 8, List.of(R0));
    private static final InstrDesc ADDI = new InstrDesc(
            "ADDI",
            List.of(OperandInfo.def(GPR), OperandInfo.use(GPR), OperandInfo.of(OperandInfo.Kind.IMMEDIATE)),
            Set.of(),
            List.of());

    private final PatternTable table = new PatternTable();

    /** Selects {@code r0 += number}, and returns the names of the instructions. */
    private List<String> selectAddition(long number) {
        MachineFunction function = new MachineFunction(Symbol.external("f"), 0, LLT.pointer(0, 64));
        MachineIRBuilder builder = new MachineIRBuilder(function).atEnd(function.addBlock());
        VReg value = function.newVReg(S64);
        builder.copy(value, R0);
        builder.copy(R0, builder.add(value, builder.constant(S64, number)));
        RegBankSelect.run(function, type -> GPR);
        InstructionSelect.run(function, table, type -> GPR);
        List<String> names = new ArrayList<>();
        for (MachineInstr instr = function.entry().first(); instr != null; instr = instr.next()) {
            names.add(instr.desc().name());
        }
        return names;
    }

    private void addPatterns() {
        table.select(op(G_ADD, S32, any(A), any(B))).asCopyOf(A);
        table.select(op(G_ADD, S64, op(G_MUL, any(A), any(B)), any(C))).asCopyOf(A);
        table.select(op(G_ADD, S64, any(A), constant(0))).asCopyOf(A);
        table.select(op(G_ADD, S64, any(A), constant(-8, 7, K))).as(ADDI, A, K);
    }

    @Test
    void theFirstPatternThatMatchesWinsAndFoldsItsOperands() {
        addPatterns();
        assertThat(selectAddition(7)).containsExactly("COPY", "ADDI", "COPY");
        assertThat(selectAddition(0)).containsExactly("COPY", "COPY");
    }

    @Test
    void cannotSelectListsEachCandidateAndWhyItFailed() {
        addPatterns();
        assertThatThrownBy(() -> selectAddition(8))
                .isInstanceOfSatisfying(
                        InputError.class,
                        error -> assertThat(error.getMessage().lines())
                                .satisfiesExactly(
                                        line -> assertThat(line)
                                                .isEqualTo("cannot select G_ADD on %2(s64), %0(s64), %1(s64)"),
                                        line -> assertThat(line).endsWith("the operation is not of type s32"),
                                        line -> assertThat(line).endsWith("is not defined by G_MUL"),
                                        line -> assertThat(line).endsWith("is not the constant 0"),
                                        line -> assertThat(line).endsWith("is not the constant -8..7")));
    }

    @Test
    void cannotSelectSaysWhenThereIsNoCandidate() {
        assertThatThrownBy(() -> selectAddition(1)).hasMessageEndingWith("the target has no pattern for G_ADD");
    }
}
