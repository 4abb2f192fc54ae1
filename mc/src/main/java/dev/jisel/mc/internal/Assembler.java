package dev.jisel.mc.internal;

import dev.jisel.codegen.spi.AssemblyReader;
import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.Encoder;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Assembles a module's inline and module-level assembly into its object. It works on one unit at a time: all the module-level
 * lines, or one function. A unit has a {@link Layout} for each section that it adds to, and these join the object together once
 * all their sizes have settled. Symbols and macros outlast the unit.
 */
final class Assembler {
    /** After so many passes over a unit, its sizes are taken to depend on themselves. */
    private static final int MOST_PASSES = 200;

    final ObjectStreamer object;
    final Definitions symbols;
    private final Map<Chunk, Layout> layouts = new LinkedHashMap<>();
    private final List<Reading.Postponed> postponed = new ArrayList<>();
    private final Preprocessor preprocessor = new Preprocessor(this);
    private final SectionDirectives sections;
    private final FrameDirectives frames = new FrameDirectives(this);
    private AssemblyReader reader;
    private int statements;

    Assembler(ObjectStreamer object, Encoder encoder) {
        this.object = object;
        this.symbols = new Definitions(object.file, layouts);
        this.sections = new SectionDirectives(object.file);
        this.reader = encoder.assemblyReader();
    }

    AssemblyReader.Syntax syntax() {
        return reader.syntax();
    }

    Chunk chunk() {
        return sections.current();
    }

    Layout layout() {
        return layout(chunk());
    }

    Layout layout(Chunk chunk) {
        return layouts.computeIfAbsent(chunk, key -> new Layout(reader.encoder(), key.size(), key.deletions.size()));
    }

    /** Starts a unit at the end of a section. */
    Layout begin(Chunk chunk, Encoder encoder) {
        reader = encoder.assemblyReader();
        sections.begin(chunk);
        return layout();
    }

    void readModuleLevel(List<IRModule.Directive> text) {
        LineSplitter splitter = new LineSplitter(syntax());
        text.forEach(line -> splitter.add(new Line(line.text(), line.position(), 0), false));
        preprocessor.read(splitter.lines(), 0);
    }

    /** Reads a template that stands in the code of a function, whose frame it may describe. */
    void readInline(String text, int position, Frame frame) {
        Chunk home = chunk();
        frames.enterFunction(home, frame);
        List<Line> lines = new LineSplitter(syntax())
                .add(new Line(text, position, 1), true)
                .lines();
        preprocessor.read(lines, 0);
        if (chunk() != home) {
            throw lines.get(lines.size() - 1)
                    .blame(new InputError("the assembly ends in the section "
                            + Names.stringLiteral(chunk().section.name()) + ", and the function goes on in "
                            + Names.stringLiteral(home.section.name())));
        }
    }

    private Reading statement(Line line) {
        return new Reading(line, statements++, reader, symbols, null);
    }

    /** Evaluates an expression that decides what is read next. */
    long constant(Line line, String expression) {
        try {
            return statement(line).evaluate(expression, false).number();
        } catch (Reading.NotYet error) {
            throw new InputError("'" + expression + "' is not a constant at this point");
        }
    }

    /** Takes a line that is none of the preprocessor's. */
    void read(Line line) {
        Reading statement = statement(line);
        try {
            if (line.isLabel()) {
                symbols.label(
                        line.text().substring(0, line.text().length() - 1),
                        statement.index,
                        chunk(),
                        layout().add(new Layout.Piece()));
            } else if (statement.rest().startsWith("=") && !statement.rest().startsWith("==")) {
                SymbolDirectives.equate(
                        this, statement, line.first(), statement.rest().substring(1));
            } else if (!statement.word().startsWith(".") || !readDirective(statement)) {
                emit(statement, (each, out) -> each.reader.read(each, out));
            }
        } catch (Reading.NotYet error) {
            throw new InputError("it needs constants that are defined before it");
        }
    }

    /** Returns false for what may be an instruction of the target. */
    private boolean readDirective(Reading directive) {
        AssemblyReader next = reader.after(directive);
        if (next != null) {
            reader = next;
            object.flags |= next.encoder().contagiousFlags();
            return true;
        }
        return DataDirectives.read(this, directive)
                || SymbolDirectives.read(this, directive)
                || sections.read(directive)
                || frames.read(directive);
    }

    /** Adds the bytes of a statement: at once, or as a piece if they depend on symbols. */
    void emit(Reading statement, Reading.Action action) {
        CodeBuffer code = new CodeBuffer();
        try {
            action.carryOut(statement, code);
            layout().straight.put(code);
        } catch (Reading.NotYet later) {
            postpone(statement, met -> new Reading.Postponed(met, chunk(), layout(), action));
        }
    }

    /** Adds a piece for a statement. Each has an index of its own, since a directive may give several. */
    void postpone(Reading statement, Function<Reading, Reading.Postponed> piece) {
        postponed.add(layout().add(piece.apply(statement(statement.line))));
    }

    /** Settles the unit's layouts, and adds them to the object. */
    void end() {
        frames.endUnit();
        layouts.forEach((chunk, layout) ->
                Map.copyOf(layout.labels).forEach((name, piece) -> symbols.place(name, chunk, piece)));
        boolean changed = true;
        for (int pass = 0; changed; pass++) {
            if (pass == MOST_PASSES) {
                throw postponed.isEmpty()
                        ? new InputError("the sizes of the branches do not settle")
                        : postponed
                                .get(0)
                                .statement
                                .line
                                .blame(new InputError("the sizes or the symbols from here on depend on themselves"));
            }
            changed = false;
            layouts.values().forEach(Layout::place);
            for (Layout layout : layouts.values()) {
                changed |= layout.update();
            }
        }
        for (Reading.Postponed piece : postponed) {
            if (piece.error != null) {
                throw piece.statement.line.blame(piece.error);
            }
        }
        Map<Chunk, CodeBuffer> contents = new LinkedHashMap<>();
        layouts.forEach((chunk, layout) -> contents.put(chunk, join(chunk, layout)));
        layouts.forEach((chunk, layout) -> object.add(
                chunk, 0, layout.addresses(), contents.getOrDefault(chunk, layout.straight), reader.encoder()));
        // The unit may have written to the table of frames itself.
        layouts.forEach((chunk, layout) -> object.addFrames(chunk, 0, layout.frames));
        frames.ended.forEach((frame, chunk) -> object.addFrames(chunk, 0, List.of(frame)));
        frames.ended.clear();
        layouts.clear();
        postponed.clear();
        symbols.settled();
    }

    /** A section that takes no room in the file is joined only to see that it holds zeros. */
    private static CodeBuffer join(Chunk chunk, Layout layout) {
        CodeBuffer code = layout.join();
        if (chunk.section.type() != Section.NOBITS) {
            return code;
        }
        boolean zeros = code.relocations().isEmpty();
        for (byte each : code.toBytes()) {
            zeros &= each == 0;
        }
        if (!zeros) {
            throw new InputError("the section " + Names.stringLiteral(chunk.section.name()) + " can hold only zeros");
        }
        chunk.reserved += layout.size();
        return new CodeBuffer();
    }
}
