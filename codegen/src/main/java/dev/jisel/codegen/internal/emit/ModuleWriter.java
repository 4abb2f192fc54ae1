package dev.jisel.codegen.internal.emit;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.spi.ModuleConventions;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.Function;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.InputError;
import dev.jisel.mc.internal.AssemblyStreamer;
import dev.jisel.mc.internal.Labels;
import dev.jisel.mc.internal.ObjectStreamer;
import dev.jisel.mc.internal.Relocatable;
import dev.jisel.mc.internal.Section;
import dev.jisel.mc.internal.Streamer;
import dev.jisel.mc.internal.SymbolInfo;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.JumpTable;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.SymbolRef;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Streams out a module: its functions with their tables, and then all else. */
public final class ModuleWriter {

    private static final int JUMP_TABLE_ENTRY = 4;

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

    /** The symbols that are declared hidden or protected, and those of them that code uses. */
    private final Set<String> restricted = new HashSet<>();

    private final Set<String> restrictedInUse = ConcurrentHashMap.newKeySet();

    /** A function that is printed or encoded, and waits for its turn in the output. */
    public interface Prepared {
        void write();
    }

    public ModuleWriter(IRModule module, TargetMachine machine, DataLayout layout, CompileOptions options) {
        ModuleFlags.check(module);
        this.module = module;

        this.conventions = machine.moduleConventions();
        this.options = options;
        this.layout = layout;
        this.out = options.fileType() == CompileOptions.FileType.ASSEMBLY
                ? new AssemblyStreamer(machine.encoder(), module.sourceFileName())
                : new ObjectStreamer(machine.encoder(), machine, module.sourceFileName());
        this.sections = new Sections(out, conventions, module);
        this.initializers = new Initializers(out, conventions, layout);
        this.stackMaps = new StackMapSection(machine.registers(), layout.pointerBits(0) / 8);
        for (GlobalValue global : globals()) {
            if (global.isDeclaration() && global.header().visibility() != GlobalValue.Visibility.DEFAULT) {
                restricted.add(Symbol.of(global).name());
            }
        }
        for (IRModule.Directive line : module.assembly()) {
            try {
                out.assembly(line.text());
            } catch (InputError error) {
                throw error.orAt(line.position());
            }
        }
    }

    /**
     * Does the bulk of the work for a function. Many threads may call this at once; the result keeps no MIR alive,
     * sites aside.
     */
    public Prepared prepare(Function source, MachineFunction function, TargetMachine subtarget) {
        String personality =
                function.frame().has(FrameInfo.Flag.LANDING_PADS) && source.personality() instanceof GlobalValue routine
                        ? Symbol.of(routine).name()
                        : null;
        if (personality != null && !conventions.hasUnwindTables()) {
            throw new InputError("exceptions are not supported on this target");
        }
        if (!restricted.isEmpty()) {
            noteRestrictedSymbols(function);
        }
        ExceptionTable exceptions = personality == null ? null : new ExceptionTable(function);
        Streamer.Code code = out.prepare(
                function,
                subtarget.encoder(),
                conventions.hasUnwindTables(),
                personality == null
                        ? null
                        : new Streamer.Handler(ExceptionTable.pointerTo(personality), ExceptionTable.label(function)));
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
        return () -> {
            stackMaps.add(sites);
            String name = Symbol.of(source).name();
            sections.enter(source, source.header().section(), ".text", Section.EXECUTE, options.functionSections());
            out.align(Math.max(
                    source.header().alignment(), subtarget.encoder().format().functionAlignment()));
            out.declare(name, SymbolInfo.of(source, SymbolInfo.Kind.FUNCTION));
            out.label(name);
            code.writer().run();
            out.end(name);
            if (exceptions != null) {
                personalities.add(personality);
                pointedTo.add(personality);
                pointedTo.addAll(exceptions.types());
                sections.enter(source, null, ".gcc_except_table", 0, options.functionSections());
                exceptions.write(out);
            }
            ModuleConventions.CodeAddresses codeAddresses = conventions.codeAddresses();
            if (!pool.isEmpty() || (!tables.isEmpty() && codeAddresses == null)) {
                sections.enter(source, null, ".rodata", 0, options.functionSections());
            }
            for (MachineFunction.PoolEntry entry : pool) {
                out.align(entry.size());
                out.label(entry.symbol().name());
                initializers.writeNumber(entry.bits(), entry.size());
            }
            if (!tables.isEmpty() && codeAddresses != null) {
                sections.enter(source, null, codeAddresses.tableSection(), 0, options.functionSections());
            }
            tables.forEach((table, labels) -> writeJumpTable(table, labels, codeAddresses != null));
        };
    }

    private void noteRestrictedSymbols(MachineFunction function) {
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                for (int i = 0; i < instr.operandCount(); i++) {
                    if (instr.operand(i) instanceof SymbolRef use
                            && restricted.contains(use.symbol().name())) {
                        restrictedInUse.add(use.symbol().name());
                    }
                }
            }
        }
    }

    private List<GlobalValue> globals() {
        List<GlobalValue> globals = new ArrayList<>(module.variables());
        globals.addAll(module.functions());
        globals.addAll(module.aliases());
        return globals;
    }

    private void writeJumpTable(String table, List<String> labels, boolean absolute) {
        int size = absolute ? layout.pointerBits(0) / 8 : JUMP_TABLE_ENTRY;
        out.align(size);
        out.label(table);
        for (String label : labels) {
            new Address(label, absolute ? null : table, 0, absolute).write(out, conventions, size);
        }
    }

    /** Writes all that is no function, and returns the file. */
    public byte[] finish() {
        GlobalWriter writer =
                new GlobalWriter(out, sections, conventions, layout, options, module.variables(), restrictedInUse);
        for (GlobalValue global : globals()) {
            try {
                writer.write(global);
            } catch (InputError error) {
                throw error.orAt(global.header().position());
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
        stackMaps.write(out);
        sections.finish();
        out.section(Section.named(".note.GNU-stack", 0, null));
        return out.finish();
    }
}
