package dev.jisel.mc.internal;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.Encoder;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Names;
import dev.jisel.mir.MachineDescription;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.Symbol;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Collects sections and symbols for an ELF object. */
public final class ObjectStreamer implements Streamer {
    final ElfWriter file;
    final Distances distances;

    /** Those of ELF's header. */
    int flags;

    private final Encoder encoder;
    private final MachineDescription machine;
    private final Encoder.Format format;

    private final Encoder.@Nullable Relaxation relaxation;
    /** The sections that have their mapping symbol. */
    private final Set<Chunk> mapped = new HashSet<>();

    private @Nullable UnwindTable unwind;
    private @Nullable Assembler assembler;
    private Chunk current;
    private boolean onlyDebuggersUnwind;

    public ObjectStreamer(Encoder encoder, MachineDescription machine, String sourceFileName) {
        this.machine = machine;
        this.encoder = encoder;
        this.format = encoder.format();
        this.flags = format.flags();
        this.relaxation = encoder.relaxation();
        this.distances = new Distances(encoder);
        this.file = new ElfWriter(
                format.machine(), machine.dataLayout().pointerBits(0) > 32 ? 8 : 4, relaxation != null, sourceFileName);
        this.current = file.chunk(Section.named(".text", Section.ALLOC, null));
    }

    /** A function with inline assembly waits for its turn, since that may use what earlier assembly has defined. */
    @Override
    public Code prepare(
            MachineFunction function,
            Encoder encoder,
            boolean unwinds,
            @Nullable Handler handler,
            @Nullable CodeMarks marks) {
        if (FunctionAssembler.hasAssembly(function)) {
            return new Code(-1, () -> {
                FunctionAssembler code =
                        new FunctionAssembler(function, encoder, assembler().begin(current, encoder), marks);
                code.encode(assembler());
                code.placeMarks(false);
                code.describe(unwinds, handler);
                assembler().end();
            });
        }
        Layout layout = new Layout(encoder, 0, 0);
        FunctionAssembler encoded = new FunctionAssembler(function, encoder, layout, marks);
        encoded.encode(null);
        encoded.describe(unwinds, handler);
        encoded.settle();
        encoded.placeMarks(true);
        CodeBuffer code = layout.join();
        Map<String, Long> labels = layout.addresses();
        List<Frame> frames = layout.frames;
        return new Code(code.size(), () -> {
            long start = current.size();
            add(current, start, labels, code, encoder);
            addFrames(current, start, frames);
        });
    }

    @Override
    public void unwindForDebuggers() {
        onlyDebuggersUnwind = true;
    }

    private Assembler assembler() {
        if (assembler == null) {
            assembler = new Assembler(this, encoder);
        }
        return assembler;
    }

    /** Appends code or data with its labels. The base turns their addresses into offsets in the section. */
    void add(Chunk chunk, long base, Map<String, Long> labels, CodeBuffer code, Encoder writer) {
        labels.forEach((name, address) -> define(name, chunk, base + address));
        String mapping = writer.mappingSymbol();
        if (mapping != null && code.size() > 0 && chunk.section.has(Section.EXECUTE) && mapped.add(chunk)) {
            define(mapping + "." + mapped.size(), chunk, chunk.size());
        }
        flags |= writer.contagiousFlags();
        append(chunk, code);
    }

    private void append(Chunk chunk, CodeBuffer code) {
        for (CodeBuffer.Relocation relocation : code.relocations()) {
            long offset = chunk.size() + relocation.offset();
            if (relocation.symbol() == CodeBuffer.NEARBY_LABEL) {
                ObjectSymbol label = chunk.labelAt(offset + relocation.addend());
                label.kept = true;
                chunk.fix(offset, relocation.type(), label, 0);
            } else if (relocation.symbol() == CodeBuffer.NO_SYMBOL) {
                chunk.fix(offset, relocation.type(), null, relocation.addend());
            } else {
                ObjectSymbol symbol = file.symbol(relocation.symbol().name());
                // An entry of the global offset table belongs to a symbol.
                symbol.kept |= relocation.symbol().reach() != Symbol.Reach.LOCAL;
                chunk.fix(offset, relocation.type(), symbol, relocation.addend());
            }
            if (relaxation != null
                    && (relocation.type() == relaxation.marker() || relocation.type() == relaxation.alignment())) {
                chunk.deletions.add(offset);
            }
        }
        chunk.data.put(code, 0, code.size());
    }

    void addFrames(Chunk chunk, long base, List<Frame> frames) {
        for (Frame frame : frames) {
            if (unwind == null) {
                unwind = new UnwindTable(
                        file, distances, format, machine.registers().stackPointer(), !onlyDebuggersUnwind);
            }
            unwind.add(chunk, base, frame);
        }
    }

    private ObjectSymbol define(String name, Chunk chunk, long value) {
        ObjectSymbol symbol = file.symbol(name);
        if (symbol.isDefined()) {
            throw new InputError("the symbol " + Names.quoted(name) + " is defined twice");
        }
        symbol.chunk = chunk;
        symbol.value = value;
        return symbol;
    }

    private CodeBuffer data() {
        return current.data;
    }

    @Override
    public void assembly(List<IRModule.Directive> lines) {
        assembler().begin(current, encoder);
        assembler().readModuleLevel(lines);
        assembler().end();
    }

    @Override
    public void section(Section section) {
        current = file.chunk(section);
    }

    @Override
    public void align(long alignment) {
        current.alignment = Math.max(current.alignment, alignment);
        if (!current.section.has(Section.EXECUTE)) {
            zeros(-current.size() & (alignment - 1));
            return;
        }
        Layout layout = new Layout(encoder, current.size(), current.deletions.size());
        layout.add(Padding.lasting(encoder, alignment));
        layout.place();
        append(current, layout.join());
    }

    @Override
    public void declare(String name, SymbolInfo info) {
        file.symbol(name).info = info;
    }

    @Override
    public void label(String name) {
        define(name, current, current.size());
    }

    @Override
    public void end(String name) {
        file.symbol(name).size = current.size() - file.symbol(name).value;
    }

    @Override
    public void common(String name, long size, long alignment) {
        ObjectSymbol symbol = file.symbol(name);
        symbol.common = true;
        symbol.value = alignment;
        symbol.size = size;
    }

    @Override
    public void alias(String name, String target, long offset, long size) {
        ObjectSymbol aliased = file.symbol(target);
        define(name, Objects.requireNonNull(aliased.chunk), aliased.value + offset).size =
                size > 0 ? size : aliased.size;
    }

    @Override
    public void zeros(long count) {
        if (current.section.type() == Section.NOBITS) {
            current.reserved += count;
        } else {
            data().putZeros(count);
        }
    }

    @Override
    public void bytes(String bytes) {
        data().put(bytes.getBytes(StandardCharsets.ISO_8859_1));
    }

    @Override
    public void number(long value, int size) {
        data().put(value, size);
    }

    @Override
    public void value(Relocatable value, int size) {
        String plus = value.plus();
        String minus = value.minus();
        if (minus != null) {
            distances.add(current, data().size(), size, file.symbol(plus), file.symbol(minus), value.offset());
        } else {
            current.fix(data().size(), Distances.type(format.absolute(), size), file.symbol(plus), value.offset());
        }
        data().putZeros(size);
    }

    @Override
    public void operator(String word, int relocation, String symbol, int size) {
        current.fix(data().size(), relocation, file.symbol(symbol), 0);
        data().putZeros(size);
    }

    @Override
    public void threadOffset(Encoder.ThreadOffset form, String symbol, int size) {
        current.fix(data().size(), form.relocation(), file.symbol(symbol), 0);
        data().putZeros(size);
    }

    @Override
    public byte[] finish() {
        if (assembler != null) {
            assembler.symbols.finish();
        }
        distances.resolve();
        Encoder.BuildAttributes attributes = encoder.buildAttributes();
        if (attributes != null) {
            file.chunk(new Section(attributes.section(), attributes.sectionType(), 0, 0))
                    .data
                    .put(attributes.contents());
        }
        return file.toBytes(flags);
    }
}
