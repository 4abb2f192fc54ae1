package dev.jisel.mc.internal;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.Encoder;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Names;
import dev.jisel.ir.internal.AssemblyError;
import dev.jisel.mir.JumpTable;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineDescription;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.Symbol;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Collects sections and symbols for an ELF object. */
public final class ObjectStreamer implements Streamer {
    /** The one directive that needs no assembler. Since GCC 13, {@code <iostream>} pulls in its initializer with it. */
    private static final Pattern EXPORT = Pattern.compile("\\s*\\.globa?l\\s+([A-Za-z_][\\w.]*)\\s*");

    private final Encoder encoder;
    private final MachineDescription machine;
    private final Encoder.Format format;
    private final ElfWriter file;

    private final Encoder.@Nullable Relaxation relaxation;
    private final Distances distances;
    private final List<String> exported = new ArrayList<>();
    /** The sections that have their mapping symbol. */
    private final Set<Chunk> mapped = new HashSet<>();

    private @Nullable UnwindTable unwind;
    private Chunk current;

    private int flags;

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

    @Override
    public Code prepare(MachineFunction function, Encoder encoder, boolean unwinds, @Nullable Handler handler) {
        FunctionAssembler assembler = new FunctionAssembler(function, encoder);

        Map<String, Integer> labels = new LinkedHashMap<>();
        for (MachineBasicBlock block : function.blocks()) {
            if (handler != null) {
                labels.put(Labels.block(block), assembler.address(block));
            }
            Symbol label = block.addressLabel();
            if (label != null) {
                labels.put(label.name(), assembler.address(block));
            }
        }
        for (JumpTable table : function.jumpTables()) {
            for (MachineBasicBlock target : table.targets()) {
                labels.put(Labels.block(target), assembler.address(target));
            }
        }
        labels.putAll(assembler.sites);
        if (handler != null) {
            labels.put(Labels.end(function), assembler.code.size());
        }
        CodeBuffer code = assembler.code;

        UnwindTable.Program program = assembler.unwind;
        return new Code(code.size(), () -> {
            long start = current.size();
            labels.forEach((name, offset) -> define(name, current, start + offset));
            String mapping = encoder.mappingSymbol();
            if (mapping != null && mapped.add(current)) {
                define(mapping + "." + mapped.size(), current, start);
            }
            append(code);
            flags |= encoder.contagiousFlags();
            if (unwinds) {
                unwindTable()
                        .add(
                                current,
                                start,
                                code.size(),
                                program,
                                handler == null ? null : file.symbol(handler.personality()),
                                handler == null ? null : file.symbol(handler.table()));
            }
        });
    }

    private void append(CodeBuffer code) {
        for (CodeBuffer.Relocation relocation : code.relocations()) {
            long offset = current.size() + relocation.offset();
            if (relocation.symbol() == CodeBuffer.NEARBY_LABEL) {
                ObjectSymbol label = current.labelAt(offset + relocation.addend());
                label.kept = true;
                current.fix(offset, relocation.type(), label, 0);
            } else if (relocation.symbol() == CodeBuffer.NO_SYMBOL) {
                current.fix(offset, relocation.type(), null, relocation.addend());
            } else {
                ObjectSymbol symbol = file.symbol(relocation.symbol().name());
                // An entry of the global offset table belongs to a symbol.
                symbol.kept |= relocation.symbol().reach() != Symbol.Reach.LOCAL;
                current.fix(offset, relocation.type(), symbol, relocation.addend());
            }
            if (relaxation != null && relocation.type() == relaxation.marker()) {
                current.deletions.add(offset);
            }
        }
        data().put(code, 0, code.size());
    }

    private UnwindTable unwindTable() {
        if (unwind == null) {
            unwind = new UnwindTable(
                    file.chunk(Section.named(".eh_frame", Section.ALLOC, null)),
                    distances,
                    format,
                    machine.registers().stackPointer());
        }
        return unwind;
    }

    private ObjectSymbol define(String name, Chunk chunk, long value) {
        ObjectSymbol symbol = file.symbol(name);
        if (symbol.chunk != null) {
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
    public void assembly(String text) {
        Matcher export = EXPORT.matcher(text);
        if (export.matches()) {
            exported.add(export.group(1));
        } else if (!text.isBlank()) {
            throw new AssemblyError("module-level assembly cannot go into an object file; use -filetype=asm");
        }
    }

    @Override
    public void section(Section section) {
        current = file.chunk(section);
    }

    @Override
    public void align(long alignment) {
        current.alignment = Math.max(current.alignment, alignment);
        long padding = -current.size() & (alignment - 1);
        if (!current.section.has(Section.EXECUTE)) {
            zeros(padding);
            return;
        }
        if (relaxation == null
                || alignment <= encoder.shortestInstruction()
                || (!encoder.relaxes() && current.deletions.isEmpty())) {
            encoder.pad((int) padding, data());
            return;
        }
        // Even the start of the section may move, since a relocatable link can put relaxable code before it.
        int most = (int) alignment - relaxation.shortestPadding();
        data().align(relaxation.shortestPadding());
        current.fix(current.size(), relaxation.alignment(), null, most);
        current.deletions.add(current.size());
        encoder.pad(most, data());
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
    public byte[] finish() {
        for (String name : exported) {
            SymbolInfo info = file.symbol(name).info;
            if (info.binding() == SymbolInfo.Binding.LOCAL) {
                declare(name, new SymbolInfo(SymbolInfo.Binding.GLOBAL, info.kind(), info.visibility()));
            }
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
