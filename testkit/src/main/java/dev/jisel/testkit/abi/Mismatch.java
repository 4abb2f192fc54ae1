package dev.jisel.testkit.abi;

import dev.jisel.calllowering.abi.Signature;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;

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

    Mismatch(Call call, Verdict.Failed verdict, int count, Trial trial) {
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
        return verdict.caller();
    }

    public Peer callee() {
        return verdict.callee();
    }

    public String message() {
        return verdict.fault().message();
    }

    /** Where each compiler puts the value at fault; empty if the fault is not about one value. */
    public Map<Peer, String> placements() {
        Map<Peer, String> texts = new EnumMap<>(Peer.class);
        verdict.placements().forEach((peer, placement) -> texts.put(peer, placement.text()));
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
        StringBuilder text =
                new StringBuilder(call.source + "\n  caller " + caller() + ", callee " + callee() + ": " + message());
        placements().forEach((peer, place) -> text.append("\n  " + peer + ": " + place));
        return text.toString();
    }
}
