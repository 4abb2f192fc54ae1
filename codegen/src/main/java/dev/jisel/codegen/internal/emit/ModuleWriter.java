package dev.jisel.codegen.internal.emit;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.spi.ModuleConventions;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.dwarf.internal.DwarfWriter;
import dev.jisel.dwarf.internal.function.DescribedFunction;
import dev.jisel.ir.Attributes;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.Function;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.InputError;
import dev.jisel.ir.ModuleFlag;
import dev.jisel.ir.PointerType;
import dev.jisel.mc.internal.AssemblyStreamer;
import dev.jisel.mc.internal.Labels;
import dev.jisel.mc.internal.ObjectStreamer;
import dev.jisel.mc.internal.Relocatable;
import dev.jisel.mc.internal.Section;
import dev.jisel.mc.internal.Streamer;
import dev.jisel.mc.internal.SymbolInfo;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.JumpTable;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Symbol;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Streams out a module: its functions with their tables, and then all else. */
public final class ModuleWriter {

    private static final int JUMP_TABLE_ENTRY = 4;

    /** These do nothing about a function that has no landing pads. */
    private static final Set<String> PASSIVE_PERSONALITIES = Set.of(
            "__gxx_personality_v0",
            "__gcc_personality_v0",
            "__objc_personality_v0",
            "__gnat_eh_personality",
            "rust_eh_personality");

    private final IRModule module;

    private final ModuleConventions conventions;
    private final CompileOptions options;
    private final DataLayout layout;
    private final Streamer out;
    private final Initializers initializers;
    private final StackMapSection stackMaps;
    /** The symbols that exception tables reach through pointers. */
    private final Set<String> pointedTo = new LinkedHashSet<>();

    private final Sections sections;

    /** The routines among them. */
    private final Set<String> personalities = new HashSet<>();

    private final References references;
    private final @Nullable DwarfWriter dwarf;
    /** The routines that the functions so far call, each with a subtarget that has it. */
    private final Map<String, TargetMachine> routines = new LinkedHashMap<>();

    /** A function that is printed or encoded, and waits for its turn in the output. */
    public interface Prepared {
        void write();
    }

    public ModuleWriter(IRModule module, TargetMachine machine, DataLayout layout, CompileOptions options) {

        this.module = module;

        this.conventions = machine.moduleConventions();
        this.options = options;
        this.layout = layout;
        LargeData.classify(module, layout, conventions);
        this.out = options.fileType() == CompileOptions.FileType.ASSEMBLY
                ? new AssemblyStreamer(machine.encoder(), module.sourceFileName())
                : new ObjectStreamer(machine.encoder(), machine, module.sourceFileName());
        this.sections = new Sections(out, conventions, module);
        this.references = new References(
                module,
                globals(),
                conventions.hasSharedObjects() && options.positionIndependent() && !module.has(ModuleFlag.PIE_LEVEL));
        this.initializers = new Initializers(out, conventions, references, layout);
        this.stackMaps = new StackMapSection(machine.registers(), layout.pointerBits(0) / 8);

        this.dwarf = DwarfWriter.of(module, out, layout, machine.encoder());
        if (dwarf != null && module.functions().stream().noneMatch(ModuleWriter::mayUnwind)) {
            out.unwindForDebuggers();
        }
        if (!module.assembly().isEmpty()) {
            out.assembly(module.assembly());
        }
    }

    /**
     * Does the bulk of the work for a function. Many threads may call this at once; the result keeps no MIR alive,
     * sites aside.
     */
    public Prepared prepare(Function source, MachineFunction function, TargetMachine subtarget) {
        String personality = personality(source, function);
        DescribedFunction described = dwarf == null ? null : dwarf.describe(function, subtarget.registers());
        boolean unwinds =
                conventions.hasUnwindTables() && (personality != null || described != null || asksForTable(source));
        references.bind(function, subtarget.encoder());
        ExceptionTable exceptions = personality == null ? null : new ExceptionTable(function);
        Streamer.Code code = out.prepare(
                function,
                subtarget.encoder(),
                unwinds,
                personality == null
                        ? null
                        : new Streamer.Handler(ExceptionTable.pointerTo(personality), ExceptionTable.label(function)),
                described == null ? null : described.marks());
        if (code.size() >= 0) {
            options.listener().encoded(function, code.size());
        }
        List<MachineFunction.PoolEntry> pool = List.copyOf(function.constantPool());
        Map<String, List<String>> tables = new LinkedHashMap<>();
        for (JumpTable table : function.jumpTables()) {
            List<String> labels = new ArrayList<>();
            for (MachineBasicBlock target : table.targets()) {
                labels.add(Labels.block(target));
            }
            tables.put(table.symbol().name(), labels);
        }
        StackMapSection.Records sites = StackMapSection.Records.of(function);
        EntryRoom entry = new EntryRoom(source, function, subtarget.encoder());
        if (entry.isPatchable() && conventions.codeAddresses() != null) {
            throw new InputError("a patchable entry is not supported on this target");
        }
        return () -> {
            stackMaps.add(sites);
            subtarget.moduleConventions().routines().keySet().forEach(routine -> routines.put(routine, subtarget));

            String name = Symbol.of(source).name();
            sections.enter(source, source.header().section(), ".text", Section.EXECUTE, options.functionSections());
            entry.writePrefix(out);
            out.declare(name, SymbolInfo.of(source, SymbolInfo.Kind.FUNCTION));
            out.label(name);
            String alias = references.localAlias(name);
            if (alias != null) {
                out.declare(
                        alias,
                        new SymbolInfo(
                                SymbolInfo.Binding.LOCAL, SymbolInfo.Kind.FUNCTION, GlobalValue.Visibility.DEFAULT));
                out.label(alias);
            }
            code.writer().run();
            out.end(name);
            if (dwarf != null && described != null) {
                dwarf.add(described);
            }
            if (exceptions != null) {
                personalities.add(personality);
                pointedTo.add(personality);
                pointedTo.addAll(exceptions.types());
                sections.enter(source, null, ".gcc_except_table", 0, options.functionSections());
                exceptions.write(out);
            }
            entry.writeRecord(out, sections, layout.pointerBits(0) / 8);
            writePool(source, pool);
            tables.forEach((table, labels) -> writeJumpTable(source, table, labels));
        };
    }

    private static boolean asksForTable(Function source) {
        Attributes attributes = source.attributes().function();
        return attributes.has(Attributes.Flag.UWTABLE) || !attributes.has(Attributes.Flag.NOUNWIND);
    }

    /** Whether the program itself may need a function's rules for unwinding, and not only a debugger. */
    private static boolean mayUnwind(Function source) {
        return !source.isDeclaration() && (asksForTable(source) || source.personality() != null);
    }

    /** The routine that the unwinder has to consult about a function, if any. */
    private @Nullable String personality(Function source, MachineFunction function) {
        if (!(source.personality() instanceof GlobalValue routine)) {
            return null;
        }
        String name = Symbol.of(routine).name();
        if (!function.frame().has(FrameInfo.Flag.LANDING_PADS)) {
            return conventions.hasUnwindTables() && !PASSIVE_PERSONALITIES.contains(name) ? name : null;
        }
        if (!conventions.hasUnwindTables()) {
            throw new InputError("exceptions are not supported on this target");
        }
        return name;
    }

    private List<GlobalValue> globals() {
        List<GlobalValue> globals = new ArrayList<>(module.variables());
        globals.addAll(module.functions());
        globals.addAll(module.aliases());
        return globals;
    }

    private boolean defines(String name) {
        for (GlobalValue global : globals()) {
            if (!global.isDeclaration() && global.name().equals(name)) {
                return true;
            }
        }
        return false;
    }

    private void writePool(Function source, List<MachineFunction.PoolEntry> pool) {
        for (MachineFunction.PoolEntry entry : pool) {
            if (sections.mergesConstantsOf(entry.size())) {
                sections.enterConstants(entry.size(), "");
            } else {
                sections.enter(source, null, ".rodata", 0, options.functionSections());
            }
            out.align(entry.size());
            out.label(entry.symbol().name());
            initializers.writeNumber(entry.bits(), entry.size());
        }
    }

    private void writeJumpTable(Function source, String table, List<String> labels) {
        ModuleConventions.CodeAddresses addresses = conventions.codeAddresses();
        boolean absolute = addresses != null;
        sections.enter(
                source, null, addresses != null ? addresses.tableSection() : ".rodata", 0, options.functionSections());
        int size = absolute ? layout.pointerBits(0) / 8 : JUMP_TABLE_ENTRY;
        out.align(size);
        out.label(table);
        for (String label : labels) {
            new Address(label, absolute ? null : table, 0, absolute).write(out, conventions, size);
        }
    }

    private void writeRoutine(String name, TargetMachine subtarget) {
        if (defines(name)) {
            return;
        }
        MachineFunction routine = new MachineFunction(
                new Symbol(name, Symbol.Reach.LOCAL), module.functions().size(), LLT.of(PointerType.PTR, layout));
        InstrDesc row =
                Objects.requireNonNull(subtarget.moduleConventions().routines().get(name));
        routine.addBlock().insert(new MachineInstr(row, 0), null);
        sections.enter(Section.named(".text." + name, Section.ALLOC, new Section.Group(name, true)));
        out.align(subtarget.encoder().format().functionAlignment());
        out.declare(
                name, new SymbolInfo(SymbolInfo.Binding.WEAK, SymbolInfo.Kind.FUNCTION, GlobalValue.Visibility.HIDDEN));
        out.label(name);
        out.prepare(routine, subtarget.encoder(), false, null, null).writer().run();
        out.end(name);
    }

    /** Writes all that is no function, and returns the file. */
    public byte[] finish() {
        GlobalWriter writer =
                new GlobalWriter(out, sections, conventions, layout, options, module.variables(), references);
        routines.forEach(this::writeRoutine);
        pointedTo.forEach(references::note);

        for (boolean declarations : new boolean[] {false, true}) {
            for (GlobalValue global : globals()) {
                try {
                    if (global.isDeclaration() == declarations) {
                        writer.write(global);
                    }
                } catch (InputError error) {
                    throw error.orAt(global.header().position());
                }
            }
        }
        int pointerSize = layout.pointerBits(0) / 8;
        for (String symbol : pointedTo) {
            // GNU ld takes two personality pointers in one section for the same, and merges their unwind headers.
            String section = personalities.contains(symbol) ? ".data.rel.ro.personality." + symbol : ".data.rel.ro";
            sections.enter(Section.named(section, Section.ALLOC, null));
            out.align(pointerSize);
            out.label(ExceptionTable.pointerTo(symbol));
            out.value(Relocatable.address(symbol), pointerSize);
        }
        stackMaps.write(out, !defines(StackMapSection.SYMBOL));
        sections.finish();
        Notes.writeProperties(conventions.gnuProperties(module), pointerSize == 8 ? 8 : 4, out);
        Notes.writeLibraries(module.dependentLibraries(), out);
        if (dwarf != null) {
            dwarf.finish();
        }
        Notes.writeStackNote(out);
        return out.finish();
    }
}
