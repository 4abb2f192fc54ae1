package dev.jisel.ir.internal;

import dev.jisel.ir.Attributes;
import dev.jisel.ir.BasicBlock;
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
import dev.jisel.ir.internal.ConstantParser.BlockUse;
import dev.jisel.ir.internal.Declaration.Form;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads the top level. Any name there may be used before it is defined, so a first pass collects the definitions, a
 * second creates the globals, and a third reads their constants.
 */
public final class ModuleParser {
    /** Measures the types of a module that gives no layout, with the widest alignments of any target. */
    private static final String WIDEST_LAYOUT = "i64:64-i128:128";

    private final Source source;
    private final ModuleScope module;
    private final Lexer lexer;
    private final TypeParser types;
    private final ConstantParser constants;
    private final AttributeParser attributes;
    private final MetadataParser metadata;
    private final DeclarationParser declarationParser;
    private final List<Declaration> declarations = new ArrayList<>();
    private final Map<String, Comdat> comdats = new HashMap<>();
    private final Set<String> names = new HashSet<>();
    private final List<Directive> assembly = new ArrayList<>();
    private final List<GlobalVariable> variables = new ArrayList<>();
    private final List<Function> functions = new ArrayList<>();
    private final List<GlobalAlias> aliases = new ArrayList<>();
    private final IdentityHashMap<Function, BodyReader> bodies = new IdentityHashMap<>();
    private String sourceFileName;
    private @Nullable Directive triple;
    private @Nullable Directive dataLayout;

    public ModuleParser(Source source) {
        this.source = source;
        module = new ModuleScope(source.bytes());
        lexer = new Lexer(source.bytes());
        types = new TypeParser(lexer, module);
        constants = new ConstantParser(lexer, module, types);
        attributes = new AttributeParser(lexer, module, types);
        metadata = new MetadataParser(lexer, module);
        declarationParser = new DeclarationParser(lexer, types, constants, attributes, metadata);
        sourceFileName = new String(source.name().getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
    }

    public IRModule parse() {
        lexer.seek(source.textStart());
        while (lexer.token != Token.END) {
            entity();
        }
        applyLayout();
        types.checkDeferred();
        List<GlobalValue> globals = new ArrayList<>();
        for (Declaration declaration : declarations) {
            globals.add(create(declaration));
        }
        for (int i = 0; i < globals.size(); i++) {
            readConstant(declarations.get(i), globals.get(i));
        }
        metadata.checkReferences();
        GlobalRules.checkAliases(aliases);
        resolveBlockAddresses();
        return new IRModule(
                sourceFileName,
                triple,
                dataLayout,
                List.copyOf(variables),
                List.copyOf(functions),
                List.copyOf(aliases),
                metadata.flags(),
                List.copyOf(assembly),
                metadata.debugInfoPosition(),
                metadata.dependentLibraries(),
                module.warnings);
    }

    private void entity() {
        switch (lexer.token) {
            case GLOBAL -> declarations.add(declarationParser.variableOrAlias());
            case LOCAL -> types.definition();
            case METADATA -> metadata.definition();
            case COMDAT -> comdat();
            case SUMMARY -> skipSummary();
            default -> keywordEntity();
        }
    }

    private void keywordEntity() {
        switch (lexer.word.text) {
            case "define", "declare" -> declarations.add(declarationParser.function());
            case "attributes" -> attributes.group();
            case "source_filename" -> sourceFileName = assignment().text();
            case "target" -> {
                lexer.next();
                if (lexer.is("triple")) {
                    triple = assignment();
                } else if (lexer.is("datalayout")) {
                    dataLayout = assignment();
                } else {
                    throw lexer.expected("'triple' or 'datalayout'");
                }
            }
            case "module" -> {
                lexer.next();
                lexer.expect("asm");
                assembly.add(directive());
            }
            case "uselistorder", "uselistorder_bb" -> throw lexer.unsupported(lexer.word.text);
            default -> throw lexer.expected("a definition or a declaration");
        }
    }

    private Directive assignment() {
        lexer.next();
        lexer.expect(Token.EQUALS);
        return directive();
    }

    private Directive directive() {
        int position = lexer.start;
        return new Directive(lexer.string(), position);
    }

    private void comdat() {
        int position = lexer.start;
        Name name = lexer.name.copy();
        lexer.next();
        lexer.expect(Token.EQUALS);
        lexer.expect("comdat");
        lexer.require(Token.WORD);
        if (!lexer.is("any") && !lexer.is("nodeduplicate")) {
            throw lexer.unsupported("the comdat kind " + lexer.found());
        }
        if (comdats.put(name.text(), new Comdat(name.text(), lexer.is("any"))) != null) {
            throw new InputError(position, "the comdat $" + name + " is defined twice");
        }
        lexer.next();
    }

    /** The summary for link-time optimization says nothing about the code. */
    private void skipSummary() {
        lexer.next();
        lexer.expect(Token.EQUALS);
        lexer.expect(Token.LABEL);
        if (!lexer.accept(Token.INTEGER)) {
            lexer.skipBracketed(Token.OPEN_PAREN);
        }
    }

    private void applyLayout() {
        Directive layout = dataLayout == null ? new Directive(WIDEST_LAYOUT, 0) : dataLayout;
        try {
            module.shapes = new TypeShapes(new DataLayout(layout.text()));
        } catch (InputError e) {
            throw e.orAt(layout.position());
        }
        module.codePointer = ModuleScope.codePointer(layout.text());
    }

    private GlobalValue create(Declaration declaration) {
        if (!names.add(declaration.name.text())) {
            throw declaration.error("is defined twice");
        }
        GlobalRules.check(declaration, module.shapes());
        lexer.seek(declaration.attributesAt);
        Attributes own = attributes.function();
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
        module.globals.put(declaration.name, global);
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
        attributes.check(declaration.result, type.result(), true, declaration.position);
        for (int i = 0; i < type.parameters().size(); i++) {
            attributes.check(declaration.parameters.get(i), type.parameters().get(i), false, declaration.position);
        }
        Function function = new Function(
                header,
                type,
                new CallAttributes(
                        declaration.convention, own, declaration.result, List.copyOf(declaration.parameters)));
        AttributeParser.checkSignature(function.attributes(), type, declaration.position);
        if (declaration.isDefinition()) {
            BodyReader reader = new BodyReader(module, function, declaration);
            function.setBodyReader(reader);
            bodies.put(function, reader);
        }
        if (!declaration.name.startsWith(CallParser.DEBUG_INTRINSICS)) {
            functions.add(function);
        }
        return function;
    }

    private void readConstant(Declaration declaration, GlobalValue global) {
        if (declaration.associatedAt >= 0) {
            metadata.enterTuple(declaration.associatedAt);
            global.setAssociated(
                    !lexer.is("null") && constants.typedConstant() instanceof GlobalValue other ? other : null);
        }
        if (declaration.sanitizerAt >= 0 && global instanceof Function function) {
            function.setSanitizerWords(metadata.twoWords(declaration.sanitizerAt));
        }
        if (declaration.constantAt < 0) {
            return;
        }
        lexer.seek(declaration.constantAt);
        if (global instanceof GlobalVariable variable) {
            variable.setInitializer(constants.constant(variable.valueType()));
            GlobalRules.checkInitializer(declaration, variable);
        } else if (global instanceof GlobalAlias alias) {
            alias.setTarget(constants.constant(alias.type()));
        } else {
            ((Function) global).setPersonality(constants.typedConstant());
        }
    }

    /** A function must know which of its blocks are referred to, even from bodies that nobody has read yet. */
    private void resolveBlockAddresses() {
        IntList candidates = declarationParser.blockAddresses;
        for (int i = 0; i < candidates.size(); i++) {
            lexer.seek(candidates.get(i));
            if (lexer.is("blockaddress")) {
                constants.blockAddress();
            }
        }
        IdentityHashMap<Function, Set<String>> labels = new IdentityHashMap<>();
        for (BlockUse use : constants.blockUses) {
            Function function = use.address().function();
            String block = use.address().block();
            Set<String> known = labels.get(function);
            if (known == null) {
                known = labelsAfterEntry(function);
                labels.put(function, known);
            }
            if (!known.contains(block)) {
                throw new InputError(
                        use.position(),
                        "@" + Names.display(function.name()) + " has no block %" + Names.display(block)
                                + " whose address can be taken");
            }
            function.addressTakenBlocks().add(block);
        }
    }

    private Set<String> labelsAfterEntry(Function function) {
        Set<String> labels = new HashSet<>();
        BodyReader reader = bodies.get(function);
        if (reader != null) {
            for (BasicBlock block : reader.get().blocks()) {
                if (block.index() > 0) {
                    labels.add(block.name());
                }
            }
        }
        return labels;
    }
}
