package dev.jisel.riscv;

import dev.jisel.calllowering.CallLowering;
import dev.jisel.calllowering.abi.CAbi;
import dev.jisel.codegen.spi.Encoder;
import dev.jisel.codegen.spi.FrameLowering;
import dev.jisel.codegen.spi.InstrInfo;
import dev.jisel.codegen.spi.Processors;
import dev.jisel.codegen.spi.Target;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.codegen.spi.TargetOptions;
import dev.jisel.codegen.spi.Toolchain;
import dev.jisel.ir.DataLayout;
import dev.jisel.irtranslator.TargetLowering;
import dev.jisel.isel.PatternTable;
import dev.jisel.legalizer.LegalizerInfo;
import dev.jisel.mir.LLT;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.RegisterInfo;
import dev.jisel.regbank.BankMappings;
import java.util.List;

/** RV64 and RV32 on ELF systems. */
public final class RISCVTarget implements Target {
    @Override
    public List<String> architectures() {
        return List.of("riscv64", "riscv32", "riscv64gc", "riscv32gc");
    }

    @Override
    public String description() {
        return "RISC-V with any of M, A, F, D, C, Zba, Zbb, Zbs, Zicond and Zfh";
    }

    @Override
    public Processors processors() {
        return RISCVProcessors.TABLE;
    }

    @Override
    public TargetMachine createMachine(TargetOptions options) {
        RISCVSubtarget subtarget = RISCVSubtarget.of(options);
        RISCVRegisters registers = new RISCVRegisters(subtarget);
        RISCVInstructions rows = new RISCVInstructions(subtarget, registers);
        RISCVInstrInfo instrInfo = new RISCVInstrInfo(rows, registers);
        DataLayout layout = new DataLayout(
                subtarget.is64() ? "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128" : "e-m:e-p:32:32-i64:64-n32-S128");
        CallLowering calls = new RISCVCallLowering(subtarget, registers, rows);
        return new Machine(
                layout,
                registers.info,
                rows.all,
                calls,
                new RISCVTargetLowering(subtarget, rows, registers, calls),
                new RISCVLegalizerInfo(subtarget, rows),
                RISCVFloatPatterns.mappings(subtarget, registers),
                RISCVPatterns.create(subtarget, rows, registers),
                instrInfo,
                new RISCVFrameLowering(subtarget, rows, registers),
                new RISCVEncoder(subtarget, new RISCVArchitecture(subtarget)),
                registers,
                subtarget);
    }

    private record Machine(
            DataLayout dataLayout,
            RegisterInfo registers,
            List<RISCVRow> instructions,
            CallLowering callLowering,
            TargetLowering targetLowering,
            LegalizerInfo legalizerInfo,
            BankMappings bankMappings,
            PatternTable patterns,
            InstrInfo instrInfo,
            FrameLowering frameLowering,
            Encoder encoder,
            RISCVRegisters classes,
            RISCVSubtarget subtarget)
            implements TargetMachine {
        @Override
        public String abi() {
            return subtarget.abi();
        }

        @Override
        public CAbi cAbi() {
            return new RISCVCAbi(subtarget, dataLayout);
        }

        @Override
        public Toolchain toolchain() {
            return new RISCVToolchain(subtarget, cAbi().layout());
        }

        @Override
        public RegisterClass classOf(LLT type) {
            return type.isFloat() ? classes.fpr : classes.gpr;
        }
    }
}
