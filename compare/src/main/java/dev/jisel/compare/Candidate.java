package dev.jisel.compare;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Selector;
import dev.jisel.compare.internal.Contender;
import dev.jisel.compare.internal.Side;
import java.util.List;
import java.util.function.UnaryOperator;

/** A way to compile, which stands on one side of a comparison. */
public final class Candidate {
    public static final Candidate GISEL = of(Side.GISEL);
    public static final Candidate DAG = of(Side.DAG);

    /** {@code llc-22}, or else {@code llc}, on the {@code PATH}. */
    public static final Candidate LLC = of(Side.LLC);

    public static final Candidate LLC_GISEL = of(Side.LLC_GISEL);

    final Contender contender;

    private Candidate(Contender contender) {
        this.contender = contender;
    }

    private static Candidate of(Side kind) {
        return new Candidate(new Contender(kind.toString(), kind, "", List.of(), UnaryOperator.identity()));
    }

    /** jisel, with options that it makes of those that both sides share. The name is for reports. */
    public static Candidate jisel(String name, Selector selector, UnaryOperator<CompileOptions> tuning) {
        return new Candidate(
                new Contender(name, selector == Selector.DAG ? Side.DAG : Side.GISEL, "", List.of(), tuning));
    }

    /** A program with llc's options. The arguments come after those that the shared options give it. */
    public static Candidate llc(String name, Selector selector, String program, String... arguments) {
        return new Candidate(new Contender(
                name,
                selector == Selector.DAG ? Side.LLC : Side.LLC_GISEL,
                program,
                List.of(arguments),
                UnaryOperator.identity()));
    }

    @Override
    public String toString() {
        return contender.label();
    }
}
