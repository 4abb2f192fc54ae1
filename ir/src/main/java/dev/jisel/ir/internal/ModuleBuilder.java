package dev.jisel.ir.internal;

import dev.jisel.ir.Attributes;
import dev.jisel.ir.CallAttributes;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.Function;
import dev.jisel.ir.FunctionType;
import dev.jisel.ir.GlobalAlias;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.GlobalValue.Comdat;
import dev.jisel.ir.GlobalValue.Header;
import dev.jisel.ir.GlobalValue.Linkage;
import dev.jisel.ir.GlobalValue.Visibility;
import dev.jisel.ir.GlobalVariable;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.IRModule.Directive;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Names;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.Source;
import dev.jisel.ir.internal.Declaration.Form;
import dev.jisel.ir.internal.debug.DebugNode;
import dev.jisel.ir.internal.debug.ModuleDebugInfo;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks and collects the top level of a module, for the readers of text and of bitcode. */
final class ModuleBuilder {
    /** Measures the types of a module that gives no layout, with the widest alignments of any target. */
    private static final String WIDEST_LAYOUT = "i64:64-i128:128";

    final List<Directive> assembly = new ArrayList<>();
    String sourceFileName;

    @Nullable
    Directive triple;

    @Nullable
    Directive dataLayout;

    private final ModuleScope module;
    private final Map<String, Comdat> comdats = new HashMap<>();
    private final Set<String> names = new HashSet<>();
    private final List<GlobalVariable> variables = new ArrayList<>();
    private final Map<GlobalVariable, List<DebugNode>> described = new HashMap<>();
    private final List<Function> functions = new ArrayList<>();
    private final List<GlobalAlias> aliases = new ArrayList<>();

    ModuleBuilder(Source source, ModuleScope module) {
        this.module = module;
        sourceFileName = new String(source.name().getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
    }

    void applyLayout() {
        Directive layout = dataLayout == null ? new Directive(WIDEST_LAYOUT, 0) : dataLayout;
        try {
            module.shapes = new TypeShapes(new DataLayout(layout.text()));
        } catch (InputError e) {
            throw e.orAt(layout.position());
        }
        module.codePointer = ModuleScope.codePointer(layout.text());
    }

    void addComdat(Name name, boolean deduplicate, int position) {
        if (comdats.put(name.text(), new Comdat(name.text(), deduplicate)) != null) {
            throw new InputError(position, "the comdat $" + name + " is defined twice");
        }
    }

    /** Makes a global without its constant or its body. */
    GlobalValue create(Declaration declaration, Attributes own) {
        if (names.contains(declaration.name.text())) {
            throw declaration.error("is defined twice");
        }
        GlobalRules.check(declaration, module.shapes());
        Header header = header(declaration, own);
        GlobalValue global;
        if (declaration.form == Form.FUNCTION) {
            global = function(declaration, header, own);
        } else if (declaration.form == Form.ALIAS || declaration.form == Form.IFUNC) {
            GlobalAlias alias = new GlobalAlias(header, declaration.valueType, declaration.form == Form.IFUNC);
            aliases.add(alias);
            global = alias;
        } else {
            GlobalRules.checkVariableAttributes(declaration, own);
            GlobalVariable variable =
                    new GlobalVariable(header, declaration.valueType, declaration.form == Form.CONSTANT);
            variable.setCodeModel(declaration.codeModel);
            variables.add(variable);
            global = variable;
        }
        names.add(global.name());
        return global;
    }

    private Header header(Declaration global, Attributes own) {
        Comdat comdat = global.comdat == null ? null : comdats.get(global.comdat.text());
        if (global.comdat != null && comdat == null) {
            throw new InputError(global.position, "the comdat $" + global.comdat + " is not defined");
        }
        boolean dsoLocal = global.dsoLocal
                || global.linkage.isLocal()
                || (global.visibility != Visibility.DEFAULT && global.linkage != Linkage.EXTERN_WEAK);
        PointerType pointer = global.pointer != null
                ? global.pointer
                : global.form == Form.FUNCTION ? module.codePointer : PointerType.PTR;
        return new Header(
                global.name.text(),
                global.position,
                global.linkage,
                global.visibility,
                dsoLocal,
                global.unnamedAddress,
                global.threadLocal,
                pointer,
                global.section,
                comdat,
                Math.max(global.alignment, own.alignment()));
    }

    private Function function(Declaration declaration, Header header, Attributes own) {
        FunctionType type = (FunctionType) declaration.valueType;
        AttributeRules.check(declaration.result, type.result(), true, module.shapes(), declaration.position);
        for (int i = 0; i < type.parameters().size(); i++) {
            AttributeRules.check(
                    declaration.parameters.get(i),
                    type.parameters().get(i),
                    false,
                    module.shapes(),
                    declaration.position);
        }
        Function function = new Function(
                header,
                type,
                new CallAttributes(
                        declaration.convention, own, declaration.result, List.copyOf(declaration.parameters)));
        function.setCollector(declaration.collector);
        AttributeRules.checkSignature(function.attributes(), type, declaration.position);
        if (!declaration.name.startsWith(InstructionRules.DEBUG_INTRINSICS)) {
            functions.add(function);
        }
        return function;
    }

    /** Notes a {@code !dbg} attachment of a variable. */
    void describe(GlobalVariable variable, DebugNode node) {
        described.computeIfAbsent(variable, key -> new ArrayList<>(1)).add(node);
    }

    void checkAliases() {
        GlobalRules.checkAliases(aliases);
    }

    static InputError noBlock(Function function, String block, int position) {
        return new InputError(
                position,
                "@" + Names.display(function.name()) + " has no block %" + Names.display(block)
                        + " whose address can be taken");
    }

    IRModule finish(int debugInfoPosition, List<String> libraries, List<DebugNode> units) {
        return new IRModule(
                sourceFileName,
                triple,
                dataLayout,
                List.copyOf(variables),
                List.copyOf(functions),
                List.copyOf(aliases),
                Collections.unmodifiableMap(module.flags),
                List.copyOf(assembly),
                debugInfoPosition,
                libraries,
                module.warnings,
                module.hasDebugInfo()
                        ? new ModuleDebugInfo(List.copyOf(units), Collections.unmodifiableMap(described))
                        : ModuleDebugInfo.NONE);
    }
}
