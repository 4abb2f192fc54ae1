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
    private final Set<String> restrictedInUse;

    /** The stated sections with a variable that the program or the loader writes to. */
    private final Set<String> writable = new HashSet<>();

    GlobalWriter(
            Streamer out,
            Sections sections,
            ModuleConventions conventions,
            DataLayout layout,
            CompileOptions options,
            List<GlobalVariable> variables,
            Set<String> restrictedInUse) {
        this.out = out;
        this.sections = sections;
        this.conventions = conventions;
        this.layout = layout;
        this.options = options;
        this.initializers = new Initializers(out, conventions, layout);
        this.restrictedInUse = restrictedInUse;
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

    /** Does nothing for a function with a body. */
    void write(GlobalValue global) {
        GlobalValue.Header header = global.header();
        if (global.isDeclaration()) {
            // A strong declaration is left to its uses: a hidden symbol that nothing defines fails the link.
            SymbolInfo.Kind kind = isThreadLocal(global) ? SymbolInfo.Kind.THREAD_LOCAL : SymbolInfo.Kind.NONE;
            if (header.linkage() == Linkage.EXTERN_WEAK
                    || restrictedInUse.contains(Symbol.of(global).name())) {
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
        boolean readOnly = isReadOnly(variable) && !writable.contains(header.section());
        String ofSpace = conventions.sectionOf(((PointerType) variable.type()).addressSpace());
        String usual = ofSpace != null
                ? ofSpace
                : readOnly ? ".rodata" : variable.isConstant() ? ".data.rel.ro" : zero ? ".bss" : ".data";
        Section section = isThreadLocal(variable)
                ? sections.enter(
                        variable,
                        header.section(),
                        zero ? ".tbss" : ".tdata",
                        Section.WRITE | Section.THREAD,
                        options.dataSections())
                : sections.enter(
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
        while (target instanceof GlobalAlias link && !(link.isIfunc() && (ifunc || offset != 0))) {
            ifunc |= link.isIfunc();
            Address step = Address.of(link.target(), layout);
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
                        ? SymbolInfo.of(alias, ifunc ? SymbolInfo.Kind.IFUNC : SymbolInfo.Kind.FUNCTION)
                        : describeData(alias));
        out.alias(name, Symbol.of(base).name(), offset, code ? 0 : layout.allocSize(alias.valueType()));
    }
}
