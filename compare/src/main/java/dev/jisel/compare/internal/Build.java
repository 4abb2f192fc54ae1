package dev.jisel.compare.internal;

import dev.jisel.ir.Function;
import dev.jisel.testkit.internal.check.CompareError;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What one side made of the module. */
public final class Build {
    private String side;
    private final Map<String, Outcome> outcomes = new HashMap<>();
    private byte @Nullable [] object;
    private @Nullable String failure;
    private @Nullable Throwable bug;

    Build(Side side) {
        this.side = side.toString();
    }

    public String side() {
        return side;
    }

    /** Gives the side the name that reports use. */
    public Build named(String name) {
        side = name;
        return this;
    }

    /** The outcomes by function name. A function that is not chosen has one only if it is refused. */
    Map<String, Outcome> outcomes() {
        return outcomes;
    }

    Outcome outcome(Function function) {
        Outcome outcome = outcomes.get(function.name());
        return outcome != null
                ? outcome
                : Outcome.refused(Objects.requireNonNullElse(failure, "its listing has no function of this name"), "");
    }

    /** The object file, which exists only if every function is compiled. */
    byte[] object() throws CompareError {
        if (object != null) {
            return object;
        }
        throw new CompareError(side + " cannot compile "
                + outcomes.entrySet().stream()
                        .filter(entry -> entry.getValue().figures() == null)
                        .min(Map.Entry.comparingByKey())
                        .map(entry -> "@" + TextReport.name(entry.getKey()) + ": "
                                + entry.getValue().reason())
                        .orElse("the module"));
    }

    void setObject(byte[] object) {
        this.object = object;
    }

    /** What is wrong with the module as a whole, and with no one function. */
    public @Nullable String failure() {
        return failure;
    }

    void setFailure(String failure) {
        this.failure = failure;
    }

    /** A bug in jisel that kept it from compiling a function. */
    public @Nullable Throwable bug() {
        return bug;
    }

    void setBug(Throwable bug) {
        this.bug = bug;
    }
}
