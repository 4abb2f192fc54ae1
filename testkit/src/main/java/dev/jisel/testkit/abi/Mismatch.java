package dev.jisel.testkit.abi;

import dev.jisel.calllowering.abi.Signature;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A fault between two compilers, with the simplest signature that was found to show it. */
public final class Mismatch {
    /** The rule that is broken. */
    public enum Kind {
        /** An argument or the result does not arrive. */
        VALUE,
        EXTENSION,
        RESULT_POINTER,
        /** The stack pointer is misaligned at the call, or changed by it. */
        STACK,
        CALLEE_SAVED,
        /** The program crashes or hangs. */
        CRASH,
        /** jisel fails with an internal error. */
        COMPILER_BUG
    }

    private final Call call;
    private final Verdict.Failed verdict;
    private final int count;
    private final Trial trial;
    private final Map<Party, String> places;
    private final @Nullable String knownDifference;

    Mismatch(Call call, Verdict.Failed verdict, int count, Trial trial, @Nullable String knownDifference) {
        this.places = trial.places(call, verdict);
        this.knownDifference = knownDifference;
        this.call = call;
        this.verdict = verdict;
        this.count = count;
        this.trial = trial;
    }

    public Kind kind() {
        return verdict.fault().kind();
    }

    /** Of {@link CType}s if a C compiler takes part, and else of {@link Param}s. */
    public Signature<?> signature() {
        return call.source;
    }

    public Peer caller() {
        return verdict.from().kind();
    }

    public Peer callee() {
        return verdict.to().kind();
    }

    public Party callingParty() {
        return verdict.from();
    }

    public Party calledParty() {
        return verdict.to();
    }

    /** What is known of how the compilers differ on the types of this signature; null if nothing is. */
    public @Nullable String knownDifference() {
        return knownDifference;
    }

    /** As {@link #placements}, for each party. */
    public Map<Party, String> places() {
        return Collections.unmodifiableMap(places);
    }

    public String message() {
        return verdict.fault().message();
    }

    /** Where each compiler puts the value at fault; empty if the fault is not about one value. */
    public Map<Peer, String> placements() {
        Map<Peer, String> texts = new EnumMap<>(Peer.class);
        places.forEach((party, place) -> texts.put(party.kind(), place));
        return texts;
    }

    /** How many of the tested signatures failed in this way. */
    public int count() {
        return count;
    }

    /**
     * Writes the sources into a folder, with a script {@code run.sh} that ends with status 1 as long as the fault is
     * there.
     */
    public void writeReproducer(Path folder) throws IOException {
        new Reproducer(call, verdict, trial.compilers()).write(folder, toString());
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(
                call.source + "\n  caller " + callingParty() + ", callee " + calledParty() + ": " + message());
        places.forEach((peer, place) -> text.append("\n  " + peer + ": " + place));
        return text + (knownDifference == null ? "" : "\n  known for these types: " + knownDifference);
    }
}
