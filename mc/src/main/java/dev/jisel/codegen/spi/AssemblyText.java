package dev.jisel.codegen.spi;

import dev.jisel.ir.InputError;
import dev.jisel.ir.Names;
import dev.jisel.mir.MachineBasicBlock;

/** Assembly text, with one character for each byte. Names go in through the methods that keep them names. */
public final class AssemblyText {
    private final StringBuilder text = new StringBuilder();
    private boolean forReading;
    private boolean quotesDollars;

    /** Text for the assembler of a target. */
    public static AssemblyText of(Encoder encoder) {
        AssemblyText text = new AssemblyText();
        text.quotesDollars = encoder.dollarEndsStatement();
        return text;
    }

    /** Text for people and not for an assembler, in which any name can be written. */
    public static AssemblyText forReading() {
        AssemblyText text = new AssemblyText();
        text.forReading = true;
        return text;
    }

    public AssemblyText add(String words) {
        text.append(words);
        return this;
    }

    public AssemblyText add(long number) {
        text.append(number);
        return this;
    }

    /** Adds a number with its sign, or nothing for zero. */
    public AssemblyText offset(long offset) {
        return offset == 0 ? this : add(offset > 0 ? "+" : "").add(offset);
    }

    public AssemblyText label(MachineBasicBlock block) {
        return add(".LBB").add(block.function().number()).add("_").add(block.id());
    }

    /**
     * Adds the name of a symbol or a section, in quotes if it needs them.
     *
     * @throws InputError if assemblers have no common way to spell it
     */
    public AssemblyText name(String name) {
        boolean bare = !name.isEmpty() && !name.equals(".");
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            if (c < ' ' || c == '"' || c == '\\' || c == '@') {
                if (forReading) {
                    return add(Names.stringLiteral(name));
                }
                throw new InputError(
                        "the name " + Names.stringLiteral(name) + " cannot be written in assembly; use -filetype=obj");
            }
            bare &= (c < 128 && Character.isLetter(c))
                    || c == '_'
                    || c == '.'
                    || (i > 0 && ((c == '$' && !quotesDollars) || (c >= '0' && c <= '9')));
        }
        return bare ? add(name) : add("\"").add(name).add("\"");
    }

    /** Adds bytes as a string literal. */
    public AssemblyText string(String bytes) {
        text.append('"');
        for (int i = 0; i < bytes.length(); i++) {
            char c = bytes.charAt(i);
            if (c < ' ' || c > '~' || c == '"' || c == '\\') {
                text.append('\\').append(c >> 6).append((c >> 3) & 7).append(c & 7);
            } else {
                text.append(c);
            }
        }
        return add("\"");
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
