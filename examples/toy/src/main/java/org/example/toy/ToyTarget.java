package org.example.toy;

import static org.example.toy.ToyRegisters.GPR;

import dev.jisel.calllowering.CallLowering;
import dev.jisel.codegen.spi.Encoder;
import dev.jisel.codegen.spi.FrameLowering;
import dev.jisel.codegen.spi.InstrInfo;
import dev.jisel.codegen.spi.ModuleConventions;
import dev.jisel.codegen.spi.Processors;
import dev.jisel.codegen.spi.Target;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.codegen.spi.TargetOptions;
import dev.jisel.codegen.spi.Toolchain;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Support;
import dev.jisel.irtranslator.TargetLowering;
import dev.jisel.isel.PatternTable;
import dev.jisel.legalizer.LegalizerInfo;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.LLT;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.RegisterInfo;
import java.util.List;

/** Answers to a triple, and puts the parts of the target together. */
public final class ToyTarget implements Target {
    @Override
    public List<String> architectures() {
        return List.of("toy");
    }

    @Override
    public String description() {
        return "a new target, which starts out as RV32I";
    }

    @Override
    public Processors processors() {
        return new Features();
    }

    @Override
    public TargetMachine createMachine(TargetOptions options) {
        if (!options.abi().isEmpty() && !options.abi().equals("ilp32")) {
            throw new InputError("the ABI '" + options.abi() + "' is not supported; ilp32 is");
        }
        return new Machine(
                new DataLayout("e-m:e-p:32:32-i64:64-n32-S128"),
                ToyRegisters.INFO,
                ToyInstructions.ALL,
                new ToyCallLowering(),
                new Lowering(),
                new ToyLegalizerInfo(),
                ToyPatterns.create(),
                new ToyInstrInfo(),
                new ToyFrameLowering(),
                new ToyEncoder(),
                new Linking(),
                new ToyToolchain());
    }

    /** Each component implements the method that has its name. */
    private record Machine(
            DataLayout dataLayout,
            RegisterInfo registers,
            List<? extends InstrDesc> instructions,
            CallLowering callLowering,
            TargetLowering targetLowering,
            LegalizerInfo legalizerInfo,
            PatternTable patterns,
            InstrInfo instrInfo,
            FrameLowering frameLowering,
            Encoder encoder,
            ModuleConventions moduleConventions,
            Toolchain toolchain)
            implements TargetMachine {
        @Override
        public RegisterClass classOf(LLT type) {
            return GPR;
        }
    }

    /** The names for {@code -mcpu} and {@code -mattr}, which clang also writes into the IR. Any other is refused. */
    private static final class Features extends Processors {
        Features() {
            addFeatures(Support.HARMLESS, "the code is the same without it", "32bit i relax");
            addProcessors("generic generic-rv32");
        }
    }

    /** A switch becomes a tree of comparisons, which needs no further instruction. */
    private static final class Lowering implements TargetLowering {
        @Override
        public boolean usesJumpTables() {
            return false;
        }
    }

    /** Programs are linked statically, so that code can hold absolute addresses. */
    private static final class Linking implements ModuleConventions {
        @Override
        public boolean hasSharedObjects() {
            return false;
        }
    }
}
