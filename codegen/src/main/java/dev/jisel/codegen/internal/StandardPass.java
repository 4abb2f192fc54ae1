package dev.jisel.codegen.internal;

import dev.jisel.codegen.Stage;
import dev.jisel.mir.MachineFunction.Property;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The passes that every target has, in order: each with its stage, and the property that it establishes, if any. */
public enum StandardPass {
    IRTRANSLATOR(Stage.IRTRANSLATOR, Property.SSA),
    REDUCE_STRENGTH(Stage.COMBINE, null),
    COMBINE(Stage.COMBINE, null),
    REBASE_COUNTERS(Stage.COMBINE, null),
    LEGALIZER(Stage.LEGALIZER, Property.LEGALIZED),
    REGBANKSELECT(Stage.REGBANKSELECT, Property.BANKED),
    SINK(Stage.INSTRUCTION_SELECT, null),
    SELECT(Stage.INSTRUCTION_SELECT, Property.SELECTED),
    DEFER(Stage.REGALLOC, null),
    HOIST_CONSTANTS(Stage.REGALLOC, null),
    FUSE(Stage.REGALLOC, null),
    SHRINK_WRAP(Stage.REGALLOC, null),
    ALLOCATE(Stage.REGALLOC, Property.NO_VREGS),
    EXPAND_PSEUDOS(Stage.PROLOGEPILOG, null),
    PEEPHOLE(Stage.PROLOGEPILOG, null),
    MERGE_TAILS(Stage.PROLOGEPILOG, null),
    PLACE_BLOCKS(Stage.PROLOGEPILOG, null),
    COPY_DISPATCH(Stage.PROLOGEPILOG, null),
    FRAME(Stage.PROLOGEPILOG, Property.FRAMED),
    FALLTHROUGH(Stage.PROLOGEPILOG, null),
    PATCH_SITES(Stage.PROLOGEPILOG, null);

    public final Stage stage;
    final @Nullable Property establishes;
    private final String word = name().toLowerCase(Locale.ROOT).replace('_', '-');

    StandardPass(Stage stage, @Nullable Property establishes) {
        this.stage = stage;
        this.establishes = establishes;
    }

    /** Whether {@code -O0} leaves the pass out. */
    boolean isOptimization() {
        return switch (this) {
            case REDUCE_STRENGTH,
                    COMBINE,
                    REBASE_COUNTERS,
                    SINK,
                    DEFER,
                    HOIST_CONSTANTS,
                    FUSE,
                    SHRINK_WRAP,
                    PEEPHOLE,
                    MERGE_TAILS,
                    PLACE_BLOCKS,
                    COPY_DISPATCH -> true;
            default -> false;
        };
    }

    @Override
    public String toString() {
        return word;
    }
}
