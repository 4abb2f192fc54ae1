package dev.jisel.mc.internal;

import dev.jisel.codegen.spi.AssemblyText;
import dev.jisel.codegen.spi.Encoder;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.IRModule;
import dev.jisel.mc.internal.CodeMarks.SourceFile;
import dev.jisel.mir.MachineFunction;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Writes GNU assembly. */
public final class AssemblyStreamer implements Streamer {

    private final Encoder encoder;
    private final AssemblyText out;
    private final String header;
    private @Nullable Section current;
    private Supplier<String> fileDirectives = () -> "";
    private ToIntFunction<SourceFile> fileNumbers = file -> 0;

    public AssemblyStreamer(Encoder encoder, String sourceFileName) {

        this.out = AssemblyText.of(encoder);

        this.header = new AssemblyText()
                .add("\t.file\t")
                .string(sourceFileName)
                .add("\n")
                .toString();
        this.encoder = encoder;
        Encoder.BuildAttributes attributes = encoder.buildAttributes();
        out.add(attributes == null ? "" : attributes.directives());
    }

    @Override
    public Code prepare(
            MachineFunction function,
            Encoder own,
            boolean unwinds,
            @Nullable Handler handler,
            @Nullable CodeMarks marks) {
        FunctionPrinter.Text code = new FunctionPrinter(function, own, marks).print(encoder, unwinds, handler);
        return new Code(-1, () -> {
            for (int i = 0; i < code.files().size(); i++) {
                out.add(code.pieces().get(i))
                        .add(fileNumbers.applyAsInt(code.files().get(i)));
            }
            out.add(code.pieces().get(code.files().size()));
        });
    }

    @Override
    public void unwindForDebuggers() {
        out.add("\t.cfi_sections .debug_frame\n");
    }

    @Override
    public boolean delegatesLines() {
        return true;
    }

    @Override
    public void numberFiles(List<SourceFile> files, ToIntFunction<SourceFile> numbers) {
        fileDirectives = () -> LineDirectives.files(files);
        fileNumbers = numbers;
    }

    @Override
    public void assembly(List<IRModule.Directive> lines) {
        Encoder.Scope scope = encoder.scope(encoder, true, false);
        out.add(scope.enter());
        lines.forEach(line -> out.add(line.text()).add("\n"));
        out.add(scope.leave());
        current = null;
    }

    @Override
    public void section(Section section) {
        if (section == current) {
            return;
        }
        current = section;
        Section.Group group = section.group();
        out.add("\n\t.section\t").name(section.name()).add(",\"").add(section.flagLetters());
        out.add(group != null ? "G\",@" : "\",@").add(Section.typeWord(section.type()));
        if (section.entrySize() != 0) {
            out.add(",").add(section.entrySize());
        }
        if (section.linkedTo() != null) {
            out.add(",").name(section.linkedTo());
        }
        if (group != null) {
            out.add(",").name(group.name()).add(group.comdat() ? ",comdat" : "");
        }
        // The number tells a retained section from one of the same name that is not.
        out.add(section.has(Section.RETAIN) ? ",unique,1\n" : "\n");
    }

    @Override
    public void align(long alignment) {
        align(out, alignment);
    }

    static void align(AssemblyText text, long alignment) {
        if (alignment > 1) {
            text.add("\t.p2align\t").add(Long.numberOfTrailingZeros(alignment)).add("\n");
        }
    }

    private AssemblyText directive(String word, String name) {
        return out.add("\t.").add(word).add("\t").name(name);
    }

    @Override
    public void declare(String name, SymbolInfo info) {
        if (info.binding() != SymbolInfo.Binding.LOCAL) {
            directive(info.binding() == SymbolInfo.Binding.WEAK ? "weak" : "globl", name)
                    .add("\n");
        }
        if (info.visibility() != GlobalValue.Visibility.DEFAULT) {
            directive(info.visibility().name().toLowerCase(Locale.ROOT), name).add("\n");
        }
        if (info.kind() != SymbolInfo.Kind.NONE) {
            directive("type", name).add(",@" + info.kind().word + "\n");
        }
    }

    @Override
    public void label(String name) {
        out.name(name).add(":\n");
    }

    @Override
    public void end(String name) {
        directive("size", name).add(", .-").name(name).add("\n");
    }

    @Override
    public void common(String name, long size, long alignment) {
        directive("comm", name).add(",").add(size).add(",").add(alignment).add("\n");
    }

    @Override
    public void alias(String name, String target, long offset, long size) {
        directive("set", name).add(", ").name(target).offset(offset).add("\n");
        if (size > 0) {
            directive("size", name).add(", ").add(size).add("\n");
        }
    }

    @Override
    public void zeros(long count) {
        if (count > 0) {
            out.add("\t.zero\t").add(count).add("\n");
        }
    }

    @Override
    public void bytes(String bytes) {
        out.add("\t.ascii\t").string(bytes).add("\n");
    }

    private AssemblyText data(int size) {
        return out.add(size == 1 ? "\t.byte\t" : size == 2 ? "\t.short\t" : size == 4 ? "\t.long\t" : "\t.quad\t");
    }

    @Override
    public void number(long value, int size) {
        data(size).add((value << (64 - 8 * size)) >> (64 - 8 * size)).add("\n");
    }

    @Override
    public void value(Relocatable value, int size) {

        String minus = value.minus();
        data(size).name(value.plus());
        if (minus != null) {
            out.add("-").name(minus);
        }
        out.offset(value.offset()).add("\n");
    }

    @Override
    public void operator(String word, int relocation, String symbol, int size) {
        data(size).add(word).add("(").name(symbol).add(")\n");
    }

    @Override
    public void threadOffset(Encoder.ThreadOffset form, String symbol, int size) {
        out.add("\t.reloc\t., ").add(form.name()).add(", ").name(symbol).add("\n");
        number(0, size);
    }

    @Override
    public byte[] finish() {
        return (header + fileDirectives.get() + out).getBytes(StandardCharsets.ISO_8859_1);
    }
}
