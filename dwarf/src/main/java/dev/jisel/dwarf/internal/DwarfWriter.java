package dev.jisel.dwarf.internal;

import dev.jisel.codegen.spi.Encoder;
import dev.jisel.dwarf.internal.function.DescribedFunction;
import dev.jisel.dwarf.internal.function.SourceFiles;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.internal.debug.DebugField;
import dev.jisel.ir.internal.debug.DebugNode;
import dev.jisel.ir.internal.debug.DebugWords;
import dev.jisel.mc.internal.CodeMarks.SourceFile;
import dev.jisel.mc.internal.Streamer;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.RegisterInfo;
import dev.jisel.mir.internal.debug.MachineDebugInfo;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes the debug sections of a module. Functions are {@link #describe described} at once, and added in their order. */
public final class DwarfWriter {
    private static final int OLDEST = 4;
    private static final int NEWEST = 5;

    private final IRModule module;
    private final Streamer out;
    private final DataLayout layout;
    private final Encoder encoder;
    private final int version;

    /** ELF has no shorter addresses, and a target with shorter pointers tells its memories apart by the upper bits. */
    private final int addressBytes;

    private final SourceFiles files = new SourceFiles();
    private final Map<DebugNode, Unit> units = new LinkedHashMap<>();

    private DwarfWriter(IRModule module, Streamer out, DataLayout layout, Encoder encoder) {
        this.module = module;
        this.out = out;
        this.layout = layout;
        this.encoder = encoder;
        this.version = LeftOut.version(module, OLDEST, NEWEST);
        this.addressBytes = Math.max(4, layout.pointerBits(0) / Byte.SIZE);
    }

    /** Null if the module asks for no debug info. */
    public static @Nullable DwarfWriter of(IRModule module, Streamer out, DataLayout layout, Encoder encoder) {
        if (module.debug().units().isEmpty()) {
            LeftOut.warnOfUnknownVersion(module);
            return null;
        }
        DwarfWriter writer = new DwarfWriter(module, out, layout, encoder);
        for (DebugNode unit : module.debug().units()) {
            if (unit.number(DebugField.EMISSION_KIND) != DebugWords.NO_DEBUG) {
                writer.addUnit(unit);
            }
        }
        return writer.units.isEmpty() ? null : writer;
    }

    private void addUnit(DebugNode node) {
        SourceFile file = files.of(node);
        String directory =
                Objects.requireNonNullElse(node.node(DebugField.FILE), node).text(DebugField.DIRECTORY);
        // An assembler makes one table for all units, and is told of its files as before version 5.
        LineTable lines = out.delegatesLines() && !units.isEmpty()
                ? units.values().iterator().next().lines
                : new LineTable(
                        new SourceFile(directory, file.name()), out.delegatesLines() ? OLDEST : version, addressBytes);
        out.numberFiles(lines.files, lines::number);
        lines.number(file);
        Unit unit = new Unit(node, lines, files, module.warnings());
        unit.root
                .text(Attribute.PRODUCER, node.text(DebugField.PRODUCER) + commandLine(node))
                .number(Attribute.LANGUAGE, node.number(DebugField.LANGUAGE))
                .text(Attribute.NAME, file.name())
                .text(Attribute.COMP_DIR, directory);
        units.put(node, unit);
        LeftOut.warn(module, node);
    }

    private static String commandLine(DebugNode unit) {
        String flags = unit.text(DebugField.COMMAND_LINE);
        return flags.isEmpty() ? "" : " " + flags;
    }

    /** Null if a finished function has no debug info. Many threads may call this at once. */
    public @Nullable DescribedFunction describe(MachineFunction function, RegisterInfo registers) {
        MachineDebugInfo debug = function.debug();
        return debug == null || !units.containsKey(debug.source.subprogram().node(DebugField.UNIT))
                ? null
                : DescribedFunction.of(function, debug, registers, layout, addressBytes, files);
    }

    /** Takes a function whose code has been written. */
    public void add(DescribedFunction function) {
        Objects.requireNonNull(units.get(function.scopes().get(0).node.node(DebugField.UNIT)))
                .functions
                .add(function);
    }

    public void finish() {
        InfoWriter info = new InfoWriter(version, addressBytes);
        DebugSection lines = new DebugSection("line");
        Strings paths = new Strings("line_str");
        Lists ranges = new Lists(version, addressBytes, false);
        Lists locations = new Lists(version, addressBytes, true);
        GlobalEntries globals = new GlobalEntries(module, addressBytes, encoder.threadOffset());
        for (Unit unit : units.values()) {
            globals.addAll(unit);
            for (DebugField list : List.of(DebugField.ENUMS, DebugField.RETAINED_TYPES, DebugField.IMPORTS)) {
                unit.node.nodes(list).forEach(unit::die);
            }
            new CodeEntries(unit, ranges, locations).addAll();
            unit.fill();
            unit.root.add(Attribute.STMT_LIST, Die.Form.SECTION_OFFSET, lines.here());
            if (!out.delegatesLines()) {
                unit.lines.write(unit.functions, paths, lines.data);
            }
            info.addUnit(unit.root);
        }
        info.writeTo(out);
        ranges.writeTo(out);
        locations.writeTo(out);
        lines.writeTo(out);
        paths.writeTo(out);
    }
}
