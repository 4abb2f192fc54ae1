package dev.jisel.codegen.internal;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Stage;
import dev.jisel.codegen.internal.regalloc.RegisterAllocator;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.Function;
import dev.jisel.irtranslator.IRTranslator;
import dev.jisel.isel.Combiner;
import dev.jisel.isel.InstructionSelect;
import dev.jisel.legalizer.Legalizer;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.MachineFunction;
import dev.jisel.regbank.RegBankSelect;

/** The way of one function from IR to finished machine code. */
final class Pipeline {
    private static final Stage[] STAGES = Stage.values();

    private final TargetMachine machine;
    private final CompileOptions options;
    private final IRTranslator translator;

    Pipeline(TargetMachine machine, DataLayout layout, CompileOptions options) {
        this.machine = machine;
        this.options = options;
        this.translator = new IRTranslator(layout, machine.callLowering());
    }

    MachineFunction compile(Function source, int number) {
        MachineFunction function = translator.translate(source.readBody(), number);
        for (Stage stage : STAGES) {
            run(stage, function);
        }
        return function;
    }

    private void run(Stage stage, MachineFunction function) {
        switch (stage) {
            case IRTRANSLATOR -> {
                if (options.framePointer() != CompileOptions.FramePointer.NONE) {
                    function.frame()
                            .set(
                                    options.framePointer() == CompileOptions.FramePointer.ALL
                                            ? FrameInfo.Flag.FRAME_POINTER
                                            : FrameInfo.Flag.FRAME_POINTER_IF_CALLS);
                }
            }
            case COMBINE -> {
                if (options.optimize()) {
                    Combiner.run(function, machine.legalizerInfo());
                }
            }
            case LEGALIZER -> Legalizer.run(function, machine.legalizerInfo(), machine.callLowering());
            case REGBANKSELECT -> RegBankSelect.run(function, machine);
            case INSTRUCTION_SELECT -> InstructionSelect.run(function, machine.patterns(), machine);
            case REGALLOC -> RegisterAllocator.run(function, machine, options.verify());
            case PROLOGEPILOG -> {
                if (options.optimize()) {
                    function.blocks().forEach(machine.instrInfo()::peephole);
                }
                BlockPlacement.run(function, machine.instrInfo(), options.optimize());
                PrologEpilog.run(function, machine);
            }
        }
    }
}
