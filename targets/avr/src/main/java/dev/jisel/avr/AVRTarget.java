package dev.jisel.avr;

import dev.jisel.calllowering.CallLowering;
import dev.jisel.calllowering.abi.CAbi;
import dev.jisel.codegen.spi.Encoder;
import dev.jisel.codegen.spi.FrameLowering;
import dev.jisel.codegen.spi.InstrInfo;
import dev.jisel.codegen.spi.ModuleConventions;
import dev.jisel.codegen.spi.Target;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.codegen.spi.TargetOptions;
import dev.jisel.codegen.spi.Toolchain;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.InputError;
import dev.jisel.irtranslator.TargetLowering;
import dev.jisel.isel.PatternTable;
import dev.jisel.legalizer.LegalizerInfo;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.LLT;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.RegisterInfo;
import java.util.List;
import java.util.stream.Stream;

/** The ATmega1284P, with avr-gcc's conventions. */
public final class AVRTarget implements Target {
    private static final List<String> PROCESSORS = List.of("atmega1284p", "atmega1284", "avr51");

    @Override
    public List<String> architectures() {
        return List.of("avr");
    }

    @Override
    public String description() {
        return "AVR: the ATmega1284P";
    }

    @Override
    public TargetMachine createMachine(TargetOptions options) {
        if (!options.cpu().isEmpty() && !PROCESSORS.contains(options.cpu())) {
            throw new InputError("the processor '" + options.cpu() + "' is not supported; the AVR processors are: "
                    + String.join(", ", PROCESSORS));
        }
        return new Machine(
                new DataLayout("e-P1-p:16:8-i8:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8:16-a:8"),
                AVRRegisters.INFO,
                Stream.concat(AVRInstructions.ALL.stream(), AVRNodes.ALL.stream())
                        .toList(),
                new AVRCallLowering(),
                new Lowering(),
                new AVRLegalizerInfo(),
                AVRPatterns.create(),
                new AVRInstrInfo(),
                new AVRFrameLowering(),
                new AVREncoder(),
                new AVRModuleConventions());
    }

    private static final class Lowering implements TargetLowering {
        @Override
        public boolean hasAddressSpace(int addressSpace) {
            return addressSpace <= AVRLegalizerInfo.FLASH.addressSpace();
        }

        @Override
        public String codeModifier() {
            return AVRModuleConventions.WORD_ADDRESS;
        }

        @Override
        public boolean realignsFrames() {
            return false;
        }
    }

    private record Machine(
            DataLayout dataLayout,
            RegisterInfo registers,
            List<InstrDesc> instructions,
            CallLowering callLowering,
            TargetLowering targetLowering,
            LegalizerInfo legalizerInfo,
            PatternTable patterns,
            InstrInfo instrInfo,
            FrameLowering frameLowering,
            Encoder encoder,
            ModuleConventions moduleConventions)
            implements TargetMachine {
        @Override
        public RegisterClass classOf(LLT type) {
            return AVRRegisters.GPR;
        }

        @Override
        public Toolchain toolchain() {
            return new AVRToolchain(cAbi().layout());
        }

        @Override
        public CAbi cAbi() {
            return new AVRCAbi(dataLayout);
        }
    }
}
