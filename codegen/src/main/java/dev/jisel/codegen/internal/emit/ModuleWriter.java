package dev.jisel.codegen.internal.emit;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.spi.ModuleConventions;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.ir.Constant;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.Function;
import dev.jisel.ir.FunctionType;
import dev.jisel.ir.GlobalAlias;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.GlobalValue.Linkage;
import dev.jisel.ir.GlobalVariable;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Names;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.Value;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.JumpTable;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.Symbol;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides the sections and the symbols of a module's functions and data, and streams them out. */
public final class ModuleWriter {

    private static final int JUMP_TABLE_ENTRY = 4;

    private final IRModule module;
    private final TargetMachine machine;
    private final ModuleConventions conventions;
    private final CompileOptions options;
    private final DataLayout layout;
    private final Streamer out;
    private final Initializers initializers;
    private final StackMapSection stackMaps;
    /** The symbols that exception tables reach through pointers. */
    private final Set<String> pointedTo = new LinkedHashSet<>();

    private final Set<String> startupRoutines = new LinkedHashSet<>();
    private final Map<String, Section> sections = new HashMap<>();

    /** A function that is printed or encoded, and waits for its turn in the output. */
    public interface Prepared {
        void write();
    }

    public ModuleWriter(IRModule module, TargetMachine machine, DataLayout layout, CompileOptions options) {
        this.module = module;
        this.machine = machine;
        this.conventions = machine.moduleConventions();
        this.options = options;
        this.layout = layout;
        this.out = options.fileType() == CompileOptions.FileType.ASSEMBLY
                ? new AssemblyStreamer(machine, module.sourceFileName())
                : new ObjectStreamer(machine, module.sourceFileName(), options.listener());
        this.initializers = new Initializers(out, layout);
        this.stackMaps = new StackMapSection(machine.registers(), layout.pointerBits(0) / 8);
        for (IRModule.Directive line : module.assembly()) {
            try {
                out.assembly(line.text());
            } catch (InputError error) {
                throw error.orAt(line.position());
            }
        }
    }

    /** Does the bulk of the work for a function. Many threads may call this at once; the result keeps no MIR alive, sites aside. */
    public Prepared prepare(Function source, MachineFunction function) {
        String personality =
                function.frame().has(FrameInfo.Flag.LANDING_PADS) && source.personality() instanceof GlobalValue routine
                        ? Symbol.of(routine).name()
                        : null;
        if (personality != null && !conventions.hasUnwindTables()) {
            throw new InputError("exceptions are not supported on this target");
        }
        ExceptionTable exceptions = personality == null ? null : new ExceptionTable(function);
        Streamer.Code code = out.prepare(
                function,
                personality == null
                        ? null
                        : new Streamer.Handler(ExceptionTable.pointerTo(personality), ExceptionTable.label(function)));
        List<MachineFunction.PoolEntry> pool = List.copyOf(function.constantPool());
        Map<String, List<String>> tables = new LinkedHashMap<>();
        for (JumpTable table : function.jumpTables()) {
            List<String> labels = new ArrayList<>();
            for (MachineBasicBlock target : table.targets()) {
                labels.add(Streamer.label(target));
            }
            tables.put(table.symbol().name(), labels);
        }
        StackMapSection.Records sites = StackMapSection.Records.of(function);
        return () -> {
            stackMaps.add(sites);
            String name = Symbol.of(source).name();
            enter(source, source.header().section(), ".text", Section.EXECUTE, options.functionSections());
            out.align(Math.max(
                    source.header().alignment(), machine.encoder().format().functionAlignment()));
            out.declare(name, SymbolInfo.of(source, SymbolInfo.Kind.FUNCTION));
            out.label(name);
            code.add();
            out.end(name);
            if (exceptions != null) {
                pointedTo.add(personality);
                pointedTo.addAll(exceptions.types());
                enter(source, null, ".gcc_except_table", 0, options.functionSections());
                exceptions.write(out);
            }
            ModuleConventions.CodeAddresses codeAddresses = conventions.codeAddresses();
            if (!pool.isEmpty() || (!tables.isEmpty() && codeAddresses == null)) {
                enter(source, null, ".rodata", 0, options.functionSections());
            }
            for (MachineFunction.PoolEntry entry : pool) {
                out.align(entry.size());
                out.label(entry.symbol().name());
                initializers.writeNumber(entry.bits(), entry.size());
            }
            if (!tables.isEmpty() && codeAddresses != null) {
                enter(source, null, codeAddresses.tableSection(), 0, options.functionSections());
            }
            tables.forEach((table, labels) -> writeJumpTable(table, labels, codeAddresses != null));
        };
    }

    private void writeJumpTable(String table, List<String> labels, boolean absolute) {
        int size = absolute ? layout.pointerBits(0) / 8 : JUMP_TABLE_ENTRY;
        out.align(size);
        out.label(table);
        for (String label : labels) {
            out.value(new Relocatable(label, absolute ? null : table, 0, absolute), size);
        }
    }

    /** Writes all that is no function, and returns the file. */
    public byte[] finish() {
        List<GlobalValue> globals = new ArrayList<>(module.variables());
        globals.addAll(module.functions());
        globals.addAll(module.aliases());
        for (GlobalValue global : globals) {
            try {
                write(global);
            } catch (InputError error) {
                throw error.orAt(global.header().position());
            }
        }
        int pointerSize = layout.pointerBits(0) / 8;
        for (String symbol : pointedTo) {
            enter(Section.named(".data.rel.ro", Section.ALLOC, null));
            out.align(pointerSize);
            out.label(ExceptionTable.pointerTo(symbol));
            out.value(new Relocatable(symbol, null, 0), pointerSize);
        }
        stackMaps.write(out);
        for (String routine : startupRoutines) {
            out.declare(
                    routine,
                    new SymbolInfo(SymbolInfo.Binding.GLOBAL, SymbolInfo.Kind.NONE, GlobalValue.Visibility.DEFAULT));
        }
        out.section(Section.named(".note.GNU-stack", 0, null));
        return out.finish();
    }

    private void write(GlobalValue global) {
        GlobalValue.Header header = global.header();
        if (global.isDeclaration()) {
            // A strong declaration is left to its uses: a hidden symbol that nothing defines fails the link, used or
            // not.
            SymbolInfo.Kind kind = isThreadLocal(global) ? SymbolInfo.Kind.THREAD_LOCAL : SymbolInfo.Kind.NONE;
            if (header.linkage() == Linkage.EXTERN_WEAK) {
                out.declare(Symbol.of(global).name(), SymbolInfo.of(global, kind));
            } else if (isThreadLocal(global)) {
                out.declare(
                        Symbol.of(global).name(),
                        new SymbolInfo(SymbolInfo.Binding.GLOBAL, kind, GlobalValue.Visibility.DEFAULT));
            }
        } else if (global instanceof GlobalAlias alias) {
            writeAlias(alias);
        } else if (global instanceof GlobalVariable variable) {
            switch (variable.name()) {
                case "llvm.global_ctors" -> writeConstructors(variable, false);
                case "llvm.global_dtors" -> writeConstructors(variable, true);
                case "llvm.used", "llvm.compiler.used" -> {}
                default -> writeVariable(variable);
            }
        }
    }

    private static boolean isThreadLocal(GlobalValue global) {
        return global.header().threadLocal() != GlobalValue.ThreadLocalModel.NONE;
    }

    private static SymbolInfo describeData(GlobalValue global) {
        return SymbolInfo.of(global, isThreadLocal(global) ? SymbolInfo.Kind.THREAD_LOCAL : SymbolInfo.Kind.OBJECT);
    }

    private static @Nullable String group(GlobalValue global) {
        GlobalValue.Comdat comdat = global.header().comdat();
        return comdat != null && comdat.deduplicate() ? comdat.name() : null;
    }

    /** Enters the stated section, or else the usual one of a kind, which may be the symbol's own. */
    private Section enter(GlobalValue global, @Nullable String stated, String usual, int flags, boolean own) {
        String name = stated != null
                ? stated
                : own || group(global) != null ? usual + "." + Symbol.of(global).name() : usual;
        return enter(Section.named(name, Section.ALLOC | flags, group(global)));
    }

    private Section enter(Section wanted) {
        Section section = sections.computeIfAbsent(wanted.key(), key -> wanted);
        if ((wanted.flags() & ~section.flags()) != 0) {
            throw new InputError(
                    "the section " + Names.stringLiteral(section.name()) + " already holds another kind of data");
        }
        out.section(section);
        requireStartup(section.name());
        return section;
    }

    private void requireStartup(String section) {
        String routine = conventions.startupRoutine(section);
        if (routine != null) {
            startupRoutines.add(routine);
        }
    }

    private void writeVariable(GlobalVariable variable) {
        GlobalValue.Header header = variable.header();
        if ("llvm.metadata".equals(header.section())) {
            return;
        }
        if (header.linkage() == Linkage.APPENDING) {
            throw new InputError("appending linkage is not supported for @" + Names.display(variable.name()));
        }
        Constant initializer = Objects.requireNonNull(variable.initializer());
        String name = Symbol.of(variable).name();
        long size = Math.max(header.section() != null ? 0 : 1, layout.allocSize(variable.valueType()));
        long alignment = header.alignment() != 0
                ? header.alignment()
                : Math.max(layout.alignment(variable.valueType()), size >= 16 && header.section() == null ? 16 : 1);
        out.declare(name, describeData(variable));
        if (header.linkage() == Linkage.COMMON) {
            if (isThreadLocal(variable)) {
                throw new InputError("a thread-local variable with common linkage is not supported");
            }
            requireStartup(".bss");
            out.common(name, size, alignment);
            return;
        }
        boolean zero = Initializers.isZero(initializer);
        boolean readOnly =
                variable.isConstant() && !(options.positionIndependent() && Initializers.hasAddresses(initializer));
        String ofSpace = conventions.sectionOf(((PointerType) variable.type()).addressSpace());
        String usual = ofSpace != null
                ? ofSpace
                : readOnly ? ".rodata" : variable.isConstant() ? ".data.rel.ro" : zero ? ".bss" : ".data";
        Section section = isThreadLocal(variable)
                ? enter(
                        variable,
                        header.section(),
                        zero ? ".tbss" : ".tdata",
                        Section.WRITE | Section.THREAD,
                        options.dataSections())
                : enter(
                        variable,
                        header.section(),
                        usual,
                        readOnly || ofSpace != null ? 0 : Section.WRITE,
                        options.dataSections());
        if (section.type() == Section.NOBITS && !zero) {
            throw new InputError("the section " + Names.stringLiteral(section.name()) + " can hold only zeros");
        }
        out.align(alignment);
        out.label(name);
        if (zero) {
            out.zeros(size);
        } else {
            initializers.write(initializer, size);
        }
        out.end(name);
    }

    private void writeConstructors(GlobalVariable list, boolean destructors) {
        int pointerSize = layout.pointerBits(0) / 8;
        for (Constant element :
                list.initializer() instanceof Constant.Aggregate entries ? entries.elements() : List.<Constant>of()) {
            if (element instanceof Constant.Aggregate entry
                    && entry.elements().size() == 3
                    && entry.elements().get(0) instanceof Constant.Int priority
                    && entry.elements().get(1).type() instanceof PointerType) {
                GlobalValue owner = entry.elements().get(2) instanceof GlobalValue global ? global : null;
                if (!Initializers.isZero(entry.elements().get(1)) && (owner == null || !owner.isDeclaration())) {
                    enter(Section.named(
                            conventions.constructorSection(destructors, (int) priority.value()),
                            Section.ALLOC,
                            owner == null ? null : group(owner)));
                    out.align(pointerSize);
                    initializers.write(entry.elements().get(1), pointerSize);
                }
            } else if (!Initializers.isZero(element)) {
                throw new InputError("each entry of @" + list.name() + " must be { i32, ptr, ptr }");
            }
        }
    }

    private void writeAlias(GlobalAlias alias) {

        long offset = 0;
        Value target = alias;
        while (target instanceof GlobalAlias link && (link == alias || !link.isIfunc())) {
            Relocatable step = Relocatable.of(link.target(), layout);
            if (step.minus() != null) {
                break;
            }
            offset += step.offset();
            target = link.target();
            while (target instanceof Constant.Expression expression) {
                target = expression.operation().operand(0);
            }
        }
        if (!(target instanceof GlobalValue base)
                || base instanceof GlobalAlias
                || base.isDeclaration()
                || base.header().linkage() == Linkage.COMMON) {
            throw new InputError("an alias must name a function or a variable that this module defines");
        }
        String name = Symbol.of(alias).name();
        boolean code = alias.valueType() instanceof FunctionType || base instanceof Function;
        out.declare(
                name,
                code
                        ? SymbolInfo.of(alias, alias.isIfunc() ? SymbolInfo.Kind.IFUNC : SymbolInfo.Kind.FUNCTION)
                        : describeData(alias));
        out.alias(name, Symbol.of(base).name(), offset, code ? 0 : layout.allocSize(alias.valueType()));
    }
}
