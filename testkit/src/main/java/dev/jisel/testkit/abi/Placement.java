package dev.jisel.testkit.abi;

import dev.jisel.calllowering.abi.SignaturePlan;
import dev.jisel.codegen.spi.Toolchain;
import dev.jisel.testkit.abi.Call.Value;
import dev.jisel.testkit.abi.Observation.Cell;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Where a compiler put a value, as found by searching the registers and the stack for its bytes.
 *
 * @param outline the kinds of place alone, such as {@code [register, stack]}
 */
record Placement(String text, Set<String> outline) {
    static final Placement UNKNOWN =
            new Placement("not seen, since the call does not return or goes past the shim", Set.of());

    /** How far past the arguments that jisel expects another compiler's are looked for. */
    private static final int SLACK = 32;

    static long stackBytes(SignaturePlan plan) {
        return Math.min(Toolchain.Shim.STACK_BYTES, plan.arguments().stackBytes() + SLACK);
    }

    static Placement of(Call call, Value value, SignaturePlan plan, Observation seen) {
        List<Cell> cells = new ArrayList<>();
        boolean returned = Call.isReturned(value);
        // The stack comes first and wins a tie: a register may still hold what the caller has just stored.
        for (int offset = 0; !returned && offset < stackBytes(plan); offset++) {
            cells.add(seen.stack(offset));
        }
        cells.addAll(returned ? seen.results : seen.arguments);
        StringJoiner text = new StringJoiner(", ")
                .setEmptyValue(
                        "in none of the " + (returned ? "result registers" : "argument registers or stack slots"));
        Set<String> outline = new TreeSet<>();
        for (int at = 0; at < value.shape().size(); ) {
            int start = at;
            int length = cells.stream()
                    .mapToInt(cell -> match(call, value, start, cell))
                    .max()
                    .orElse(0);
            // One byte among many may be found by chance.
            if (length >= Math.min(2, (value.shape().significant().length() + 7) / 8 - at) && length > 0) {
                List<Cell> best = cells.stream()
                        .filter(cell -> match(call, value, start, cell) == length)
                        .toList();
                boolean stack = best.get(0).isStack();
                text.add((length == 1 ? "byte " + at : "bytes " + at + "-" + (at + length - 1))
                        + (stack
                                ? " at " + best.get(0).name()
                                : " in " + best.stream().map(Cell::name).collect(Collectors.joining(" or "))));
                outline.add(stack ? "stack" : "register");
                at += length;
            } else {
                at++;
            }
        }
        return new Placement(text.toString(), outline);
    }

    /** How many bytes of the value, from {@code start} to a significant one, the cell begins with. */
    private static int match(Call call, Value value, int start, Cell cell) {
        int length = 0;
        for (int i = 0; i < cell.size() && start + i < value.shape().size(); i++) {
            int at = value.offset() + start + i;
            if (call.mask[at] == 0 ? i == 0 : ((cell.get(i) ^ call.image[at]) & call.mask[at] & 0xff) != 0) {
                break;
            }
            length = call.mask[at] == 0 ? length : i + 1;
        }
        return length;
    }
}
