package dev.jisel.mc.internal;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.ir.InputError;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The {@code .cfi_} directives, which say how to unwind a frame. */
final class FrameDirectives {
    private static final int OMITTED = 0xFF;

    private final Assembler assembler;

    /** The frame that each section's code is in. */
    private final Map<Chunk, Frame> open = new HashMap<>();

    /** Where those began that the assembly has to end itself. */
    private final Map<Frame, Line> begun = new LinkedHashMap<>();

    /** Those that it has ended, in that order, and are not yet in the object. */
    final Map<Frame, Chunk> ended = new LinkedHashMap<>();

    FrameDirectives(Assembler assembler) {
        this.assembler = assembler;
    }

    void enterFunction(Chunk chunk, Frame frame) {
        open.put(chunk, frame);
    }

    void endUnit() {
        for (Line line : begun.values()) {
            throw line.blame(new InputError("its .cfi_endproc is missing"));
        }
        open.clear();
    }

    boolean read(Reading directive) {
        if (!directive.word().startsWith(".cfi_")) {
            return false;
        }
        String word = directive.word().substring(".cfi_".length());
        Frame frame = open.get(assembler.chunk());
        if (word.equals("sections") && directive.rest().equals(".eh_frame")) {
            return true;
        }
        if (word.equals("startproc") && frame == null) {
            frame = new Frame(
                    assembler.layout().add(new Layout.Piece()),
                    directive.reader.encoder().format());
            frame.simple = directive.rest().equals("simple");
            open.put(assembler.chunk(), frame);
            begun.put(frame, directive.line);
            return true;
        }
        if (frame == null || word.equals("startproc")) {
            throw new InputError(frame == null ? "it stands in no frame" : "it stands in a frame already");
        }
        switch (word) {
            case "endproc" -> {
                if (begun.remove(frame) == null) {
                    throw new InputError("it would end the frame of the function");
                }
                frame.end = assembler.layout().add(new Layout.Piece());
                ended.put(frame, assembler.chunk());
                open.remove(assembler.chunk());
            }
            case "personality", "lsda" -> handler(directive, frame, word.equals("lsda"));
            case "signal_frame" -> frame.signal = true;
            case "return_column" -> frame.returnColumn = register(directive, 0, 1);
            default -> add(directive.line, frame, rule(word, directive));
        }
        return true;
    }

    private void handler(Reading directive, Frame frame, boolean table) {
        List<String> operands = directive.operands(1, 2);
        int encoding = (int) directive.number(operands.get(0), 0, OMITTED);
        if (encoding == OMITTED) {
            return;
        }
        if (encoding != UnwindTable.PCREL_SDATA4 && (table || encoding != Streamer.Handler.INDIRECT_PCREL_SDATA4)) {
            throw new InputError("the encoding " + encoding + " is not supported");
        }
        String symbol = Line.name(directive.operands(2, 2).get(1));
        assembler.symbols.use(symbol, false, directive.line);
        if (table) {
            frame.table = symbol;
        } else {
            frame.personality = symbol;
            frame.personalityEncoding = encoding;
        }
    }

    /** The operands are read now, and the rule is added once its address is known. */
    private static Consumer<Frame> rule(String word, Reading directive) {
        int registers = switch (word) {
            case "register" -> 2;
            case "def_cfa", "def_cfa_register", "offset", "rel_offset", "restore", "undefined", "same_value" -> 1;
            default -> 0;
        };
        boolean hasOffset = word.endsWith("offset") || word.equals("def_cfa");
        int count = word.equals("escape") ? directive.operands().size() : registers + (hasOffset ? 1 : 0);
        int first = registers > 0 ? register(directive, 0, count) : 0;
        int second = registers > 1 ? register(directive, 1, count) : 0;
        long offset = hasOffset
                ? directive.number(
                        directive.operands(count, count).get(registers), Integer.MIN_VALUE, Integer.MAX_VALUE)
                : 0;
        return switch (word) {
            case "def_cfa" -> frame -> frame.defineCfa(first, offset);
            case "def_cfa_register" -> frame -> frame.onRegister(Frame.DEF_CFA_REGISTER, first);
            case "def_cfa_offset" -> frame -> frame.defineCfaOffset(offset);
            case "adjust_cfa_offset" -> frame -> frame.defineCfaOffset(frame.cfaOffset + offset);
            case "offset" -> frame -> frame.saved(first, offset);
            case "rel_offset" -> frame -> frame.saved(first, offset - frame.cfaOffset);
            case "restore" -> frame -> frame.restored(first);
            case "undefined" -> frame -> frame.onRegister(Frame.UNDEFINED, first);
            case "same_value" -> frame -> frame.onRegister(Frame.SAME_VALUE, first);
            case "register" ->
                frame -> {
                    frame.onRegister(Frame.REGISTER, first);
                    frame.bytes.putUnsigned(second);
                };
            case "remember_state" -> Frame::rememberState;
            case "restore_state" -> Frame::restoreState;
            case "negate_ra_state" -> frame -> frame.bytes.put(Frame.NEGATE_RA_STATE);
            case "escape" -> {
                CodeBuffer bytes = new CodeBuffer();
                directive.operands().forEach(text -> bytes.put((int) directive.number(text, -128, 255)));
                yield frame -> frame.bytes.put(bytes);
            }
            default -> throw directive.unknown();
        };
    }

    private static int register(Reading directive, int operand, int count) {
        String text = directive.operands(count, count).get(operand);
        int number = directive.reader.dwarfNumber(text);
        return number >= 0 ? number : (int) directive.number(text, 0, 0xFFFF);
    }

    private void add(Line line, Frame frame, Consumer<Frame> rule) {
        assembler.layout().add(new Layout.Piece() {
            @Override
            void write(CodeBuffer out) {
                try {
                    frame.advance(this);
                    rule.accept(frame);
                } catch (InputError error) {
                    throw line.blame(error);
                }
            }
        });
    }
}
