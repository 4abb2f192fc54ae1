package dev.jisel.riscv;

import dev.jisel.codegen.spi.AssemblyText;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.SymbolRef;
import java.util.List;

/** Prints instructions from their rows. */
final class RISCVPrinter {
    private RISCVPrinter() {}

    private static String name(MachineInstr instr, int operand) {
        return ((PhysReg) instr.operand(operand)).name();
    }

    static void print(MachineInstr instr, RISCVSubtarget subtarget, AssemblyText out) {
        RISCVRow row = (RISCVRow) instr.desc();
        switch (row.format) {
            case FIXED -> out.add(row.mnemonic).add(row.suffix);
            case SKIP_MOVE ->
                out.add(row.mnemonic + "\t" + name(instr, 3) + ", " + name(instr, 4) + ", 2f\n\t")
                        .add(
                                !RISCVRegisters.isFloat((PhysReg) instr.operand(0))
                                        ? "mv"
                                        : subtarget.flen() == 64 ? "fmv.d" : "fmv.s")
                        .add("\t" + name(instr, 0) + ", " + name(instr, 2) + "\n2:");
            case SPELLED_OUT ->
                out.add(".insn\tr " + (row.bits & 0x7F) + ", " + ((row.bits >> 12) & 7) + ", " + (row.bits >>> 25)
                                + ", ")
                        .add(name(instr, 0) + ", " + name(instr, 1) + ", " + name(instr, 2) + "\t# " + row.mnemonic);
            case ATOMIC ->
                out.add(row.mnemonic + "\t" + name(instr, 0) + ", " + name(instr, 2) + ", (" + name(instr, 1) + ")");
            case EXCHANGE_LOOP ->
                out.add(String.format(
                        "1: lr%1$s.aqrl\t%2$s, (%3$s)\n\tbne\t%2$s, %4$s, 2f\n\tsc%1$s.aqrl\t%6$s, %5$s, (%3$s)\n\tbnez\t%6$s, 1b\n2:",
                        row.mnemonic,
                        name(instr, 0),
                        name(instr, 1),
                        name(instr, 2),
                        name(instr, 3),
                        RISCVRegisters.SCRATCH.name()));
            case LOAD, STORE ->
                out.add(row.mnemonic)
                        .add("\t")
                        .add(name(instr, 0))
                        .add(", ")
                        .add(instr.imm(2))
                        .add("(")
                        .add(name(instr, 1))
                        .add(")");
            case INDIRECT, CALL -> {
                if (instr.use(0) instanceof SymbolRef callee
                        && callee.modifier().equals(RISCVEncoder.THROUGH_TABLE)) {
                    callThroughTable(row.is(InstrDesc.Trait.CALL), callee, subtarget, out);
                } else {
                    operand(instr.use(0), out.add(row.mnemonic).add("\t"));
                }
            }
            case CONSTANT -> constant(name(instr, 0), RISCVConstants.steps(instr.imm(1), subtarget.is64()), out);
            case ADDRESS, ADDRESS_FROM_TABLE -> {
                boolean direct = row.format == RISCVRow.Format.ADDRESS;
                String modifier = ((SymbolRef) instr.use(0)).modifier();
                String register = name(instr, 0);
                operand(
                        instr.use(0),
                        out.add("1: auipc\t")
                                .add(register)
                                .add(", %")
                                .add(!modifier.isEmpty() ? modifier : direct ? "pcrel_hi" : "got_pcrel_hi")
                                .add("("));
                out.add(")\n\t")
                        .add(row.mnemonic)
                        .add("\t")
                        .add(register)
                        .add(
                                row.bits == RISCVInstructions.OP_IMM
                                        ? ", " + register + ", %pcrel_lo(1b)"
                                        : ", %pcrel_lo(1b)(" + register + ")");
            }
            default -> {
                out.add(row.mnemonic);
                for (int i = 0; i < instr.operandCount(); i++) {
                    operand(instr.operand(i), out.add(i == 0 ? "\t" : ", "));
                }
                out.add(row.suffix);
            }
        }
    }

    private static void callThroughTable(
            boolean returns, SymbolRef callee, RISCVSubtarget subtarget, AssemblyText out) {
        String through = (returns ? RISCVRegisters.RA : RISCVRegisters.T1).name();
        operand(callee, out.add("1: auipc\t" + through + ", %got_pcrel_hi("));
        out.add(")\n\t" + (subtarget.is64() ? "ld\t" : "lw\t") + through + ", %pcrel_lo(1b)(" + through + ")\n\t");
        out.add((returns ? "jalr\t" : "jr\t") + through);
    }

    static void printFarBranch(MachineInstr branch, AssemblyText out) {
        RISCVRow row = (RISCVRow) branch.desc();
        boolean conditional = row.format == RISCVRow.Format.BRANCH;
        if (conditional) {
            out.add(RISCVInstructions.branchName((row.bits >> 12) ^ 1))
                    .add("\t")
                    .add(name(branch, 0))
                    .add(", ")
                    .add(name(branch, 1))
                    .add(", 2f\n\t");
        }
        out.add("jump\t")
                .label(branch.block(branch.operandCount() - 1))
                .add(", ")
                .add(RISCVRegisters.SCRATCH.name())
                .add(conditional ? "\n2:" : "");
    }

    private static void constant(String register, List<RISCVConstants.Step> steps, AssemblyText out) {
        for (int i = 0; i < steps.size(); i++) {
            RISCVConstants.Step step = steps.get(i);
            out.add(i == 0 ? "" : "\n\t")
                    .add(step.mnemonic())
                    .add("\t")
                    .add(register)
                    .add(", ");
            out.add(step.bits() == RISCVInstructions.OP_LUI ? "" : i == 0 ? "zero, " : register + ", ")
                    .add(step.immediate());
        }
    }

    private static void operand(MachineOperand operand, AssemblyText out) {
        if (operand instanceof PhysReg register) {
            out.add(register.name());
        } else if (operand instanceof MachineBasicBlock block) {
            out.label(block);
        } else if (operand instanceof SymbolRef symbol) {
            out.name(symbol.symbol().name()).offset(symbol.offset());
        } else {
            out.add(((MachineOperand.Imm) operand).value());
        }
    }
}
