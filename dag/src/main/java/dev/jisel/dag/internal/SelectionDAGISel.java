package dev.jisel.dag.internal;

import dev.jisel.calllowering.CallLowering;
import dev.jisel.dag.DagPhase;
import dev.jisel.dag.DagView;
import dev.jisel.ir.FunctionBody;
import dev.jisel.ir.Names;
import dev.jisel.irtranslator.internal.IRTranslator;
import dev.jisel.isel.PatternTable;
import dev.jisel.legalizer.LegalizerInfo;
import dev.jisel.mir.MachineFunction;
import dev.jisel.regbank.RegisterBankInfo;
import java.util.List;
import java.util.function.Supplier;
import org.slf4j.ILoggerFactory;
import org.slf4j.Logger;

/** Takes functions from IR to selected MIR through a DAG for each block. One selector serves any number of threads. */
public final class SelectionDAGISel {
    private static final DagPhase[] PHASES = DagPhase.values();

    private final IRTranslator translator;
    private final CallLowering calls;
    private final LegalizerInfo legality;
    private final PatternTable patterns;
    private final RegisterBankInfo banks;
    private final Logger[] loggers = new Logger[PHASES.length];

    /** Watches the phases. */
    public interface Listener {
        /** A phase is done. The DAGs can be had during the call. */
        void finished(DagPhase phase, long nanoseconds, Supplier<List<DagView>> blocks);
    }

    public SelectionDAGISel(
            IRTranslator translator,
            CallLowering calls,
            LegalizerInfo legality,
            PatternTable patterns,
            RegisterBankInfo banks,
            ILoggerFactory traces) {
        this.translator = translator;
        this.calls = calls;
        this.legality = legality;
        this.patterns = patterns;
        this.banks = banks;
        for (DagPhase phase : PHASES) {
            loggers[phase.ordinal()] = traces.getLogger(phase.loggerName());
        }
    }

    /**
     * Selects a function.
     *
     * @param number tells this function's labels from those of the others in its module
     * @throws InputError if the function uses something that is not supported
     */
    public MachineFunction select(FunctionBody body, int number, boolean optimize, Listener listener) {
        MachineFunction function = translator.declare(body, number);
        FunctionDAGs dags = new FunctionDAGs(function);
        Supplier<List<DagView>> views = () -> new DagText(dags).views();
        for (DagPhase phase : PHASES) {
            long start = System.nanoTime();
            Logger log = loggers[phase.ordinal()];
            switch (phase) {
                case BUILD_DAG -> {
                    DagBuilder builder = new DagBuilder(dags, legality);
                    translator.translate(body, builder);
                    builder.finish();
                }
                case DAG_COMBINE -> {
                    if (optimize) {
                        DagCombiner.run(dags, legality, log);
                    }
                }
                case LEGALIZE_TYPES -> DagLegalizer.legalizeTypes(dags, legality, calls, log);
                case LEGALIZE_OPS -> DagLegalizer.legalizeOperations(dags, legality, calls, log);
                case ISEL -> DagSelector.run(dags, patterns, banks, log);
                case SCHEDULE -> Scheduler.run(dags);
            }
            listener.finished(phase, System.nanoTime() - start, views);
            if (log.isDebugEnabled()) {
                trace(log, function, views.get());
            }
        }
        InstrEmitter.run(dags);
        return function;
    }

    private static void trace(Logger log, MachineFunction function, List<DagView> views) {
        for (DagView view : views) {
            StringBuilder text = new StringBuilder();
            view.nodes().forEach(node -> text.append("\n  ").append(node.text()));
            log.debug("the DAG of @{}, {}:{}", Names.quoted(function.symbol().name()), view.block(), text);
        }
    }
}
