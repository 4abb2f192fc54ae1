package dev.jisel.riscv;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.codegen.spi.AssemblyText;
import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.Toolchain.Tool;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.OperandInfo;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.Symbol;
import dev.jisel.riscv.RISCVRow.Format;
import dev.jisel.testkit.internal.conformance.Assembly;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds each row's bytes against an assembler's, with the operands that compress and with branches of every reach. */
class EncodingTest {
    private static final int TRIES = 250;
    private static final String ADDED = "zba,zbb,zbs,zicond,zfh,zfhmin";
    private static final Set<Format> NEED_A_LINKER = Set.of(Format.ADDRESS, Format.ADDRESS_FROM_TABLE, Format.CALL);

    private final Random random = new Random(1);

    @ParameterizedTest
    @CsvSource({"32, false", "32, true", "64, false", "64, true"})
    void bytesEqualTheAssemblers(int xlen, boolean compressed) {
        RISCVSubtarget subtarget =
                new RISCVSubtarget(xlen, true, true, 64, compressed, 64, false, Set.of(ADDED.split(",")));
        RISCVRegisters registers = new RISCVRegisters(subtarget);
        RISCVEncoder encoder = new RISCVEncoder(subtarget, new RISCVArchitecture(subtarget));
        MachineBasicBlock target = new MachineFunction(Symbol.external("f"), 0, subtarget.pointer()).addBlock();
        Assembly assembly = new Assembly(encoder);
        for (RISCVRow row : new RISCVInstructions(subtarget, registers).all) {
            for (int i = 0; i < TRIES && !NEED_A_LINKER.contains(row.format); i++) {
                MachineInstr instr = instruction(row, subtarget, target);
                AssemblyText text = new AssemblyText();
                CodeBuffer code = new CodeBuffer();
                int reach = row.format == Format.JUMP ? 20 : 12;
                long distance = (random.nextInt() >> (31 - random.nextInt(reach))) * 2L;
                encoder.print(instr, text);
                if (row.format == Format.BRANCH || row.format == Format.JUMP) {
                    encoder.encodeBranch(instr, encoder.branchSize(instr, distance), distance, code);
                } else {
                    encoder.encode(instr, code);
                }
                assembly.add(
                        row.name(),
                        ExtensionsTest.byName(text.toString()).replace(".LBB0_0", Long.toString(distance)),
                        code);
            }
        }
        Tool assembler = new Tool(
                List.of(
                        "llvm-mc-22",
                        "-triple=riscv" + xlen,
                        "-mattr=+m,+a,+f,+d,+" + ADDED.replace(",", ",+") + (compressed ? ",+c" : ""),
                        "-filetype=obj"),
                "llvm-22");
        assertThat(assembly.faults(assembler)).isEmpty();
    }

    private MachineInstr instruction(RISCVRow row, RISCVSubtarget subtarget, MachineBasicBlock target) {
        MachineOperand[] operands = new MachineOperand[row.operandCount()];
        for (int i = 0; i < operands.length; i++) {
            RegisterClass wanted = row.operand(i).registerClass();
            if (wanted == null) {
                operands[i] = row.operand(i).kind() == OperandInfo.Kind.IMMEDIATE
                        ? Imm.of(immediate(row, subtarget))
                        : target;
            } else if (i > 0 && wanted == row.operand(0).registerClass() && random.nextInt(3) == 0) {
                operands[i] = operands[0];
            } else if (i > 0
                    && wanted.name().equals("gpr")
                    && row.format != Format.EXCHANGE_LOOP
                    && random.nextInt(5) == 0) {
                // An assembler would shorten the exchange loop's comparison with zero.

                operands[i] =
                        row.operand(i).kind() == OperandInfo.Kind.ADDRESS ? RISCVRegisters.SP : RISCVRegisters.ZERO;
            } else {
                operands[i] = wanted.registers()
                        .get(random.nextInt(
                                random.nextBoolean() ? 6 : wanted.registers().size()));
            }
        }
        return new MachineInstr(row, row.defCount(), operands);
    }

    private long immediate(RISCVRow row, RISCVSubtarget subtarget) {
        if (row.mnemonic.matches("(s[lr][la]|ror|b...)i(w|.uw)?")) {
            return 1L + random.nextInt(row.mnemonic.endsWith("iw") ? 31 : subtarget.xlen() - 1);
        }
        int bits = row.format == Format.CONSTANT ? subtarget.xlen() : row.format == Format.UPPER ? 20 : 12;
        long value = (random.nextLong() >> (63 - random.nextInt(bits))) & (random.nextBoolean() ? -1 : -8);
        return row.format == Format.UPPER ? value & 0xFFFFF : value;
    }

    @Test
    void constantSequencesGiveTheirValue() {
        for (int i = 0; i < 20_000; i++) {
            long value = ((random.nextLong() >> random.nextInt(64)) << random.nextInt(64)) - random.nextInt(2);
            long register = 0;
            for (RISCVConstants.Step step : RISCVConstants.steps(value, true)) {
                register = switch (step.mnemonic()) {
                    case "lui" -> (int) ((long) step.immediate() << 12);
                    case "addiw" -> (int) (register + step.immediate());
                    case "addi" -> register + step.immediate();
                    case "slli" -> register << step.immediate();
                    default -> register >>> step.immediate();
                };
            }
            assertThat(register).isEqualTo(value);
        }
    }
}
