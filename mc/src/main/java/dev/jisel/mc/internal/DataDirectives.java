package dev.jisel.mc.internal;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.ir.InputError;
import dev.jisel.mir.SymbolRef;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The directives that add data and padding. */
final class DataDirectives {
    /** The most bytes that one directive may add, and the largest alignment. */
    static final long LARGEST = 1L << 30;

    private static final Pattern ESCAPE =
            Pattern.compile("\\\\(?:([0-7]{1,3})|[xX]\\p{XDigit}*?(\\p{XDigit}{1,2})(?!\\p{XDigit})|(.))");

    private DataDirectives() {}

    static boolean read(Assembler assembler, Reading directive) {
        String word = directive.word();
        switch (word) {
            case ".byte" -> values(assembler, directive, 1);
            case ".short", ".half", ".hword", ".value", ".2byte" -> values(assembler, directive, 2);
            case ".long", ".int", ".4byte" -> values(assembler, directive, 4);
            case ".quad", ".dword", ".xword", ".8byte" -> values(assembler, directive, 8);
            case ".word" -> values(assembler, directive, assembler.syntax().wordBytes());
            case ".octa", ".float", ".single", ".double" ->
                directive.operands().forEach(text -> literal(word, text, assembler.layout().straight));
            case ".uleb128", ".sleb128" ->
                directive
                        .operands()
                        .forEach(text -> assembler.emit(directive, (each, out) -> {
                            long value = each.evaluate(text, false).number();
                            if (word.equals(".uleb128")) {
                                out.putUnsigned(value);
                            } else {
                                out.putSigned(value);
                            }
                        }));
            case ".ascii", ".asciz", ".string" ->
                directive
                        .operands()
                        .forEach(text -> assembler
                                .layout()
                                .straight
                                .put((strings(text) + (word.equals(".ascii") ? "" : "\0"))
                                        .getBytes(StandardCharsets.ISO_8859_1)));
            case ".zero", ".skip", ".space" -> {
                List<String> operands = directive.operands(1, 2);
                fill(
                        assembler,
                        directive,
                        each -> each.number(operands.get(0), 0, LARGEST),
                        1,
                        optional(directive, 1, 0));
            }
            case ".fill" -> {
                String count = directive.operands(1, 3).get(0);
                long size = optional(directive, 1, 1);
                if (size < 1 || size > 8) {
                    throw new InputError("it repeats values of 1 to 8 bytes");
                }
                // Only four bytes of the value count.
                fill(
                        assembler,
                        directive,
                        each -> each.number(count, 0, LARGEST / size),
                        (int) size,
                        optional(directive, 2, 0) & 0xFFFF_FFFFL);
            }
            case ".org" -> origin(assembler, directive);
            case ".nops" ->
                assembler.emit(
                        directive,
                        (each, out) -> each.reader
                                .encoder()
                                .pad((int) each.number(each.operands(1, 1).get(0), 0, 1 << 20), out));
            case ".align", ".balign", ".p2align" ->
                align(
                        assembler,
                        directive,
                        word.equals(".p2align")
                                || (word.equals(".align") && assembler.syntax().alignsToPower()));
            default -> {
                return false;
            }
        }
        return true;
    }

    private static long optional(Reading directive, int operand, long otherwise) {
        List<String> operands = directive.operands();
        return operand >= operands.size() || operands.get(operand).isEmpty()
                ? otherwise
                : directive.evaluate(operands.get(operand), false).number();
    }

    /** The bytes of one or more string literals. */
    static String strings(String text) {
        StringBuilder bytes = new StringBuilder();
        for (int i = 0; i < text.length() || i == 0; ) {
            int end = text.startsWith("\"", i) ? Line.endOfLiteral(text, i) : i;
            if (end < i + 2 || text.charAt(end - 1) != '"') {
                throw new InputError("a string in quotes is missing");
            }
            bytes.append(unescaped(text.substring(i + 1, end - 1)));
            for (i = end; i < text.length() && Character.isWhitespace(text.charAt(i)); ) {
                i++;
            }
        }
        return bytes.toString();
    }

    static String unescaped(String text) {
        return ESCAPE.matcher(text).replaceAll(escape -> {
            int named = escape.group(3) == null ? 0 : "bfnrt\"'\\".indexOf(escape.group(3));
            if (named < 0) {
                throw new InputError("the escape '" + escape.group() + "' is not known");
            }
            int value = escape.group(1) != null
                    ? Integer.parseInt(escape.group(1), 8) & 0xFF
                    : escape.group(2) != null ? Integer.parseInt(escape.group(2), 16) : "\b\f\n\r\t\"'\\".charAt(named);
            return Matcher.quoteReplacement(Character.toString(value));
        });
    }

    private static void literal(String word, String text, CodeBuffer out) {
        try {
            if (word.equals(".octa")) {
                BigInteger value = text.startsWith("0x")
                        ? new BigInteger(text.substring(2), 16)
                        : new BigInteger(text, text.startsWith("0") ? 8 : 10);
                if (value.bitLength() > 128) {
                    throw new NumberFormatException();
                }
                out.put(value.longValue(), 8);
                out.put(value.shiftRight(64).longValue(), 8);
            } else if (word.equals(".double")) {
                out.put(Double.doubleToLongBits(Double.parseDouble(text)), 8);
            } else {
                out.put(Float.floatToIntBits(Float.parseFloat(text)), 4);
            }
        } catch (NumberFormatException error) {
            throw new InputError("'" + text + "' is not a number of this kind");
        }
    }

    private static void values(Assembler assembler, Reading directive, int size) {
        for (String text : directive.operands()) {
            try {
                putNumber(directive.evaluate(text, false).number(), size, assembler.layout().straight);
            } catch (Reading.NotYet later) {
                assembler.postpone(directive, met -> new Value(assembler, met, new Term[] {Term.of(0)}, text, size));
            }
        }
    }

    private static void putNumber(long value, int size, CodeBuffer out) {
        Distances.requireFit(value, size);
        out.put(value, size);
    }

    /** Data that names symbols. The difference of two is left to the object, where it has not come to a number. */
    private static final class Value extends Reading.Postponed {
        private final ObjectStreamer object;
        private final Term[] value;

        Value(Assembler assembler, Reading met, Term[] value, String text, int size) {
            super(met, assembler.chunk(), assembler.layout(), (each, out) -> {
                value[0] = each.evaluate(text, false);
                put(each, value[0], size, out);
            });
            this.object = assembler.object;
            this.value = value;
            this.size = size;
        }

        private static void put(Reading statement, Term value, int size, CodeBuffer out) {
            if (value.plus() == null
                    || (value.minus() != null && !value.modifier().isEmpty())) {
                putNumber(value.number(), size, out);
                return;
            }
            SymbolRef symbol = statement.reference(value);
            if (value.minus() == null) {
                int type = value.modifier().isEmpty()
                        ? Distances.type(statement.reader.encoder().format().absolute(), size)
                        : statement.reader.dataRelocation(value.modifier(), size);
                if (type == 0) {
                    throw new InputError(
                            "the modifier '" + value.modifier() + "' is not supported in data of " + size + " bytes");
                }
                out.relocate(type, symbol.symbol(), symbol.offset());
            } else {
                statement.reference(Term.of(value.minus()));
            }
            out.putZeros(size);
        }

        @Override
        void write(CodeBuffer out) {
            super.write(out);
            String plus = value[0].plus();
            String minus = value[0].minus();
            if (plus != null && minus != null) {
                object.distances.add(
                        chunk,
                        (int) address,
                        (int) size,
                        object.file.symbol(plus),
                        object.file.symbol(minus),
                        value[0].offset());
            }
        }
    }

    /** Adds copies of a value, whose count may depend on the layout. */
    static void fill(Assembler assembler, Reading directive, ToLongFunction<Reading> count, int width, long value) {
        long[] copies = new long[1];
        assembler.postpone(
                directive,
                met ->
                        new Reading.Postponed(
                                met,
                                assembler.chunk(),
                                assembler.layout(),
                                (each, out) -> copies[0] = count.applyAsLong(each)) {
                            @Override
                            void place() {
                                update();
                            }

                            @Override
                            long measure(CodeBuffer written) {
                                return copies[0] * width;
                            }

                            @Override
                            void write(CodeBuffer out) {
                                repeat(chunk, copies[0], width, value, out);
                            }
                        });
    }

    private static void repeat(Chunk chunk, long count, int width, long value, CodeBuffer out) {
        for (long i = value == 0 && chunk.section.type() == Section.NOBITS ? count : 0; i < count; i++) {
            out.put(value, width);
        }
    }

    private static void origin(Assembler assembler, Reading directive) {
        String place = directive.operands(1, 2).get(0);
        fill(
                assembler,
                directive,
                each -> {
                    Term target = each.evaluate(place, false);
                    long gap = target.isNumber()
                            ? target.offset() - each.address()
                            : each.fold(target.add(each.here().negated()), false)
                                    .number();
                    if (gap < 0 || gap > LARGEST) {
                        throw new InputError("it moves by " + gap + " bytes");
                    }
                    return gap;
                },
                1,
                optional(directive, 1, 0));
    }

    private static void align(Assembler assembler, Reading directive, boolean toPower) {
        List<String> operands = directive.operands(1, 3);
        long given = directive.number(operands.get(0), 0, toPower ? 30 : LARGEST);
        long alignment = toPower ? 1L << given : Math.max(1, given);
        long most = optional(directive, 2, 0) > 0 ? optional(directive, 2, 0) : alignment;
        Chunk chunk = assembler.chunk();
        if (chunk.section.has(Section.EXECUTE)
                && (operands.size() < 2 || operands.get(1).isEmpty())) {
            requirePower(alignment, chunk);
            assembler
                    .layout()
                    .add(
                            most >= alignment - 1
                                    ? Padding.lasting(directive.reader.encoder(), alignment)
                                    : Padding.fixed(directive.reader.encoder(), alignment, most));
        } else {
            pad(chunk, assembler.layout(), alignment, most, optional(directive, 1, 0));
        }
    }

    private static void requirePower(long alignment, Chunk chunk) {
        if (Long.bitCount(alignment) != 1) {
            throw new InputError("the alignment " + alignment + " is not a power of two");
        }
        chunk.alignment = Math.max(chunk.alignment, alignment);
    }

    /** Aligns with copies of a byte. */
    static void pad(Chunk chunk, Layout layout, long alignment, long most, long value) {
        requirePower(alignment, chunk);
        layout.add(new Layout.Piece() {
            @Override
            void place() {
                size = (-address & (alignment - 1)) <= most ? -address & (alignment - 1) : 0;
            }

            @Override
            void write(CodeBuffer out) {
                repeat(chunk, size, 1, value, out);
            }
        });
    }
}
