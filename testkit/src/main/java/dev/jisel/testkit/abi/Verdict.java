package dev.jisel.testkit.abi;

import java.util.Map;

/** What became of one signature. */
sealed interface Verdict {
    record Agreed() implements Verdict {}

    /** A compiler cannot compile it or, if {@code compiled}, gets it wrong against itself. */
    record SetApart(Party peer, boolean compiled, String reason) implements Verdict {}

    /** The placements are those of the value at fault, for each compiler. */
    record Failed(Party caller, Party callee, Fault fault, Map<Party, Placement> placements) implements Verdict {
        /**
         * Whether the compilers put an argument in different kinds of place, and not merely in different ones of a
         * kind.
         */
        boolean differsInKind() {
            return fault.value() > 0
                    && placements.values().stream()
                                    .map(Placement::outline)
                                    .distinct()
                                    .count()
                            > 1;
        }
    }
}
