package dev.jisel.ir.internal;

import dev.jisel.ir.ArrayType;
import dev.jisel.ir.Attributes;
import dev.jisel.ir.CallAttributes;
import dev.jisel.ir.Constant;
import dev.jisel.ir.Constants;
import dev.jisel.ir.Function;
import dev.jisel.ir.FunctionType;
import dev.jisel.ir.GlobalAlias;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.GlobalValue.Header;
import dev.jisel.ir.GlobalValue.Linkage;
import dev.jisel.ir.GlobalVariable;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.IntType;
import dev.jisel.ir.Names;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.Source;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.StructType;
import dev.jisel.ir.Type;
import dev.jisel.ir.internal.Declaration.Form;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A module that is being built. Its globals pass the checks of the readers. Positions only count up, to tell things apart. */
public final class ModuleDraft {
    private static final int NOWHERE = InputError.NO_POSITION;
    private static final StructType LIST_ENTRY =
            StructType.literal(List.of(IntType.I32, PointerType.PTR, PointerType.PTR), false);

    final ModuleScope scope = new ModuleScope(new byte[0]);
    final Locations locations = new Locations(scope);
    private final ModuleBuilder builder;
    private final Map<String, GlobalValue> globals = new HashMap<>();
    private final Map<GlobalValue, Declaration> declarations = new HashMap<>();
    private final Set<GlobalValue.Comdat> comdats = new HashSet<>();
    private final Map<Function, BodyDraft> bodies = new LinkedHashMap<>();
    private final Map<String, List<Constant>> lists = new LinkedHashMap<>();
    private int positions;
    private @Nullable IRModule finished;

    public ModuleDraft(String name, String triple, String dataLayout) {
        builder = new ModuleBuilder(new Source(name, scope.bytes), scope);
        builder.triple = triple.isEmpty() ? null : new IRModule.Directive(triple, NOWHERE);
        builder.dataLayout = dataLayout.isEmpty() ? null : new IRModule.Directive(dataLayout, NOWHERE);
        builder.applyLayout();
    }

    void requireUnfinished() {
        if (finished != null) {
            throw new InputError("the module has been built, and cannot change");
        }
    }

    int nextPosition() {
        return ++positions;
    }

    public String freeName(String prefix) {
        String name;
        do {
            name = prefix + "." + nextPosition();
        } while (globals.containsKey(name));
        return name;
    }

    private Declaration declaration(Header header, Form form, Type type, boolean defines) {
        requireUnfinished();
        if (header.name().isEmpty() || header.name().chars().anyMatch(c -> c == 0 || c > 255)) {
            throw new InputError("a name must have one or more bytes, and no zero");
        }
        Declaration declaration = new Declaration(nextPosition());
        declaration.form = form;
        declaration.name = Name.of(header.name());
        declaration.linkage = header.linkage();
        declaration.visibility = header.visibility();
        declaration.threadLocal = header.threadLocal();
        declaration.dsoLocal = header.dsoLocal();
        declaration.unnamedAddress = header.unnamedAddress();
        declaration.pointer = header.type().equals(PointerType.PTR) ? null : WellFormed.type(header.type());
        declaration.section = header.section();
        declaration.alignment = WellFormed.alignment(header.alignment());
        declaration.valueType = WellFormed.type(type);
        declaration.bodyAt = defines ? 0 : -1;
        declaration.constantAt = declaration.bodyAt;
        if (header.comdat() != null) {
            declaration.comdat = Name.of(header.comdat().name());
            if (!comdats.contains(header.comdat())) {
                builder.addComdat(declaration.comdat, header.comdat().deduplicate(), NOWHERE);
                comdats.add(header.comdat());
            }
        }
        return declaration;
    }

    private GlobalValue add(Declaration declaration, Attributes own) {
        GlobalValue global = builder.create(declaration, own);
        globals.put(global.name(), global);
        declarations.put(global, declaration);
        return global;
    }

    public Function function(Header header, FunctionType given, CallAttributes attributes, boolean defines) {
        FunctionType type = new FunctionType(given.result(), List.copyOf(given.parameters()), given.variadic());
        Declaration declaration = declaration(header, Form.FUNCTION, type, defines);
        declaration.convention = attributes.convention();
        declaration.result = attributes.result();
        for (int i = 0; i < type.parameters().size(); i++) {
            declaration.parameters.add(attributes.parameter(i));
        }
        checkAttributes(attributes, type.parameters().size());
        if (defines) {
            type.parameters().forEach(this::requireValue);
            if (type.result() != SpecialType.VOID) {
                requireValue(type.result());
            }
        }
        if (!(globals.get(header.name()) instanceof Function known) || (defines && bodies.containsKey(known))) {
            return (Function) add(declaration, attributes.function());
        }
        if (!known.functionType().equals(type)) {
            throw declaration.error("has the type " + known.functionType() + ", not " + type);
        }
        GlobalRules.check(declaration, scope.shapes());
        Header earlier = known.header();
        CallAttributes stated = new CallAttributes(
                attributes.convention(), attributes.function(), attributes.result(), declaration.parameters);
        if (defines
                && !(stated.equals(known.attributes())
                        && Headers.moved(header, earlier.position(), earlier.type())
                                .equals(earlier))) {
            throw declaration.error("has been declared with another header or other attributes");
        }
        return known;
    }

    /** What holds for the attributes of a function and of a call alike, whatever the types. */
    void checkAttributes(CallAttributes attributes, int parameters) {
        if (attributes.parameters().size() > parameters) {
            throw new InputError("there are attributes for "
                    + attributes.parameters().size() + " parameters, and only " + parameters + " of those");
        }
        attributes
                .function()
                .strings()
                .forEach((name, value) -> AttributeRules.checkString(name, value, scope.warnings, NOWHERE));
        attributes.parameters().forEach(parameter -> WellFormed.alignment(parameter.alignment()));
        WellFormed.alignment(attributes.function().stackAlignment());
    }

    public BodyDraft startBody(Function function) {
        BodyDraft body = new BodyDraft(this, function);
        bodies.put(function, body);
        function.setBodyReader(body::copy);
        return body;
    }

    public GlobalVariable variable(Header header, Type type, boolean constant, @Nullable Constant initializer) {
        Declaration declaration =
                declaration(header, constant ? Form.CONSTANT : Form.GLOBAL, type, initializer != null);
        if (initializer != null) {
            checkInitializer(declaration, initializer);
        }
        GlobalVariable variable = (GlobalVariable) add(declaration, Attributes.NONE);
        if (initializer != null) {
            variable.setInitializer(initializer);
        }
        return variable;
    }

    public void initialize(GlobalVariable variable, Constant initializer) {
        requireUnfinished();
        Declaration declaration = requireOwn(variable);
        requireSized(variable.valueType());
        checkInitializer(declaration, initializer);
        if (declaration.linkage == Linkage.EXTERN_WEAK) {
            throw declaration.error("is extern_weak, so it cannot have an initializer");
        }
        variable.setInitializer(initializer);
    }

    private void checkInitializer(Declaration declaration, Constant initializer) {
        check(initializer);
        TypeRules.requireType(initializer.type(), declaration.valueType, NOWHERE);
        GlobalVariable trial =
                new GlobalVariable(Headers.of("", declaration.linkage, NOWHERE), declaration.valueType, false);
        trial.setInitializer(initializer);
        GlobalRules.checkInitializer(declaration, trial);
    }

    public GlobalAlias alias(Header header, Type type, boolean ifunc, Constant target) {
        Declaration declaration = declaration(header, ifunc ? Form.IFUNC : Form.ALIAS, type, true);
        check(target);
        TypeRules.requireType(target.type(), header.type(), NOWHERE);
        GlobalAlias alias = (GlobalAlias) add(declaration, Attributes.NONE);
        alias.setTarget(target);
        return alias;
    }

    public void addToList(String list, Function function, int priority) {
        requireUnfinished();
        check(function);
        if (priority < 0 || priority > 0xFFFF) {
            throw new InputError("a priority must be from 0 to 65535");
        }
        Constant address = function.type().equals(PointerType.PTR)
                ? function
                : Constants.cast(Instruction.Kind.ADDRSPACECAST, function, PointerType.PTR);
        lists.computeIfAbsent(list, key -> new ArrayList<>())
                .add(Constants.aggregate(
                        LIST_ENTRY, List.of(Constants.i32(priority), address, Constants.zero(PointerType.PTR))));
    }

    void check(Constant constant) {
        WellFormed.constant(constant, this::requireOwn);
    }

    private Declaration requireOwn(GlobalValue global) {
        Declaration declaration = declarations.get(global);
        if (declaration == null) {
            throw new InputError(
                    "@" + Names.display(global.name()) + " belongs to another module; declare it in this one");
        }
        return declaration;
    }

    /** The type, if a value can have it. */
    public Type requireValue(Type type) {
        scope.shapes().requireValue(WellFormed.type(type), NOWHERE);
        return type;
    }

    /** The type, if memory can hold it. */
    public Type requireSized(Type type) {
        scope.shapes().requireSized(WellFormed.type(type), NOWHERE);
        return type;
    }

    /** An intrinsic needs no declaration. */
    public Function intrinsic(String name, FunctionType type) {
        if (!name.startsWith("llvm.")) {
            throw new InputError("the name of an intrinsic starts with 'llvm.', and '" + name + "' does not");
        }
        return new Function(
                Headers.of(name, Linkage.EXTERNAL, NOWHERE, scope.codePointer),
                WellFormed.type(type),
                CallAttributes.PLAIN);
    }

    public IRModule finish() {
        if (finished == null) {
            bodies.values().forEach(BodyDraft::finish);
            builder.checkAliases();
            lists.forEach((name, entries) -> {
                Constant array = Constants.aggregate(new ArrayType(entries.size(), LIST_ENTRY), entries);
                variable(Headers.of(name, Linkage.APPENDING, NOWHERE), array.type(), false, array);
            });
            finished = builder.finish(NOWHERE, List.of(), locations.units);
        }
        return finished;
    }
}
