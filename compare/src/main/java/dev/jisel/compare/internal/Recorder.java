package dev.jisel.compare.internal;

import dev.jisel.codegen.Stage;
import dev.jisel.codegen.StageListener;
import dev.jisel.codegen.spi.AssemblyText;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.dag.DagPhase;
import dev.jisel.dag.DagView;
import dev.jisel.ir.Function;
import dev.jisel.ir.InputError;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.text.MirPrinter;
import dev.jisel.testkit.internal.check.Input;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/** Follows a compilation on one thread, and notes each function's outcome in a build. */
final class Recorder implements StageListener {
    private final Input input;
    private final boolean keepsStages;
    private final Build build;
    private final StageListener own;
    private final List<Column> columns = new ArrayList<>();
    /** The place among the definitions of the function that is being compiled. */
    private int current;

    private boolean failures;
    private List<Line> assembly = List.of();
    private long spills;
    private long frameSize;
    private long bytes;

    Recorder(Input input, boolean keepsStages, Build build, StageListener own) {
        this.own = own;
        this.input = input;
        this.keepsStages = keepsStages;
        this.build = build;
    }

    /** The side's own listener goes on hearing of each pass. */
    @Override
    public void passFinished(
            Stage stage, String pass, long nanoseconds, MachineFunction function, TargetMachine machine) {
        own.passFinished(stage, pass, nanoseconds, function, machine);
    }

    boolean hasFailures() {
        return failures;
    }

    private boolean isChosen() {
        return input.isChosen(input.definitions().get(current));
    }

    @Override
    public void finished(String function, DagPhase phase, Supplier<List<DagView>> blocks) {
        if (keepsStages && isChosen()) {
            columns.add(new Column(
                    phase.toString(),
                    List.of(),
                    blocks.get().stream().map(this::graph).toList()));
        }
    }

    private Column.Graph graph(DagView view) {
        return new Column.Graph(
                view.block(),
                view.nodes().stream()
                        .map(node ->
                                new Column.Node(node.id(), node.text(), input.line(node.position()), node.operands()))
                        .toList());
    }

    @Override
    public void finished(Stage stage, MachineFunction function, TargetMachine machine) {
        if (!isChosen()) {
            return;
        }
        if (keepsStages) {
            columns.add(new Column(stage.toString(), mir(function, machine), List.of()));
        }
        if (stage == Stage.REGALLOC) {
            spills = countSpills(function);
        } else if (stage == Stage.PROLOGEPILOG) {
            frameSize = function.frame().size();
            assembly = assembly(function, machine);
        }
    }

    private List<Line> mir(MachineFunction function, TargetMachine machine) {
        List<Line> lines = new ArrayList<>();
        for (MachineBasicBlock block : function.blocks()) {
            lines.add(new Line("bb." + block.id() + ":", 0));
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                lines.add(new Line("  " + MirPrinter.print(instr, machine), input.line(instr.position())).at(instr));
            }
        }
        return lines;
    }

    private static long countSpills(MachineFunction function) {
        long count = 0;
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                for (int i = 0; i < instr.operandCount() && instr.is(InstrDesc.Trait.STORES); i++) {
                    if (instr.operand(i) instanceof StackObject slot && slot.kind() == StackObject.Kind.SPILL) {
                        count++;
                    }
                }
            }
        }
        return count;
    }

    private List<Line> assembly(MachineFunction function, TargetMachine machine) {
        List<Line> lines = new ArrayList<>();
        for (MachineBasicBlock block : function.blocks()) {
            lines.add(Line.ofAssembly(new AssemblyText().label(block) + ":", 0));
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                if (instr.opcode() == Opcode.TARGET) {
                    AssemblyText text = AssemblyText.forReading();
                    machine.encoder().print(instr, text);
                    int source = input.line(instr.position());
                    for (String printed : text.toString().lines().toList()) {
                        Line line = Line.ofAssembly(printed, source).at(instr);
                        if (!line.text().startsWith("  .")) {
                            lines.add(line);
                        }
                    }
                }
            }
        }
        return lines;
    }

    @Override
    public void encoded(MachineFunction function, int size) {
        bytes = size;
    }

    @Override
    public void compiled(Function function, long nanoseconds) {
        if (isChosen()) {
            build.outcomes()
                    .put(function.name(), Outcome.compiled(assembly, bytes, spills, frameSize, nanoseconds, stages()));
        }
        next();
    }

    @Override
    public boolean failed(Function function, Throwable failure) {
        String reason = Objects.requireNonNullElse(
                failure.getMessage(), failure.getClass().getSimpleName());
        if (failure instanceof InputError error) {
            reason = "line "
                    + input.line(error.orAt(function.header().position()).position()) + ": " + reason;
        } else {
            reason = "a bug in jisel: " + reason;
            build.setBug(failure);
        }
        build.outcomes().put(function.name(), Outcome.refused(reason, stages()));
        failures = true;
        next();
        return true;
    }

    private String stages() {
        return columns.isEmpty() ? "" : Json.pack(columns);
    }

    private void next() {
        columns.clear();
        current++;
    }
}
