package dev.jisel.aarch64;

import dev.jisel.calllowering.CallLowering;
import dev.jisel.codegen.spi.Encoder;
import dev.jisel.codegen.spi.FrameLowering;
import dev.jisel.codegen.spi.InstrInfo;
import dev.jisel.codegen.spi.ModuleConventions;
import dev.jisel.codegen.spi.PassList;
import dev.jisel.codegen.spi.Processors;
import dev.jisel.codegen.spi.Target;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.codegen.spi.TargetOptions;
import dev.jisel.codegen.spi.Toolchain;
import dev.jisel.ir.DataLayout;
import dev.jisel.irtranslator.TargetLowering;
import dev.jisel.isel.PatternTable;
import dev.jisel.legalizer.LegalizerInfo;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.LLT;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.RegisterInfo;
import dev.jisel.regbank.BankMappings;
import java.util.List;

/** Little-endian AArch64 on ELF systems. */
public final class AArch64Target implements Target {
    @Override
    public List<String> architectures() {
        return List.of("aarch64", "arm64");
    }

    @Override
    public String description() {
        return "64-bit Arm with NEON and AAPCS64";
    }

    @Override
    public Processors processors() {
        return AArch64Processors.TABLE;
    }

    @Override
    public TargetMachine createMachine(TargetOptions options) {
        AArch64Subtarget subtarget = AArch64Subtarget.of(options);
        CallLowering calls = new AArch64CallLowering(subtarget);
        AArch64LegalizerInfo rules = new AArch64LegalizerInfo(subtarget);
        return new Machine(
                new DataLayout(
                        "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"),
                AArch64Registers.INFO,
                calls,
                new AArch64TargetLowering(subtarget, calls, rules),
                rules,
                AArch64FloatPatterns.mappings(),
                AArch64Patterns.create(),
                new AArch64InstrInfo(),
                new AArch64FrameLowering(),
                new AArch64Encoder(subtarget),
                new BranchProtection.Claims(),
                subtarget);
    }

    private record Machine(
            DataLayout dataLayout,
            RegisterInfo registers,
            CallLowering callLowering,
            TargetLowering targetLowering,
            LegalizerInfo legalizerInfo,
            BankMappings bankMappings,
            PatternTable patterns,
            InstrInfo instrInfo,
            FrameLowering frameLowering,
            Encoder encoder,
            ModuleConventions moduleConventions,
            AArch64Subtarget subtarget)
            implements TargetMachine {
        /** The patterns have built the rows for scalars. */
        @Override
        public List<InstrDesc> instructions() {
            AArch64Atomics.buildRows();
            Neon.buildRows();
            return Family.allRows();
        }

        @Override
        public void addPasses(PassList passes) {
            passes.insertAfter("frame", new AccessJoining());
            passes.insertAfter("patch-sites", new BranchProtection());
        }

        @Override
        public AArch64CAbi cAbi() {
            return new AArch64CAbi(dataLayout);
        }

        @Override
        public Toolchain toolchain() {
            return new AArch64Toolchain(subtarget, cAbi());
        }

        @Override
        public RegisterClass classOf(LLT type) {
            return AArch64Registers.classOf(type);
        }
    }
}
