package dev.jisel.dwarf.internal.function;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.ir.Constant;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.FloatType;
import dev.jisel.ir.Limits;
import dev.jisel.ir.LocalValue;
import dev.jisel.ir.Value;
import dev.jisel.ir.VectorType;
import dev.jisel.ir.internal.debug.Operations;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.internal.debug.Part;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the expression that tells a debugger where a variable is at a {@link Moment} (DWARF 5, 2.6.1). */
public final class Locator {
    private record Piece(long offset, long bits, CodeBuffer location) {}

    private final Moment moment;
    private final DataLayout layout;
    private final Calculator calculator;
    private final int stackBits;
    private final List<Piece> pieces = new ArrayList<>();

    Locator(Moment moment, DataLayout layout, int stackBits, PhysReg frameBase) {
        this.moment = moment;
        this.layout = layout;
        this.stackBits = stackBits;
        this.calculator = new Calculator(moment, layout, stackBits, frameBase);
    }

    /** Null if nothing of the variable can be had. The state has a meaning for the bits between each two cuts. */
    byte @Nullable [] locate(@Nullable Meaning[] state, long[] cuts, boolean signed) {
        pieces.clear();
        for (int start = 0, end = 1; start < state.length; start = end++) {
            Meaning meaning = state[start];
            while (end < state.length && Meaning.isSame(state[end], meaning)) {
                end++;
            }
            long offset = cuts[start];
            if (meaning != null && meaning.inMemory() && (offset - meaning.offset()) % Byte.SIZE == 0) {
                add(offset, cuts[end] - offset, memory(meaning, (offset - meaning.offset()) / Byte.SIZE));
            } else if (meaning != null && offset == meaning.offset()) {
                value(meaning, cuts[end] - offset, signed && state.length == 1);
            }
        }
        long size = cuts[state.length];
        if (pieces.isEmpty() || pieces.get(0).bits == size) {
            return pieces.isEmpty() ? null : pieces.get(0).location.toBytes();
        }
        CodeBuffer out = new CodeBuffer();
        long done = 0;
        for (Piece piece : pieces) {
            endPiece(piece.offset - done, out);
            out.put(piece.location);
            endPiece(piece.bits, out);
            done = piece.offset + piece.bits;
        }
        endPiece(size == History.UNKNOWN_SIZE ? 0 : size - done, out);
        return out.toBytes();
    }

    /** Ends a piece of so many bits, unless they are none. */
    public static void endPiece(long bits, CodeBuffer out) {
        if (bits % Byte.SIZE != 0) {
            out.put(Operations.BIT_PIECE);
            out.putUnsigned(bits);
            out.put(0);
        } else if (bits > 0) {
            out.put(Operations.PIECE);
            out.putUnsigned(bits / Byte.SIZE);
        }
    }

    private void add(long offset, long bits, @Nullable CodeBuffer location) {
        if (location != null) {
            pieces.add(new Piece(offset, bits, location));
        }
    }

    private @Nullable CodeBuffer memory(Meaning meaning, long further) {
        long added = meaning.displacement() + further;
        if (isPlain(meaning) && meaning.operands().get(0) instanceof LocalValue address) {
            for (Moment.Found found : moment.find(address)) {
                if (!found.held() && found.source() instanceof StackObject object) {
                    CodeBuffer out = new CodeBuffer();
                    calculator.address(object, added, out);
                    return out;
                }
            }
        }
        return calculator.compute(meaning, added, stackBits, false);
    }

    private static boolean isPlain(Meaning meaning) {
        return meaning.operations().length == 0 && meaning.operands().size() == 1;
    }

    private void value(Meaning meaning, long stated, boolean signed) {
        Value value = isPlain(meaning) ? meaning.operands().get(0) : null;
        long own = value == null || value.type().isAggregate() ? stackBits : layout.bits(value.type());
        long bits = stated > History.UNKNOWN_SIZE / 2 ? own : stated;
        long offset = meaning.offset();
        int before = pieces.size();
        if (value instanceof Constant constant) {
            add(offset, stated, constant(constant, own, bits, signed && own > 1));
            return;
        }
        // An integer that is narrower than its variable has to be extended. A float or a vector is only padded.
        boolean padded = value != null && (value.type() instanceof FloatType || value.type() instanceof VectorType);
        List<Moment.Found> parts =
                value instanceof LocalValue local && (own >= bits || padded) ? cover(moment.find(local)) : List.of();
        boolean whole = gapless(parts) >= Math.min(own, bits);
        if (!whole && !padded) {
            add(offset, stated, asValue(calculator.compute(meaning, 0, bits, signed && own > 1)));
        }
        for (int i = 0, count = pieces.size() == before ? parts.size() : 0; i < count; i++) {
            Part part = parts.get(i).part();
            if (part.offset() < bits) {
                boolean only = whole && part.bits() >= Math.min(own, bits);
                add(
                        offset + part.offset(),
                        only ? stated : Math.min(part.bits(), bits - part.offset()),
                        place(parts.get(i)));
            }
        }
    }

    /** Drops the parts that overlap an earlier one. */
    static List<Moment.Found> cover(List<Moment.Found> found) {
        for (int i = 1; i < found.size(); i++) {
            Part before = found.get(i - 1).part();
            if (found.get(i).part().offset() < before.offset() + before.bits()) {
                found.remove(i--);
            }
        }
        return found;
    }

    /** How many bits from the lowest on these parts have. */
    static int gapless(List<Moment.Found> parts) {
        int bits = 0;
        for (Moment.Found found : parts) {
            bits += found.part().offset() == bits ? found.part().bits() : 0;
        }
        return bits;
    }

    private @Nullable CodeBuffer place(Moment.Found found) {
        CodeBuffer out = new CodeBuffer();
        if (found.source() instanceof PhysReg register) {
            Calculator.register(Operations.REG0, Operations.REGX, register, out);
            return out;
        }
        if (found.source() instanceof StackObject object) {
            calculator.address(object, 0, out);
            return found.held() ? out : asValue(out);
        }
        return number(
                BigInteger.valueOf(((MachineOperand.Imm) found.source()).value()),
                found.part().bits());
    }

    private static @Nullable CodeBuffer asValue(@Nullable CodeBuffer computation) {
        if (computation != null) {
            computation.put(Operations.STACK_VALUE);
        }
        return computation;
    }

    private @Nullable CodeBuffer constant(Constant constant, long own, long bits, boolean signed) {
        BigInteger number = Numbers.of(constant, signed || own >= bits);
        return number == null || bits > Limits.INTEGER_BITS ? null : number(number, bits);
    }

    private @Nullable CodeBuffer number(BigInteger number, long bits) {
        CodeBuffer out = new CodeBuffer();
        if (bits <= stackBits) {
            Calculator.literal(number.longValue(), out);
            return asValue(out);
        }
        int bytes = (int) (bits + 7) / Byte.SIZE;
        out.put(Operations.IMPLICIT_VALUE);
        out.putUnsigned(bytes);
        Numbers.put(number, bytes, out);
        return out;
    }
}
