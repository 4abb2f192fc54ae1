package dev.jisel.testkit.internal.conformance;

import dev.jisel.codegen.spi.Encoder;
import dev.jisel.codegen.spi.PseudoInstruction;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.codegen.spi.Toolchain;
import dev.jisel.ir.InputError;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.internal.Edges;
import dev.jisel.testkit.TargetCheck.Outcome;
import dev.jisel.testkit.TargetCheck.Status;
import dev.jisel.testkit.internal.conformance.Assembly.Piece;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Holds the bytes of samples of each of a target's rows against an assembler. */
public final class Encodings {
    /** Branches are tried over gaps of up to this many bytes. */
    private static final int LONGEST_GAP = 1 << 16;

    private final Encoder encoder;
    private final Assembly assembly;

    /** The first fault of each row. */
    private final Map<String, String> faults = new LinkedHashMap<>();

    private Encodings(Encoder encoder) {
        this.encoder = encoder;
        this.assembly = new Assembly(encoder);
    }

    public static Outcome check(TargetMachine machine, Toolchain.Tool assembler, List<MachineOperand> further) {
        Encodings encodings = new Encodings(machine.encoder());
        RowSamples samples = new RowSamples(encodings.assembly.function(), further);
        List<InstrDesc> rows = new ArrayList<>();
        for (InstrDesc row : machine.instructions()) {
            List<MachineInstr> some = samples.of(row);
            // A row that only patterns or an expansion see has no encoding.
            if (!(row instanceof PseudoInstruction)
                    && !(some.isEmpty() && machine.patterns().selects(row))) {
                rows.add(row);
                encodings.add(some);
            }
        }
        try {
            return encodings.judge(rows, encodings.assembly.assemble(assembler));
        } catch (IllegalStateException failure) {
            return new Outcome(Status.FAILED, String.valueOf(failure.getMessage()));
        }
    }

    private void add(List<MachineInstr> samples) {
        for (MachineInstr sample : samples) {
            try {
                if (Edges.targetOperand(sample) < 0) {
                    assembly.add(sample);
                } else {
                    addBranch(sample, sample == samples.get(0));
                }
            } catch (InputError refused) {
                // The encoder refuses these operands by name, which is no wrong code.
            } catch (RuntimeException crash) {
                faults.putIfAbsent(
                        sample.desc().name(),
                        sample + " makes the encoder throw " + crash
                                + "; let the row's fault method reject such operands");
            }
        }
    }

    /** With {@code everyReach}, a branch is also tried on both sides of each distance at which it grows. */
    private void addBranch(MachineInstr branch, boolean everyReach) {
        int step = encoder.shortestInstruction();
        for (boolean forward : List.of(true, false)) {
            assembly.addBranch(branch, 3 * step, forward);
            for (int gap = step; everyReach && gap <= LONGEST_GAP; gap += step) {
                long near = forward ? gap + encoder.branchSize(branch, gap) : -gap;
                boolean edge =
                        encoder.branchSize(branch, near) != encoder.branchSize(branch, near + (forward ? step : -step))
                                || encoder.branchSize(branch, near)
                                        != encoder.branchSize(branch, near + (forward ? -step : step));
                if (edge || Integer.bitCount(gap) == 1) {
                    assembly.addBranch(branch, gap, forward);
                }
            }
        }
    }

    /**
     * A row may admit more than an instruction can hold, such as an offset that the frame will yet split, so the
     * assembler may reject samples. It must take at least one of each row.
     */
    private Outcome judge(List<? extends InstrDesc> rows, Assembly.Result result) {
        result.different().forEach((piece, fault) -> faults.putIfAbsent(piece.row(), fault));
        List<Piece> taken = assembly.pieces().stream()
                .filter(piece -> !result.rejected().containsKey(piece))
                .toList();
        Set<String> assembled = taken.stream().map(Piece::row).collect(Collectors.toSet());
        result.rejected().forEach((piece, fault) -> {
            if (!assembled.contains(piece.row())) {
                faults.putIfAbsent(piece.row(), fault);
            }
        });
        for (InstrDesc row : rows) {
            if (!assembled.contains(row.name())) {
                faults.putIfAbsent(
                        row.name(),
                        row + ": no sample fits this row; add operands that do to Toolchain.sampleOperands");
            }
        }
        long compared = taken.stream()
                .filter(piece -> !result.deferred().contains(piece))
                .map(Piece::row)
                .distinct()
                .count();
        return faults.isEmpty()
                ? new Outcome(
                        Status.PASSED,
                        (taken.size() - result.deferred().size()) + " instructions of " + compared + " rows"
                                + (compared < rows.size()
                                        ? "; of " + (rows.size() - compared)
                                                + " more, whose bytes the assembler leaves to the linker, only the sizes"
                                        : ""))
                : new Outcome(
                        Status.FAILED,
                        faults.size() + " of " + rows.size() + " rows\n" + String.join("\n", faults.values()) + "\n");
    }
}
