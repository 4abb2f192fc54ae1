package dev.jisel.mir.internal.debug;

/**
 * Some bits of a value of the IR. What holds a part holds it in its lowest bits, and anything above them.
 *
 * @param value the id of the argument or the instruction
 */
public record Part(int value, int offset, int bits) {
    /** The bits of this part that lie in a range of it; they may be none. */
    Part slice(int from, int length) {
        return new Part(value, offset + from, Math.min(length, bits - from));
    }
}
