package dev.jisel.codegen.internal;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Selector;
import dev.jisel.codegen.Stage;
import dev.jisel.codegen.internal.regalloc.RegisterAllocator;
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
import dev.jisel.mir.MachineFunction.Property;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.verifier.MachineVerifier;
import dev.jisel.regbank.RegBankSelect;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** The way of one function from IR to finished machine code. */
final class Pipeline {
    private static final Stage[] STAGES = Stage.values();
    private static final String[] NAMES =
            Arrays.stream(STAGES).map(Stage::toString).toArray(String[]::new);

    private final TargetMachine machine;
    private final CompileOptions options;
    private final IRTranslator translator;
    private final @Nullable SelectionDAGISel dag;
    private final Logger[] loggers = new Logger[STAGES.length];

    Pipeline(TargetMachine machine, DataLayout layout, boolean sharedObject, CompileOptions options) {
        this.machine = machine;
        this.options = options;
        this.translator = new IRTranslator(
                layout,
                machine.callLowering(),
                machine.targetLowering(),
                machine.legalizerInfo()::isLegal,
                sharedObject);
        this.dag = options.selector() == Selector.DAG
                ? new SelectionDAGISel(
                        translator,
                        machine.callLowering(),
                        machine.legalizerInfo(),
                        machine.patterns(),
                        machine,
                        options.loggers())
                : null;
        Stage stop = options.stopAfter();
        if (dag != null && stop != null && stop.compareTo(Stage.INSTRUCTION_SELECT) < 0) {
            throw new InputError("the SelectionDAG selector has no MIR before the end of " + Stage.INSTRUCTION_SELECT);
        }
        for (Stage stage : STAGES) {
            loggers[stage.ordinal()] = options.loggers().getLogger(stage.loggerName());
        }
    }

    TargetMachine machine() {
        return machine;
    }

    MachineFunction compile(Function source, int number) {

        long start = System.nanoTime();
        FunctionBody body = source.readBody();
        long parsed = System.nanoTime();
        options.listener().timed("parse", parsed - start);
        if (dag != null) {
            MachineFunction function = dag.select(body, number, options.optimize(), (phase, time, blocks) -> {
                options.listener().timed(phase.toString(), time);
                options.listener().finished(source.name(), phase, blocks);
            });
            chooseFramePointer(function);
            finished(Stage.INSTRUCTION_SELECT, function);
            return runFrom(Stage.REGALLOC.ordinal(), function);
        }
        MachineFunction function = translator.translate(body, number);
        options.listener().timed(NAMES[0], System.nanoTime() - parsed);
        return runFrom(0, function);
    }

    /** Goes on with a function that was read from MIR text, where a fault is the input's. */
    MachineFunction resume(MachineFunction function) {
        int first = stagesDone(function.properties());
        if (dag != null && first <= Stage.INSTRUCTION_SELECT.ordinal()) {
            throw new InputError("the SelectionDAG selector reads IR, and this is generic MIR");
        }
        Stage stated = options.startAfter();
        Stage stop = options.stopAfter();
        String subject = "@" + Names.quoted(function.symbol().name());
        if (first < 0) {
            throw new InputError("no stage leaves the properties that " + subject + " has");
        }
        // Combining leaves no property to tell by.
        if (stated == Stage.COMBINE && first == stated.ordinal()) {
            first++;
        }
        if (stated != null && stated.ordinal() != first - 1) {
            throw new InputError(
                    subject + " has the properties of MIR after " + NAMES[first - 1] + ", not after " + stated);
        }
        if (stop != null && stop.ordinal() < first - 1) {
            throw new InputError(subject + " is already past " + stop);
        }
        verify(function);
        return runFrom(first, function);
    }

    /** How many stages a function has been through, or -1 if its properties contradict each other. */
    private static int stagesDone(Set<Property> properties) {
        boolean allocated = properties.contains(Property.NO_VREGS);
        boolean selected = properties.contains(Property.SELECTED);
        boolean framed = properties.contains(Property.FRAMED);
        if (allocated == properties.contains(Property.SSA) || (allocated && !selected) || (framed && !allocated)) {
            return -1;
        }
        if (selected) {
            return (framed ? Stage.PROLOGEPILOG : allocated ? Stage.REGALLOC : Stage.INSTRUCTION_SELECT).ordinal() + 1;
        }
        boolean banked = properties.contains(Property.BANKED);
        if (properties.contains(Property.LEGALIZED)) {
            return (banked ? Stage.REGBANKSELECT : Stage.LEGALIZER).ordinal() + 1;
        }
        return banked ? -1 : Stage.IRTRANSLATOR.ordinal() + 1;
    }

    private MachineFunction runFrom(int first, MachineFunction function) {
        Stage stop = options.stopAfter();
        for (int i = first; i < (stop == null ? STAGES.length : stop.ordinal() + 1); i++) {
            long start = System.nanoTime();
            run(STAGES[i], function);
            options.listener().timed(NAMES[i], System.nanoTime() - start);
            finished(STAGES[i], function);
        }
        return function;
    }

    private void finished(Stage stage, MachineFunction function) {
        Logger log = loggers[stage.ordinal()];
        if (log.isDebugEnabled()) {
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
        options.listener().finished(stage, function, machine);
        if (options.verify()) {
            long start = System.nanoTime();
            try {
                verify(function);
            } catch (InputError fault) {
                throw new IllegalStateException("bad MIR after " + stage + " " + fault.getMessage(), fault);
            }
            options.listener().timed("verify", System.nanoTime() - start);
        }
    }

    private void verify(MachineFunction function) {
        MachineVerifier.verify(function, machine, machine.legalizerInfo()::isLegal);
    }

    private void chooseFramePointer(MachineFunction function) {
        if (options.framePointer() != CompileOptions.FramePointer.NONE) {
            function.frame()
                    .set(
                            options.framePointer() == CompileOptions.FramePointer.ALL
                                    ? FrameInfo.Flag.FRAME_POINTER
                                    : FrameInfo.Flag.FRAME_POINTER_IF_CALLS);
        }
    }

    private void run(Stage stage, MachineFunction function) {
        switch (stage) {
            case IRTRANSLATOR -> chooseFramePointer(function);
            case COMBINE -> {
                if (options.optimize()) {
                    Combiner.run(function, machine.legalizerInfo());
                }
            }
            case LEGALIZER ->
                Legalizer.run(function, machine.legalizerInfo(), machine.callLowering(), loggers[stage.ordinal()]);
            case REGBANKSELECT -> RegBankSelect.run(function, machine);
            case INSTRUCTION_SELECT -> {
                if (options.optimize()) {
                    Sinking.run(function);
                }
                InstructionSelect.run(function, machine.patterns(), machine);
            }
            case REGALLOC -> RegisterAllocator.run(function, machine, options.optimize(), options.verify());
            case PROLOGEPILOG -> {
                PrologEpilog.expandPseudos(function);
                if (options.optimize()) {
                    function.blocks().forEach(machine.instrInfo()::peephole);
                    TailMerging.run(function, machine.instrInfo());
                }
                BlockPlacement.run(function, machine.instrInfo(), options.optimize());
                PrologEpilog.run(function, machine);
            }
        }
    }
}
