package dev.jisel.codegen.internal.emit;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.spi.ModuleConventions;
import dev.jisel.ir.Constant;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.Function;
import dev.jisel.ir.FunctionType;
import dev.jisel.ir.GlobalAlias;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.GlobalValue.Linkage;
import dev.jisel.ir.GlobalVariable;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Names;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.Value;
import dev.jisel.mc.internal.Section;
import dev.jisel.mc.internal.Streamer;
import dev.jisel.mc.internal.SymbolInfo;
import dev.jisel.mir.Symbol;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Writes variables, aliases, declarations and the lists of constructors. */
final class GlobalWriter {
    private final Streamer out;
    private final Sections sections;
    private final ModuleConventions conventions;
    private final DataLayout layout;
    private final CompileOptions options;
    private final Initializers initializers;
    private final References references;

    /** The stated sections with a variable that the program or the loader writes to. */
    private final Set<String> writable = new HashSet<>();

    GlobalWriter(
            Streamer out,
            Sections sections,
            ModuleConventions conventions,
            DataLayout layout,
            CompileOptions options,
            List<GlobalVariable> variables,
            References references) {
        this.out = out;
        this.sections = sections;
        this.conventions = conventions;
        this.layout = layout;
        this.options = options;
        this.initializers = new Initializers(out, conventions, references, layout);
        this.references = references;
        for (GlobalVariable variable : variables) {
            if (variable.header().section() != null && !variable.isDeclaration() && !isReadOnly(variable)) {
                writable.add(variable.header().section());
            }
        }
    }

    private boolean isReadOnly(GlobalVariable variable) {
        return variable.isConstant()
                && !(options.positionIndependent()
                        && Initializers.hasAddresses(Objects.requireNonNull(variable.initializer())));
    }

    /** Does nothing for a function with a body. Declarations come last, when all their uses are known. */
    void write(GlobalValue global) {
        GlobalValue.Header header = global.header();
        if (global.isDeclaration()) {
            // A strong declaration is left to its uses: a hidden symbol that nothing defines fails the link.
            SymbolInfo.Kind kind = isThreadLocal(global) ? SymbolInfo.Kind.THREAD_LOCAL : SymbolInfo.Kind.NONE;
            if (header.linkage() == Linkage.EXTERN_WEAK
                    || references.isRestrictedAndInUse(Symbol.of(global).name())) {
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
            sections.requireStartup(".bss");
            out.common(name, size, alignment);
            return;
        }
        boolean zero = Initializers.isZero(initializer);
        enterSection(variable, size, alignment, zero);
        out.align(alignment);
        out.label(name);
        String alias = references.localAlias(name);
        if (alias != null) {
            out.label(alias);
        }
        if (zero) {
            out.zeros(size);
        } else {
            initializers.write(initializer, size);
        }
        out.end(name);
    }

    private void enterSection(GlobalVariable variable, long size, long alignment, boolean zero) {
        String stated = variable.header().section();
        boolean readOnly = isReadOnly(variable) && !writable.contains(stated);
        String usual = conventions.sectionOf(((PointerType) variable.type()).addressSpace());
        int flags = readOnly || usual != null ? 0 : Section.WRITE;
        if (isThreadLocal(variable)) {
            usual = zero ? ".tbss" : ".tdata";
            flags = Section.WRITE | Section.THREAD;
        } else if (stated != null
                ? conventions.hasLargeSections() && LargeData.isLargeSection(stated)
                : LargeData.isLarge(variable)) {
            usual = readOnly ? ".lrodata" : zero ? ".lbss" : ".ldata";
            flags |= Section.LARGE;
        } else if (usual == null) {
            if (readOnly && sections.isMergeable(variable) && enterMergeable(variable, size, alignment)) {
                return;
            }
            usual = readOnly ? ".rodata" : variable.isConstant() ? ".data.rel.ro" : zero ? ".bss" : ".data";
        }
        Section section = sections.enter(variable, stated, usual, flags, options.dataSections());
        if (section.type() == Section.NOBITS && !zero) {
            throw new InputError("the section " + Names.stringLiteral(section.name()) + " can hold only zeros");
        }
    }

    /** Returns false if the variable is neither a string nor a constant of a mergeable size. */
    private boolean enterMergeable(GlobalVariable variable, long size, long alignment) {
        Constant contents = Objects.requireNonNull(variable.initializer());
        if (Initializers.hasAddresses(contents)) {
            return false;
        }
        String suffix = options.dataSections() ? "." + Symbol.of(variable).name() : "";
        int character = Initializers.characterSize(contents);
        if (character != 0 && size == layout.storeSize(contents.type())) {
            sections.enterStrings(character, alignment, suffix);
        } else if (sections.mergesConstantsOf(size) && alignment <= size) {
            sections.enterConstants((int) size, suffix);
        } else {
            return false;
        }
        return true;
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
                    sections.enter(Section.named(
                            conventions.constructorSection(destructors, (int) priority.value()),
                            Section.ALLOC,
                            owner == null ? null : Sections.group(owner)));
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
        boolean ifunc = false;
        Value target = alias;
        // An alias of an ifunc is an ifunc with the same resolver.
        for (GlobalAlias link : alias.chain()) {
            Address step = Address.of(link.target(), layout);
            if (step.minus() != null || (link.isIfunc() && (ifunc || offset != 0))) {
                break;
            }
            ifunc |= link.isIfunc();
            offset += step.offset();
            target = link.base();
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
                        ? SymbolInfo.of(alias, ifunc ? SymbolInfo.Kind.IFUNC : SymbolInfo.Kind.FUNCTION)
                        : describeData(alias));
        out.alias(name, Symbol.of(base).name(), offset, code ? 0 : layout.allocSize(alias.valueType()));
        String local = references.localAlias(name);
        if (local != null) {
            out.alias(local, Symbol.of(base).name(), offset, 0);
        }
    }
}
