package dev.jisel.ir.internal;

import dev.jisel.ir.BasicBlock;
import dev.jisel.ir.Function;
import dev.jisel.ir.GlobalAlias;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.GlobalVariable;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.IRModule.Directive;
import dev.jisel.ir.Source;
import dev.jisel.ir.internal.ConstantParser.BlockUse;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * Reads the top level. Any name there may be used before it is defined, so a first pass collects the definitions, a
 * second creates the globals, and a third reads their constants.
 */
public final class ModuleParser {
    private final Source source;
    private final ModuleScope module;
    private final Lexer lexer;
    private final TypeParser types;
    private final ConstantParser constants;
    private final AttributeParser attributes;
    private final MetadataParser metadata;
    private final DeclarationParser declarationParser;
    private final List<Declaration> declarations = new ArrayList<>();
    private final ModuleBuilder builder;
    private final IdentityHashMap<Function, BodyReader> bodies = new IdentityHashMap<>();

    public ModuleParser(Source source) {
        this.source = source;
        module = new ModuleScope(source.bytes());
        lexer = new Lexer(source.bytes());
        types = new TypeParser(lexer, module);
        constants = new ConstantParser(lexer, module, types);
        attributes = new AttributeParser(lexer, module, types);
        metadata = new MetadataParser(lexer, module);
        declarationParser = new DeclarationParser(lexer, types, constants, attributes, metadata);
        builder = new ModuleBuilder(source, module);
    }

    public IRModule parse() {
        lexer.seek(source.textStart());
        while (lexer.token != Token.END) {
            entity();
        }
        builder.applyLayout();
        types.checkDeferred();
        List<GlobalValue> globals = new ArrayList<>();
        for (Declaration declaration : declarations) {
            globals.add(create(declaration));
        }
        for (int i = 0; i < globals.size(); i++) {
            readConstant(declarations.get(i), globals.get(i));
        }
        metadata.checkReferences();
        builder.checkAliases();
        resolveBlockAddresses();
        metadata.readFlags();
        return builder.finish(metadata.debugInfoPosition(), metadata.dependentLibraries(), metadata.units());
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
            case "source_filename" -> builder.sourceFileName = assignment().text();
            case "target" -> {
                lexer.next();
                if (lexer.is("triple")) {
                    builder.triple = assignment();
                } else if (lexer.is("datalayout")) {
                    builder.dataLayout = assignment();
                } else {
                    throw lexer.expected("'triple' or 'datalayout'");
                }
            }
            case "module" -> {
                lexer.next();
                lexer.expect("asm");
                builder.assembly.add(directive());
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
        builder.addComdat(name, lexer.is("any"), position);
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

    private GlobalValue create(Declaration declaration) {
        lexer.seek(declaration.attributesAt);
        GlobalValue global = builder.create(declaration, attributes.function());
        if (global instanceof Function function && declaration.isDefinition()) {
            BodyReader reader = new BodyReader(module, function, declaration);
            function.setBodyReader(reader, declaration.bodyEnd - declaration.bodyAt);
            bodies.put(function, reader);
        }
        module.globals.put(declaration.name, global);
        return global;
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
        for (int i = 0; global instanceof GlobalVariable variable && i < declaration.debugAt.size(); i++) {
            builder.describe(variable, metadata.node(declaration.debugAt.get(i)));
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
                throw ModuleBuilder.noBlock(function, block, use.position());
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
