package dev.jisel.avr;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.calllowering.abi.CType;
import dev.jisel.calllowering.abi.Signature;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.spi.ExtendedMachine;
import dev.jisel.codegen.spi.MachinePass;
import dev.jisel.codegen.spi.PassList;
import dev.jisel.codegen.spi.Target;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.codegen.spi.TargetOptions;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.testkit.Tools;
import dev.jisel.testkit.abi.CrossCheck;
import dev.jisel.testkit.abi.Mismatch;
import dev.jisel.testkit.abi.Peer;
import dev.jisel.testkit.abi.Report;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A callee must preserve r8 to r17 whether or not they carry arguments. */
class PreservedRegistersTest {
    private static final class Forget implements MachinePass {
        @Override
        public String name() {
            return "forget";
        }

        @Override
        public void run(MachineFunction function, TargetMachine machine) {
            for (MachineBasicBlock block : function.blocks()) {
                for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                    if (instr.desc() == AVRInstructions.POP
                            && AVRRegisters.range(8, 17).contains(instr.operand(0))) {
                        instr.setOperand(0, AVRRegisters.TMP);
                    }
                }
            }
        }
    }

    private static final class Forgetful implements Target {
        @Override
        public List<String> architectures() {
            return List.of("avr");
        }

        @Override
        public String description() {
            return "AVR that restores only r2 to r7";
        }

        @Override
        public TargetMachine createMachine(TargetOptions options) {
            return new ExtendedMachine(new AVRTarget().createMachine(options)) {
                @Override
                public void addPasses(PassList passes) {
                    passes.insertAfter("frame", new Forget());
                }
            };
        }
    }

    private static Report check(Target target) {
        CrossCheck check =
                new CrossCheck(CompileOptions.DEFAULT.withTriple("avr"), List.of(target), Peer.GCC, Peer.JISEL, false);
        Tools.require(check.missingTools().isEmpty(), String.join("; ", check.missingTools()));
        return check.checkC(List.of(Signature.of(CType.Scalar.VOID, Collections.nCopies(3, CType.Scalar.LONG_LONG))));
    }

    @Test
    void theCrossCheckSeesACalleeThatDoesNot() {
        assertThat(check(new AVRTarget()).agreed()).isEqualTo(1);
        assertThat(check(new Forgetful()).mismatches()).singleElement().satisfies(mismatch -> {
            assertThat(mismatch.kind()).isEqualTo(Mismatch.Kind.CALLEE_SAVED);
            assertThat(mismatch.message()).containsPattern("preserve r(8|9|1[0-7])$");
        });
    }
}
