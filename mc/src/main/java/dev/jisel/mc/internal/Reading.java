package dev.jisel.mc.internal;

import dev.jisel.codegen.spi.AssemblyReader;
import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.Statement;
import dev.jisel.ir.InputError;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.SymbolRef;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A statement, with the meanings that its symbols have at its place. If it names any that is no constant, it cannot be carried out
 * when it is met. It then becomes a {@link Postponed} piece, which reads it again until the layout has settled.
 */
final class Reading implements Statement {
    /** Thrown where a statement that is no piece yet names such a symbol. */
    static final class NotYet extends RuntimeException {
        private static final long serialVersionUID = 1;

        NotYet() {
            super(null, null, false, false);
        }
    }

    /** What a statement does. */
    interface Action {
        void carryOut(Reading statement, CodeBuffer out);
    }

    /** A statement as a piece of a layout. */
    static class Postponed extends Layout.Piece {
        final Reading statement;
        final Chunk chunk;

        /** Why it failed when it was last read. */
        @Nullable
        InputError error;

        private final Layout layout;
        private final Action action;
        private CodeBuffer code = new CodeBuffer();

        /** Whether what it comes to depends on where things lie. */
        private boolean moves = true;

        Postponed(Reading met, Chunk chunk, Layout layout, Action action) {
            this.statement = new Reading(met.line, met.index, met.reader, met.symbols, this);
            this.chunk = chunk;
            this.layout = layout;
            this.action = action;
        }

        @Override
        boolean update() {
            if (!moves) {
                return false;
            }
            long oldSize = size;
            int oldMarkers = markers;
            moves = false;
            error = null;
            code = new CodeBuffer();
            try {
                action.carryOut(statement, code);
                size = measure(code);
                markers = layout.markers(code, 0);
            } catch (InputError thrown) {
                error = thrown;
            }
            return size != oldSize || markers != oldMarkers;
        }

        long measure(CodeBuffer written) {
            return written.size();
        }

        @Override
        void write(CodeBuffer out) {
            out.put(code);
        }
    }

    final Line line;
    final AssemblyReader reader;

    /** How many statements came before it in the module. */
    final int index;

    private final Definitions symbols;
    private final @Nullable Postponed piece;
    private @Nullable List<String> operands;

    Reading(Line line, int index, AssemblyReader reader, Definitions symbols, @Nullable Postponed piece) {
        this.line = line;
        this.index = index;
        this.reader = reader;
        this.symbols = symbols;
        this.piece = piece;
    }

    @Override
    public String word() {
        return line.word();
    }

    @Override
    public String rest() {
        return line.rest();
    }

    @Override
    public List<String> operands() {
        if (operands == null) {
            operands = line.operands();
        }
        return operands;
    }

    @Override
    public Reading with(String text) {
        return new Reading(line.with(text.strip()), index, reader, symbols, piece);
    }

    private Postponed piece() {
        if (piece == null) {
            throw new NotYet();
        }
        return piece;
    }

    Term evaluate(String expression, boolean loosely) {
        return new Expression(expression, this, loosely).evaluate();
    }

    /** The offset of the statement in its section. */
    long address() {
        piece().moves = true;
        return piece().address;
    }

    Term here() {
        return Term.of(symbols.nameOf(piece()));
    }

    Term numbered(String number, boolean forward) {
        piece();
        return Term.of(symbols.numbered(number, forward, index));
    }

    Term symbol(String name) {
        Definitions.Equation equation = symbols.equation(name, index);
        Long predefined = reader.predefined().get(name);
        if (equation == null && predefined != null) {
            return Term.of(predefined);
        }
        if (equation != null && equation.constant) {
            return equation.value;
        }
        piece().moves |= equation != null;
        return equation != null
                        && (equation.value.plus() == null || equation.value.minus() != null || symbols.isPrivate(name))
                ? equation.value
                : Term.of(name);
    }

    /** Turns the difference of two symbols into a number, if that is known before linking. */
    Term fold(Term sum, boolean loosely) {
        if (sum.plus() == null || sum.minus() == null) {
            return sum;
        }
        piece().moves = true;
        return symbols.fold(sum, loosely);
    }

    @Override
    public MachineOperand value(String expression) {
        Term value = evaluate(expression, false);
        return value.plus() == null || value.minus() != null ? MachineOperand.Imm.of(value.number()) : reference(value);
    }

    /** For a term that has a symbol to add. An entry of the global offset table belongs to the symbol, and not to its place. */
    SymbolRef reference(Term value) {
        String name = String.valueOf(value.plus());
        String modifier = value.modifier().toLowerCase(Locale.ROOT);
        symbols.use(name, modifier.contains("tls") || modifier.contains("tpoff") || modifier.contains("tprel"), line);
        return new SymbolRef(
                new Symbol(name, modifier.contains("got") ? Symbol.Reach.PREEMPTIBLE : Symbol.Reach.LOCAL),
                value.offset(),
                value.modifier());
    }

    /** All distances count as 0 at first, so that each branch starts in its shortest form. */
    @Override
    public @Nullable Distance distance(SymbolRef target) {
        Postponed from = piece();
        Layout.Piece label =
                target.modifier().isEmpty() ? symbols.nearby(target.symbol().name(), from.chunk) : null;
        if (label == null) {
            return null;
        }
        from.moves = true;
        return from.size == 0
                ? new Distance(0, true)
                : new Distance(
                        label.address + target.offset() - from.address, label.markersBefore == from.markersBefore);
    }

    @Override
    public int leastSize() {
        return piece == null ? 0 : (int) piece.size;
    }
}
