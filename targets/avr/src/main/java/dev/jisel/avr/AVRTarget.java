package dev.jisel.avr;

import dev.jisel.calllowering.CallLowering;
import dev.jisel.calllowering.abi.CAbi;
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
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The classic AVR cores, with avr-gcc's conventions. */
public final class AVRTarget implements Target {

    @Override
    public List<String> architectures() {
        return List.of("avr");
    }

    @Override
    public String description() {
        return "8-bit AVR: the classic ATmega and ATtiny processors";
    }

    @Override
    public Processors processors() {
        return AVRProcessors.TABLE;
    }

    @Override
    public TargetMachine createMachine(TargetOptions options) {
        AVRSubtarget subtarget = AVRSubtarget.of(options);
        return new Machine(
                new DataLayout("e-P1-p:16:8-i8:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8:16-a:8"),
                AVRRegisters.INFO,
                Stream.concat(AVRInstructions.ALL.stream(), AVRNodes.ALL.stream())
                        .toList(),
                new AVRCallLowering(),
                new AVRTargetLowering(),
                new AVRLegalizerInfo(subtarget),
                AVRPatterns.create(),
                new AVRInstrInfo(),
                new AVRFrameLowering(subtarget),
                new AVREncoder(subtarget),
                new AVRModuleConventions(subtarget),
                options.cpu());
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
            ModuleConventions moduleConventions,
            String processor)
            implements TargetMachine {
        @Override
        public RegisterClass classOf(LLT type) {
            return AVRRegisters.GPR;
        }

        @Override
        public void addPasses(PassList passes) {
            passes.insertAfter("select", new AVRPortBits());
        }

        @Override
        public @Nullable Toolchain toolchain() {
            return AVRToolchain.of(processor, cAbi().layout());
        }

        @Override
        public CAbi cAbi() {
            return new AVRCAbi(dataLayout);
        }
    }
}
