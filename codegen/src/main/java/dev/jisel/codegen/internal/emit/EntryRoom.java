package dev.jisel.codegen.internal.emit;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.Encoder;
import dev.jisel.ir.Attributes;
import dev.jisel.ir.Function;
import dev.jisel.ir.InputError;
import dev.jisel.mc.internal.Relocatable;
import dev.jisel.mc.internal.Section;
import dev.jisel.mc.internal.Streamer;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Symbol;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What surrounds a function's entry. In front of it lie the no-operations of a patchable prefix and then the words of the
 * function sanitizer. Behind it, after any marker for indirect calls, come the no-operations of a patchable entry.
 */
public final class EntryRoom {
    private static final int MOST_NOPS = 0xFFFF;

    private final Function source;
    private final long alignment;
    private final CodeBuffer nops = new CodeBuffer();

    /** The label at the start of the prefix, if the function is patchable. */
    private final @Nullable String label;

    /** How far behind that label the first no-operation lies. */
    private final int firstNop;

    EntryRoom(Function source, MachineFunction function, Encoder encoder) {
        Attributes attributes = source.attributes().function();
        int before = count(attributes, Attributes.Key.PATCHABLE_FUNCTION_PREFIX);
        for (int i = 0; i < before; i++) {
            encoder.pad(encoder.shortestInstruction(), nops);
        }
        boolean patchable = before + count(attributes, Attributes.Key.PATCHABLE_FUNCTION_ENTRY) > 0;
        int wordBytes = Integer.BYTES * source.sanitizerWords().size();
        this.source = source;
        this.label = patchable ? ".Lpatch." + function.number() : null;
        this.firstNop = patchable && before == 0 ? wordBytes + markerBytes(function, encoder) : 0;
        this.alignment = Math.max(
                Math.max(source.header().alignment(), encoder.format().functionAlignment()),
                wordBytes == 0 ? 1 : Integer.BYTES);
    }

    private static int count(Attributes attributes, Attributes.Key key) {
        String value = attributes.get(key);
        if (value != null && !(value.matches("\\d{1,5}") && Integer.parseInt(value) <= MOST_NOPS)) {
            throw new InputError("the attribute \"" + key + "\" must be a number from 0 to " + MOST_NOPS);
        }
        return value == null ? 0 : Integer.parseInt(value);
    }

    /** Starts a patchable function with its no-operations. */
    public static void addPatch(MachineFunction function, Encoder encoder) {
        for (int i = count(function.origin().attributes(), Attributes.Key.PATCHABLE_FUNCTION_ENTRY); i > 0; i--) {
            new MachineIRBuilder(function)
                    .at(function.entry(), function.entry().first())
                    .emit(Opcode.NOPS, MachineOperand.Imm.of(encoder.shortestInstruction()));
        }
    }

    private static int markerBytes(MachineFunction function, Encoder encoder) {
        CodeBuffer marker = new CodeBuffer();
        MachineInstr first = function.entry().first();
        if (first != null && first.opcode() == Opcode.TARGET && !first.is(InstrDesc.Trait.TERMINATOR)) {
            encoder.encode(first, marker);
        }
        return marker.size();
    }

    boolean isPatchable() {
        return label != null;
    }

    /** Leaves the streamer at the entry, which keeps its alignment. */
    void writePrefix(Streamer out) {
        List<Integer> words = source.sanitizerWords();
        out.align(alignment);
        out.zeros(-(nops.size() + (long) Integer.BYTES * words.size()) & (alignment - 1));
        if (label != null) {
            out.label(label);
        }
        if (nops.size() > 0) {
            out.bytes(new String(nops.toBytes(), StandardCharsets.ISO_8859_1));
        }
        words.forEach(word -> out.number(word, Integer.BYTES));
    }

    /** Lists the first no-operation in a section that the linker keeps as long as it keeps the function. */
    void writeRecord(Streamer out, Sections sections, int pointerSize) {
        if (label != null) {
            String stated = source.attributes().function().get(Attributes.Key.PATCHABLE_FUNCTION_ENTRY_SECTION);
            String name = stated == null || stated.isEmpty() ? "__patchable_function_entries" : stated;
            sections.enter(Section.named(name, Section.ALLOC | Section.WRITE, Sections.group(source))
                    .linkedTo(Symbol.of(source).name()));
            out.align(pointerSize);
            out.value(new Relocatable(label, null, firstNop), pointerSize);
        }
    }
}
