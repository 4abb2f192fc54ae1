package dev.jisel.testkit.abi;

import java.util.List;

/**
 * The outcome of a {@link CrossCheck}. Each tested signature has agreed, is counted aside, or is counted in a mismatch.
 *
 * @param mismatches one for each distinct fault, the most frequent first
 */
public record Report(int tested, int agreed, List<Aside> aside, List<Mismatch> mismatches) {
    /** Why signatures say nothing about the two conventions. */
    public enum Cause {
        NOT_COMPILED,
        WRONG_AGAINST_ITSELF,
        KNOWN_DIFFERENCE
    }

    /** Signatures that are no mismatch and no agreement either, with the reason for one example. */
    public record Aside(Cause cause, Peer peer, int count, String reason, String example, Party party) {
        public Aside(Cause cause, Peer peer, int count, String reason, String example) {
            this(cause, peer, count, reason, example, Party.of(peer));
        }

        Aside(Cause cause, Party party, int count, String reason, String example) {
            this(cause, party.kind(), count, reason, example, party);
        }
    }
}
