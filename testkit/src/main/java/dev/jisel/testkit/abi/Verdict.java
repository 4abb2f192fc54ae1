package dev.jisel.testkit.abi;

import java.util.Map;
import java.util.stream.Collectors;

/** What became of one signature. */
sealed interface Verdict {
    record Agreed() implements Verdict {}

    /** A compiler cannot compile it or, if {@code compiled}, gets it wrong against itself. */
    record SetApart(Party party, boolean compiled, String reason) implements Verdict {
        /** The members of an interface are public, so the released forms with a {@link Peer} stay. */
        public SetApart(Peer peer, boolean compiled, String reason) {
            this(Party.of(peer), compiled, reason);
        }

        public Peer peer() {
            return party.kind();
        }
    }

    /** The placements are those of the value at fault, for each compiler. */
    record Failed(Party from, Party to, Fault fault, Map<Party, Placement> placements) implements Verdict {
        public Failed(Peer caller, Peer callee, Fault fault, Map<Peer, Placement> placements) {
            this(
                    Party.of(caller),
                    Party.of(callee),
                    fault,
                    placements.keySet().stream().collect(Collectors.toMap(Party::of, placements::get)));
        }

        public Peer caller() {
            return from.kind();
        }

        public Peer callee() {
            return to.kind();
        }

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
