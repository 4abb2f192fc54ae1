package dev.jisel.mc.internal;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.Encoder;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Names;
import dev.jisel.mc.internal.ElfWriter.Chunk;
import dev.jisel.mc.internal.ElfWriter.Entry;
import dev.jisel.mir.JumpTable;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineDescription;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.Symbol;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

    private final List<Difference> differences = new ArrayList<>();
    private final List<String> exported = new ArrayList<>();
    private @Nullable UnwindTable unwind;
    private Chunk current;

    /** A distance between symbols, to be worked out once all are defined. */
    private record Difference(Chunk chunk, int offset, int size, Entry plus, Entry minus, long addend) {}

    public ObjectStreamer(Encoder encoder, MachineDescription machine, String sourceFileName) {
        this.machine = machine;
        this.encoder = encoder;
        this.format = encoder.format();
        this.file = new ElfWriter(format, machine.dataLayout().pointerBits(0) > 32 ? 8 : 4, sourceFileName);
        this.current = file.chunk(Section.named(".text", Section.ALLOC, null));
    }

    @Override
    public Code prepare(MachineFunction function, Encoder encoder, boolean unwinds, @Nullable Handler handler) {
        FunctionAssembler assembler = new FunctionAssembler(function, encoder);
        String start = Labels.start(function);
        Map<String, Integer> labels = new LinkedHashMap<>(Map.of(start, 0));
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
            labels.forEach((name, offset) -> define(name, current, current.size() + offset));
            data().put(code);
            if (unwinds) {
                unwindTable().add(start, code.size(), program, handler);
            }
        });
    }

    private UnwindTable unwindTable() {
        if (unwind == null) {
            Chunk chunk = file.chunk(Section.named(".eh_frame", Section.ALLOC, null));
            chunk.alignment = 4;
            unwind = new UnwindTable(chunk.data, format, machine.registers().stackPointer());
        }
        return unwind;
    }

    private Entry define(String name, Chunk chunk, long value) {
        Entry symbol = file.symbol(name);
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
            throw new InputError("module-level assembly cannot go into an object file; use -filetype=asm");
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
        if ((current.section.flags() & Section.EXECUTE) != 0) {
            encoder.pad((int) padding, data());
        } else {
            zeros(padding);
        }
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
        Entry symbol = file.symbol(name);
        symbol.common = true;
        symbol.value = alignment;
        symbol.size = size;
    }

    @Override
    public void alias(String name, String target, long offset, long size) {
        Entry aliased = file.symbol(target);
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
            differences.add(new Difference(
                    current, data().size(), size, file.symbol(plus), file.symbol(minus), value.offset()));
        } else {
            data().relocate(type(format.absolute(), size), Symbol.external(plus), value.offset());
        }
        data().putZeros(size);
    }

    @Override
    public void operator(String word, int relocation, String symbol, int size) {
        data().relocate(relocation, Symbol.external(symbol), 0);
        data().putZeros(size);
    }

    private static int type(Map<Integer, Integer> types, int size) {
        Integer type = types.get(size);
        if (type == null) {
            throw new InputError("an address of " + size + " bytes is not supported");
        }
        return type;
    }

    @Override
    public byte[] finish() {
        for (String name : exported) {
            SymbolInfo info = file.symbol(name).info;
            if (info.binding() == SymbolInfo.Binding.LOCAL) {
                declare(name, new SymbolInfo(SymbolInfo.Binding.GLOBAL, info.kind(), info.visibility()));
            }
        }
        for (Difference difference : differences) {
            Entry plus = difference.plus;
            Entry minus = difference.minus;
            if (plus.chunk != null && plus.chunk == minus.chunk && plus.info.binding() != SymbolInfo.Binding.WEAK) {
                difference.chunk.data.set(
                        difference.offset, plus.value - minus.value + difference.addend, difference.size);
            } else if (minus.chunk == difference.chunk) {
                long addend = difference.addend + difference.offset - minus.value;
                difference
                        .chunk
                        .data
                        .relocations()
                        .add(new CodeBuffer.Relocation(
                                difference.offset,
                                type(format.relative(), difference.size),
                                Symbol.external(plus.name),
                                addend));
            } else {
                throw new InputError("an object file cannot hold the distance from " + Names.quoted(minus.name) + " to "
                        + Names.quoted(plus.name));
            }
        }
        return file.toBytes();
    }
}
