package dev.jisel.mir.text;

import dev.jisel.ir.InputError;
import dev.jisel.ir.Limits;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.internal.debug.MachineDebugInfo;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the fields of a function's document, and hands its body to a {@link BodyReader}. */
final class FunctionReader {
    /** Ids that nothing uses take memory and no text, so their number is bounded by the length of the text. */
    private static final int SPARE_IDS = 1 << 21;

    private static final int IDS_PER_BYTE = 4;

    private final Cursor in;

    private final int mostIds;

    FunctionReader(Cursor in, int length) {
        this.in = in;

        this.mostIds = (int) Math.min(Integer.MAX_VALUE - 1, SPARE_IDS + (long) IDS_PER_BYTE * length);
    }

    /** Reads the first field. */
    Symbol name() {
        in.expect("name:");
        Symbol symbol = in.symbol();
        in.endLine();
        return symbol;
    }

    /** Reads all that follows the name. */
    MachineFunction read(Symbol symbol, int defaultNumber, Vocabulary vocabulary, @Nullable MachineDebugInfo debug) {
        int number = defaultNumber;
        if (in.accept("number:")) {
            number = in.count(0, Integer.MAX_VALUE);
            in.endLine();
        }
        MachineFunction function = new MachineFunction(symbol, number, vocabulary.pointer(0));
        function.setDebug(debug);
        BodyReader body = new BodyReader(in, vocabulary, function, mostIds);
        Set<String> seen = new HashSet<>();
        while (!in.accept("body:")) {
            int start = in.position();
            String key = in.word("'body:'");
            in.expect(":");
            if (!seen.add(key)) {
                throw new InputError(start, "the field '" + key + "' appears twice");
            }
            switch (key) {
                case "properties" -> {
                    function.properties().clear();
                    list(() -> function.properties().add(in.word("property", MachineFunction.Property.values())));
                }
                case "after" -> function.setLastPass(in.name());
                case "convention" -> function.setConvention(vocabulary.clobberSet(in));
                case "reserved" -> list(() -> function.frame().reserve(vocabulary.physicalRegister(in)));
                case "registerIds" -> body.reserveRegisters(in.count(0, mostIds));
                case "blockIds" -> body.reserveBlocks(in.count(0, mostIds));
                case "frame" -> list(() -> function.frame().set(in.word("frame flag", FrameInfo.Flag.values())));
                case "callAlignment" -> function.frame().requireCallAlignment(in.alignment());
                case "stack" -> items(() -> stackObject(function.frame()));
                case "constants" -> items(() -> constant(function));
                case "jumpTables" ->
                    items(() -> {
                        List<MachineBasicBlock> targets = new ArrayList<>();
                        field("blocks");
                        list(() -> targets.add(body.blockReference()));
                        function.addJumpTable(targets);
                    });
                default -> throw new InputError(start, "unknown or misplaced field '" + key + "'");
            }
            in.endLine();
        }
        in.expect("|");
        in.endLine();
        body.read();
        return function;
    }

    private void list(Runnable element) {
        in.expect("[");
        if (!in.lookingAt("]")) {
            do {
                element.run();
            } while (in.accept(","));
        }
        in.expect("]");
    }

    /** Reads the lines of a table, and stops at the end of the last. */
    private void items(Runnable fields) {
        for (int id = 0; ; id++) {
            int lineEnd = in.position();
            in.endLine();
            if (!in.accept("-")) {
                in.moveTo(lineEnd);
                return;
            }
            in.expect("{");
            in.expect("id:");
            int start = in.position();
            if (in.count(0, Integer.MAX_VALUE) != id) {
                throw new InputError(start, "expected the id " + id);
            }
            fields.run();
            in.expect("}");
        }
    }

    private Cursor field(String name) {
        in.expect(",");
        in.expect(name + ":");
        return in;
    }

    private void stackObject(FrameInfo frame) {
        StackObject.Kind kind = field("kind").word("kind of stack object", StackObject.Kind.values());
        long size = field("size").number(0, Limits.TYPE_BYTES);
        int alignment = field("alignment").alignment();
        StackObject object = frame.add(
                kind,
                size,
                alignment,
                in.lookingAt(",") ? field("offset").number(-Limits.TYPE_BYTES, Limits.TYPE_BYTES) : 0);
        if (in.accept(",")) {
            in.expect("buffer:");
            in.expect("true");
            object.setBuffer(true);
        }
    }

    private void constant(MachineFunction function) {
        int size = field("size").powerOfTwo(Limits.INTEGER_BITS / Byte.SIZE);
        int start = field("bits").position();
        BigInteger bits = in.wideNumber();
        if (bits.bitLength() > Byte.SIZE * size) {
            throw new InputError(start, "the constant does not fit " + size + " bytes");
        }
        int count = function.constantPool().size();
        function.poolConstant(bits, size);
        if (function.constantPool().size() == count) {
            throw new InputError(start, "the constant is in the pool already");
        }
    }
}
