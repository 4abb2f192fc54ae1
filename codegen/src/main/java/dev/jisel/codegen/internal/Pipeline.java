package dev.jisel.codegen.internal;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Selector;
import dev.jisel.codegen.Stage;
import dev.jisel.codegen.internal.emit.EntryRoom;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.dag.internal.SelectionDAGISel;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.Function;
import dev.jisel.ir.FunctionBody;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Names;
import dev.jisel.irtranslator.internal.IRTranslator;
import dev.jisel.isel.internal.Combiner;
import dev.jisel.isel.internal.InstructionSelect;
import dev.jisel.legalizer.Legalizer;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Origin;
import dev.jisel.mir.internal.FlagFlow;
import dev.jisel.mir.verifier.MachineVerifier;
import dev.jisel.regalloc.internal.AllocationTarget;
import dev.jisel.regalloc.internal.RegisterAllocator;
import dev.jisel.regbank.RegBankSelect;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Takes functions of one subtarget through its {@link Passes}, and tells the listener. */
final class Pipeline {
    private final TargetMachine machine;
    private final CompileOptions options;
    private final Passes passes;
    private final int stop;
    private final IRTranslator translator;
    private final AllocationTarget allocation;
    private final @Nullable SelectionDAGISel dag;
    private final Logger[] loggers = new Logger[Stage.values().length];

    Pipeline(TargetMachine machine, DataLayout layout, boolean sharedObject, Origin module, CompileOptions options) {
        this.machine = machine;
        this.options = options;
        this.passes = new Passes(machine);
        this.stop = options.stop() == null ? passes.count() : passes.place(options.stop());
        this.translator = new IRTranslator(
                layout,
                machine.callLowering(),
                machine.targetLowering(),
                machine.legalizerInfo()::isLegal,
                sharedObject,
                module,
                options.optimize());
        this.allocation = new AllocationTarget(machine.registers(), machine.instrInfo());
        this.dag = options.selector() == Selector.DAG
                ? new SelectionDAGISel(
                        translator,
                        machine.callLowering(),
                        machine.legalizerInfo(),
                        machine.patterns(),
                        machine,
                        options.loggers())
                : null;
        if (stop == 0) {
            throw new InputError("there is no MIR " + options.stop());
        }
        if (dag != null && stop < passes.placeAfter(StandardPass.SELECT)) {
            throw new InputError("the SelectionDAG selector has no MIR before the end of " + Stage.INSTRUCTION_SELECT);
        }
        for (Stage stage : Stage.values()) {
            loggers[stage.ordinal()] = options.loggers().getLogger(stage.loggerName());
        }
    }

    TargetMachine machine() {
        return machine;
    }

    private void run(StandardPass pass, MachineFunction function) {
        switch (pass) {
            case IRTRANSLATOR -> throw new IllegalStateException("the translator makes functions, and takes none");
            case REDUCE_STRENGTH -> StrengthReduction.run(function, machine.instrInfo());
            case REBASE_COUNTERS -> Steps.run(function);
            case DEFER -> Deferral.run(function);
            case COMBINE -> Combiner.run(function, machine.legalizerInfo());
            case LEGALIZER ->
                Legalizer.run(function, machine.legalizerInfo(), machine.callLowering(), loggers[pass.stage.ordinal()]);
            case REGBANKSELECT -> RegBankSelect.run(function, machine, options.optimize());
            case SINK -> Sinking.run(function);
            case SELECT -> InstructionSelect.run(function, machine.patterns(), machine);
            case HOIST_CONSTANTS -> ConstantHoisting.run(function, machine.instrInfo());
            case FUSE -> function.blocks().forEach(machine.instrInfo()::fuse);
            case SHRINK_WRAP -> ShrinkWrapping.run(function, machine);
            case ALLOCATE ->
                RegisterAllocator.run(
                        function,
                        allocation,
                        new FrameRegisters(function, machine).reserved(),
                        options.optimize(),
                        options.verify());
            case EXPAND_PSEUDOS -> PseudoExpansion.run(function);
            case PEEPHOLE -> function.blocks().forEach(machine.instrInfo()::peephole);
            case MERGE_TAILS -> TailMerging.run(function, machine);
            case PLACE_BLOCKS -> BlockPlacement.run(function, machine.instrInfo());
            case COPY_DISPATCH -> DispatchCopying.run(function, machine.instrInfo());
            case FRAME -> PrologEpilog.run(function, machine, allocation, options.optimize());
            case FALLTHROUGH -> Fallthrough.run(function, machine.instrInfo(), options.optimize());
            case PATCH_SITES -> {
                Sites.finish(function, machine);
                EntryRoom.addPatch(function, machine.encoder());
            }
        }
    }

    MachineFunction compile(Function source, int number) {
        if (options.start() != null && passes.place(options.start()) > 0) {
            throw new InputError("starting " + options.start() + " needs MIR input, and this is IR");
        }
        long start = System.nanoTime();
        FunctionBody body = source.readBody();
        long parsed = System.nanoTime();
        options.listener().timed("parse", parsed - start);
        MachineFunction function = dag == null
                ? translator.translate(body, number)
                : dag.select(body, number, options.optimize(), (phase, time, blocks) -> {
                    options.listener().timed(phase.toString(), time);
                    options.listener().finished(source.name(), phase, blocks);
                });
        if (options.framePointer() != CompileOptions.FramePointer.NONE) {
            function.frame()
                    .set(
                            options.framePointer() == CompileOptions.FramePointer.ALL
                                    ? FrameInfo.Flag.FRAME_POINTER
                                    : FrameInfo.Flag.FRAME_POINTER_IF_CALLS);
        }
        int place = passes.placeAfter(dag == null ? StandardPass.IRTRANSLATOR : StandardPass.SELECT);
        // The DAG's time is told phase by phase.
        finished(place, dag == null ? System.nanoTime() - parsed : 0, function, null);
        return runFrom(place, function);
    }

    /** Goes on with a function that was read from MIR text, where a fault is the input's. */
    MachineFunction resume(MachineFunction function) {
        int place = passes.resumption(function, options.start());
        if (dag != null && place < passes.placeAfter(StandardPass.SELECT)) {
            throw new InputError("the SelectionDAG selector reads IR, and this is generic MIR");
        }
        if (stop < place) {
            throw new InputError(
                    "@" + Names.quoted(function.symbol().name()) + " is already past " + passes.nameBefore(stop));
        }
        verify(function);
        PhysicalRegisters.run(function, machine);
        return runFrom(place, function);
    }

    private MachineFunction runFrom(int first, MachineFunction function) {
        for (int i = first; i < stop; i++) {
            Passes.Step step = passes.get(i);
            FlagFlow flags = options.verify() ? new FlagFlow(function) : null;
            long time = 0;
            if (options.optimize() || !step.isOptimization()) {
                long start = System.nanoTime();
                if (step.standard() != null) {
                    run(step.standard(), function);
                } else {
                    Objects.requireNonNull(step.added()).run(function, machine);
                    function.controlFlowChanged();
                }
                time = System.nanoTime() - start;
            }
            finished(i + 1, time, function, flags);
        }
        return function;
    }

    /** A function has come to a place in the list. The flags are as they flowed before the last pass. */
    private void finished(int place, long nanoseconds, MachineFunction function, @Nullable FlagFlow flags) {
        Interruption.check();
        Passes.Step step = passes.get(place - 1);

        boolean endsStage = passes.endsStage(place);
        function.setLastPass(endsStage ? null : step.name());
        if (nanoseconds > 0) {
            options.listener().timed(step.stage().toString(), nanoseconds);
        }
        options.listener().passFinished(step.stage(), step.name(), nanoseconds, function, machine);
        if (endsStage) {
            trace(loggers[step.stage().ordinal()], function);
            options.listener().finished(step.stage(), function, machine);
        }
        if (options.verify()) {
            long start = System.nanoTime();
            try {
                verify(function);
                if (flags != null) {
                    flags.checkKept(function, machine);
                }
            } catch (InputError fault) {
                throw new IllegalStateException("bad MIR after " + step.name() + " " + fault.getMessage(), fault);
            }
            options.listener().timed("verify", System.nanoTime() - start);
        }
    }

    private static void trace(Logger log, MachineFunction function) {
        if (!log.isDebugEnabled()) {
            return;
        }
        int instructions = 0;
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                instructions++;
            }
        }
        log.debug(
                "@{}: {} blocks, {} instructions, {} stack objects",
                Names.quoted(function.symbol().name()),
                function.blocks().size(),
                instructions,
                function.frame().objects().size());
    }

    private void verify(MachineFunction function) {
        MachineVerifier.verify(
                function, machine, machine.legalizerInfo()::isLegal, instr -> RegBankSelect.fault(instr, machine));
    }
}
