package dev.jisel.testkit.internal.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.codegen.spi.Toolchain.Tool;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.InputError;
import dev.jisel.mc.internal.ElfReader;
import dev.jisel.mc.internal.ObjectStreamer;
import dev.jisel.mc.internal.Section;
import dev.jisel.mir.Symbol;
import dev.jisel.testkit.Tools;
import dev.jisel.testkit.Workspace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Texts that the integrated assembler reads, to be held against another assembler. */
public final class ReadAssembly {
    private final TargetMachine machine;
    private final Tool assembler;
    private final Assembly pieces;
    private final Map<String, String> refused = new LinkedHashMap<>();

    public ReadAssembly(TargetMachine machine, Tool assembler) {
        this.machine = machine;
        this.assembler = assembler;
        this.pieces = new Assembly(machine.encoder());
    }

    /** The object that the integrated assembler makes of a text, whose characters are bytes. */
    public static byte[] assemble(TargetMachine machine, String text) {
        ObjectStreamer out = new ObjectStreamer(machine.encoder(), machine, "");
        out.assembly(text.lines().map(line -> new IRModule.Directive(line, 0)).toList());
        return out.finish();
    }

    /** Adds a text that stays in the text section. Its labels must be numbers. */
    public void add(String text) {
        ElfReader object;
        try {
            object = new ElfReader(assemble(machine, text));
        } catch (InputError error) {
            refused.put(text, String.valueOf(error.getMessage()));
            return;
        }
        CodeBuffer code = new CodeBuffer();
        for (ElfReader.Header section : object.sections()) {
            if (section.name().equals(".text")) {
                for (ElfReader.Relocation entry : object.relocations(section)) {
                    Symbol symbol = entry.symbol().section() != 0
                            ? CodeBuffer.NEARBY_LABEL
                            : Symbol.external(entry.symbol().name());
                    code.relocations()
                            .add(new CodeBuffer.Relocation(entry.offset(), entry.type(), symbol, entry.addend()));
                }
                code.put(contents(object, section));
            }
        }
        pieces.add("text", text, code);
    }

    /** The different instructions that the other assembler, which must be LLVM's, finds in some bytes. */
    public List<String> disassemble(List<byte[]> samples, String... options) {
        Tools.require(assembler.command().get(0));
        List<String> command = new ArrayList<>(assembler.command());
        command.remove("-filetype=obj");
        Collections.addAll(command, options);
        Collections.addAll(command, "--disassemble", "--no-warn", "bytes", "-o", "text");
        HexFormat hex = HexFormat.ofDelimiter(" ").withPrefix("0x");
        try (Workspace work = new Workspace()) {
            work.write("bytes", samples.stream().map(hex::formatHex).collect(Collectors.joining("\n")));
            work.attempt(command, Duration.ofMinutes(2));
            return new String(work.read("text"), UTF_8)
                    .lines()
                    .filter(line -> line.startsWith("\t") && !line.startsWith("\t."))
                    .map(String::strip)
                    .distinct()
                    .toList();
        }
    }

    /**
     * What an object says to a linker, as lines: the bytes and relocations of the sections that are loaded, and the symbols that
     * others see. A local symbol is given by its place.
     */
    public static List<String> describe(byte[] bytes) {
        ElfReader object = new ElfReader(bytes);
        Function<ElfReader.Entry, String> home = symbol ->
                symbol.section() > 0 && symbol.section() < object.sections().size()
                        ? object.sections().get(symbol.section()).name()
                        : "section " + symbol.section();
        List<String> lines = new ArrayList<>();
        for (ElfReader.Header section : object.sections()) {
            if ((section.flags() & Section.ALLOC) == 0 || section.size() == 0) {
                continue;
            }
            lines.add(section.name() + " has type " + section.type() + ", flags " + section.flags() + ", size "
                    + section.size());
            byte[] contents = section.type() == Section.NOBITS ? new byte[0] : contents(object, section);
            for (int at = 0; at < contents.length; at += 16) {
                lines.add(section.name() + " at " + at + ": "
                        + HexFormat.of().formatHex(contents, at, Math.min(contents.length, at + 16)));
            }
            for (ElfReader.Relocation entry : object.relocations(section)) {
                ElfReader.Entry symbol = entry.symbol();
                lines.add(section.name() + " at " + entry.offset() + ": type " + entry.type() + " of "
                        + (symbol.binding() != 0
                                ? symbol.name() + " + " + entry.addend()
                                : home.apply(symbol) + " + " + (symbol.value() + entry.addend())));
            }
        }
        for (ElfReader.Entry symbol : object.symbols()) {
            if (symbol.binding() != 0) {
                lines.add(symbol.name() + " has binding " + symbol.binding() + ", type " + symbol.type() + ", size "
                        + symbol.size() + " at " + home.apply(symbol) + " + " + symbol.value());
            }
        }
        Collections.sort(lines);
        return lines;
    }

    private static byte[] contents(ElfReader object, ElfReader.Header section) {
        byte[] bytes = new byte[(int) section.size()];
        object.contents(section).get(bytes);
        return bytes;
    }

    /** Why the integrated assembler refuses some of the texts. */
    public Map<String, String> refused() {
        return refused;
    }

    /** What the other assembler says of the rest. */
    public Assembly.Result compare() {
        Tools.require(assembler.command().get(0));
        return pieces.assemble(assembler);
    }

    /** A line for each text that either assembler refuses, or that they encode differently. */
    public List<String> faults() {
        List<String> faults = new ArrayList<>(refused.values());
        faults.addAll(pieces.faults(assembler));
        return faults;
    }
}
