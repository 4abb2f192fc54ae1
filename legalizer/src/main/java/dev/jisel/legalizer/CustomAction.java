package dev.jisel.legalizer;

import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.util.List;

/** A target's own way to legalize an instruction. */
@FunctionalInterface
public interface CustomAction {
    /**
     * Builds what stands for the operation. The builder inserts in front of it, and what it builds is legalized in
     * turn; in a DAG, it takes over the operation's chain. To reach the parts of a value that fits no register, use
     * {@code reinterpret}, {@code unmerge} and {@code merge}: they cost nothing.
     */
    Outcome apply(Operation operation, CodeBuilder builder);

    /** The outcome that replaces the instruction, with one value for each of its results. */
    static Outcome replaceWith(VReg... results) {
        return new Replaced(List.of(results));
    }

    /** The outcome for an operation whose uses the action has changed in place. The rules are asked about it again. */
    static Outcome update() {
        return new Updated();
    }

    /** The outcome that leaves the instruction to the default rules. */
    static Outcome decline() {
        return new Declined();
    }

    /** What an action did. */
    sealed interface Outcome {}

    /** The instruction goes, and these values stand for its results. */
    record Replaced(List<VReg> results) implements Outcome {}

    /** The operation stays, with other operands. */
    record Updated() implements Outcome {}

    /** The default rules apply. */
    record Declined() implements Outcome {}
}
