package dev.jisel.regbank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jisel.ir.DataLayout;
import dev.jisel.ir.Source;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineDescription;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterBank;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.RegisterInfo;
import dev.jisel.mir.VReg;
import dev.jisel.mir.text.MirParser;
import dev.jisel.mir.verifier.MachineVerifier;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RegBankSelectTest {
    private static final PhysReg R0 = new PhysReg("r0", 0, 0, 1);
    private static final PhysReg F0 = new PhysReg("f0", 0, 1, 2);
    private static final RegisterClass WORD = new RegisterClass("word", new RegisterBank("gpr"), 8, List.of(R0));
    private static final RegisterClass REAL = new RegisterClass("real", new RegisterBank("fpr"), 8, List.of(F0));

    /** A phi of integers whose loop computes on them as floats. */
    private static final String LOOP = """
            bb.0:
              successors: %bb.1
              %0:_(s64) = COPY $r0
              %9:_(s1) = G_TRUNC %0
              G_BR %bb.1
            bb.1:
              successors: %bb.1(1), %bb.2(1)
              %1:_(s64) = G_PHI %0, %bb.0, %4, %bb.1
              %2:_(f64) = G_BITCAST %1
              %3:_(f64) = G_FADD %2, %2
              %4:_(s64) = G_BITCAST %3
              G_BRCOND %9, %bb.1
              G_BR %bb.2
            bb.2:
              $r0 = COPY %4
              G_RETURN $r0
            """;

    private static final String SELECT = """
            bb.0:
              %0:_(p0) = COPY $r0
              %1:_(f64) = G_LOAD %0 :: (load 8, align 8)
              %2:_(f64) = COPY $f0
              %3:_(s1) = G_IMPLICIT_DEF
              %4:_(f64) = G_SELECT %3, %1, %2
              G_STORE %4, %0 :: (store 8, align 8)
              G_RETURN
            """;

    private static final class Machine implements MachineDescription, RegisterBankInfo {
        final BankMappings table = new BankMappings();

        Machine(int copyCost) {
            table.share(LLT.S64, WORD, LLT.F64, REAL, copyCost);
            table.forOp(Opcode.G_SELECT, LLT.F64, 4).or(1, WORD.bank());
        }

        @Override
        public RegisterClass classOf(LLT type) {
            return type.isFloat() ? REAL : WORD;
        }

        @Override
        public BankMappings bankMappings() {
            return table;
        }

        @Override
        public DataLayout dataLayout() {
            return new DataLayout("e");
        }

        @Override
        public RegisterInfo registers() {
            return new RegisterInfo(
                    List.of(R0, F0), List.of(WORD.bank(), REAL.bank()), List.of(WORD, REAL), List.of(), R0, R0);
        }

        @Override
        public List<InstrDesc> instructions() {
            return List.of();
        }

        MachineFunction select(String body, boolean optimize) {
            String text =
                    "# jisel MIR version 2\n--- |\n  define void @f() { unreachable }\n...\n---\nname: @f\nbody: |\n"
                            + body + "...\n";
            MachineFunction function = new MirParser(new Source("test.mir", text.getBytes(StandardCharsets.UTF_8)))
                    .functions(this)
                    .get(0);
            RegBankSelect.run(function, this, optimize);
            verify(function);
            return function;
        }

        void verify(MachineFunction function) {
            MachineVerifier.verify(function, this, instr -> true, instr -> RegBankSelect.fault(instr, this));
        }
    }

    /** The block of each copy from one bank to the other. */
    private static List<Integer> crossings(MachineFunction function) {
        List<Integer> blocks = new ArrayList<>();
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                if (instr.opcode() == Opcode.COPY
                        && instr.operand(0) instanceof VReg to
                        && instr.operand(1) instanceof VReg from
                        && to.bank() != from.bank()) {
                    blocks.add(block.id());
                }
            }
        }
        return blocks;
    }

    @Test
    void aPhiWebCrossesOutsideItsLoop() {
        assertThat(crossings(new Machine(2).select(LOOP, false))).containsExactly(1, 1);
        assertThat(crossings(new Machine(2).select(LOOP, true))).containsExactly(0, 2);
    }

    @Test
    void theCostOfACopyDecidesWhetherARepairPays() {
        MachineFunction cheap = new Machine(2).select(SELECT, true);
        assertThat(List.of(cheap.vreg(1).bank(), cheap.vreg(4).bank())).containsOnly(WORD.bank());
        assertThat(crossings(cheap)).hasSize(1);
        MachineFunction dear = new Machine(3).select(SELECT, true);
        assertThat(List.of(dear.vreg(1).bank(), dear.vreg(4).bank())).containsOnly(REAL.bank());
        assertThat(crossings(dear)).isEmpty();
    }

    @Test
    void theVerifierFindsAMissingRepair() {
        Machine machine = new Machine(2);
        MachineFunction function = machine.select(SELECT, false);
        function.vreg(1).setBank(WORD.bank());
        assertThatThrownBy(() -> machine.verify(function)).hasMessageContainingAll("G_SELECT", "no mapping");
    }
}
