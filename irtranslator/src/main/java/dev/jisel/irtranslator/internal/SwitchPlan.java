package dev.jisel.irtranslator.internal;

import dev.jisel.ir.BasicBlock;
import dev.jisel.ir.Constant;
import dev.jisel.ir.Instruction;
import java.util.ArrayList;
import java.util.List;

/** Groups the cases of a switch into ranges and jump tables. It knows nothing of MIR, so any selector can use it. */
final class SwitchPlan {
    private static final int FEWEST_TABLE_RANGES = 4;
    /** A table has at most this many entries for each range in it. */
    private static final int SPARSEST_TABLE = 8;
    /** The search for a table's end gives up after this many ranges that left it too sparse. */
    private static final int LOOKAHEAD = 32;

    /** The values from {@code low} to {@code high}, as signed numbers, and where they lead. */
    record Range(long low, long high, BasicBlock target, long weight) {}

    /** One range, or several that share a jump table. */
    record Cluster(List<Range> ranges) {
        long low() {
            return ranges.get(0).low;
        }

        long high() {
            return ranges.get(ranges.size() - 1).high;
        }
    }

    private SwitchPlan() {}

    /** The clusters of a switch on at most 64 bits, in ascending order. */
    static List<Cluster> of(Instruction instruction, boolean tables) {
        List<Range> ranges = ranges(instruction);
        List<Cluster> clusters = new ArrayList<>();
        for (int start = 0; start < ranges.size(); ) {
            int end = start + 1;
            for (int next = end; next < ranges.size() && next < end + LOOKAHEAD; next++) {
                long span = ranges.get(next).high - ranges.get(start).low;
                if (span >= 0 && span < (long) SPARSEST_TABLE * (next - start + 1)) {
                    end = next + 1;
                }
            }
            end = tables && end - start >= FEWEST_TABLE_RANGES ? end : start + 1;
            clusters.add(new Cluster(ranges.subList(start, end)));
            start = end;
        }
        return clusters;
    }

    private static List<Range> ranges(Instruction instruction) {
        List<Range> cases = new ArrayList<>();
        for (int i = 2; i < instruction.operandCount(); i += 2) {
            long value = ((Constant.Int) instruction.operand(i)).value();
            BasicBlock target = instruction.block(i + 1);
            cases.add(new Range(value, value, target, ControlFlow.weight(instruction, i / 2, target)));
        }
        cases.sort((one, other) -> Long.compare(one.low, other.low));
        List<Range> ranges = new ArrayList<>();
        for (Range next : cases) {
            Range last = ranges.isEmpty() ? null : ranges.get(ranges.size() - 1);
            if (last != null && last.target == next.target && last.high + 1 == next.low) {
                ranges.set(ranges.size() - 1, new Range(last.low, next.high, last.target, last.weight + next.weight));
            } else {
                ranges.add(next);
            }
        }
        return ranges;
    }
}
