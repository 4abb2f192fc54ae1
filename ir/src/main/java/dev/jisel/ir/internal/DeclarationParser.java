package dev.jisel.ir.internal;

import dev.jisel.ir.FunctionType;
import dev.jisel.ir.GlobalValue.Linkage;
import dev.jisel.ir.GlobalValue.ThreadLocalModel;
import dev.jisel.ir.GlobalValue.Visibility;
import dev.jisel.ir.InputError;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.Type;
import dev.jisel.ir.internal.AttributeNames.Place;
import dev.jisel.ir.internal.Declaration.Form;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The first pass over variables, aliases and functions, which skips their constants and bodies. */
final class DeclarationParser {
    private static final Map<String, Linkage> LINKAGES = new HashMap<>();

    static {
        for (Linkage linkage : Linkage.values()) {
            LINKAGES.put(linkage.name().toLowerCase(Locale.ROOT), linkage);
        }
    }

    /** Where a {@code blockaddress} may start in the bodies skipped so far. */
    final IntList blockAddresses = new IntList();

    private final Lexer lexer;
    private final TypeParser types;
    private final ConstantParser constants;
    private final AttributeParser attributes;
    private final MetadataParser metadata;
    private int nextNumber;

    DeclarationParser(
            Lexer lexer,
            TypeParser types,
            ConstantParser constants,
            AttributeParser attributes,
            MetadataParser metadata) {
        this.lexer = lexer;
        this.types = types;
        this.constants = constants;
        this.attributes = attributes;
        this.metadata = metadata;
    }

    private Name name() {
        lexer.require(Token.GLOBAL);
        Name name = lexer.name.isEmpty() ? Name.numbered(nextNumber) : lexer.name.copy();
        nextNumber = Math.max(nextNumber, name.number + 1);
        lexer.next();
        return name;
    }

    /** Reads {@code @name = ...}. */
    Declaration variableOrAlias() {
        Declaration global = new Declaration(lexer.start);
        global.name = name();
        lexer.expect(Token.EQUALS);
        linkage(global);
        if (lexer.accept("thread_local")) {
            global.threadLocal = threadLocalModel();
        }
        address(global);
        lexer.accept("externally_initialized");
        global.form = switch (lexer.word.text) {
            case "global" -> Form.GLOBAL;
            case "constant" -> Form.CONSTANT;
            case "alias" -> Form.ALIAS;
            case "ifunc" -> Form.IFUNC;
            default -> throw lexer.expected("'global', 'constant', 'alias' or 'ifunc'");
        };
        lexer.next();
        global.valueType = types.type();
        if (global.form == Form.ALIAS || global.form == Form.IFUNC) {
            lexer.expect(Token.COMMA);
            global.pointer = aliasType();
            skipConstant(global);
        } else if (!global.explicitLinkage
                || (global.linkage != Linkage.EXTERNAL && global.linkage != Linkage.EXTERN_WEAK)) {
            skipConstant(global);
        }
        while (lexer.accept(Token.COMMA)) {
            if (!acceptProperty(global) && !metadata.acceptGlobalAttachment(global)) {
                throw lexer.expected("a property of a global");
            }
        }
        global.attributesAt = lexer.start;
        attributes.function();
        return global;
    }

    /** A target that is an expression may come without a type. */
    private PointerType aliasType() {
        int position = lexer.start;
        if (lexer.word.opcode != null) {
            return PointerType.PTR;
        }
        if (types.type() instanceof PointerType pointer) {
            return pointer;
        }
        throw new InputError(position, "the target of an alias must be a pointer");
    }

    private void skipConstant(Declaration global) {
        global.constantAt = lexer.start;
        constants.skip();
    }

    private void linkage(Declaration global) {
        Linkage linkage = LINKAGES.get(lexer.word.text);
        if (linkage != null) {
            SupportTable.require(Subject.LINKAGE, lexer.word.text, "", lexer.start);
            global.linkage = linkage;
            global.explicitLinkage = true;
            lexer.next();
        }
        global.dsoLocal = !lexer.accept("dso_preemptable") && lexer.accept("dso_local");
        if (lexer.accept("hidden")) {
            global.visibility = Visibility.HIDDEN;
        } else if (lexer.accept("protected")) {
            global.visibility = Visibility.PROTECTED;
        } else {
            lexer.accept("default");
        }
        if (lexer.is("dllimport") || lexer.is("dllexport")) {
            SupportTable.require(Subject.PROPERTY, lexer.word.text, "", lexer.start);
        }
    }

    private ThreadLocalModel threadLocalModel() {
        if (!lexer.accept(Token.OPEN_PAREN)) {
            return ThreadLocalModel.GENERAL_DYNAMIC;
        }
        ThreadLocalModel model = switch (lexer.word.text) {
            case "localdynamic" -> ThreadLocalModel.LOCAL_DYNAMIC;
            case "initialexec" -> ThreadLocalModel.INITIAL_EXEC;
            case "localexec" -> ThreadLocalModel.LOCAL_EXEC;
            default -> throw lexer.expected("a thread-local storage model");
        };
        lexer.next();
        lexer.expect(Token.CLOSE_PAREN);
        return model;
    }

    private void address(Declaration global) {
        global.unnamedAddress = !lexer.accept("local_unnamed_addr") && lexer.accept("unnamed_addr");
        if (lexer.is("addrspace")) {
            global.pointer = types.addressSpace();
        }
    }

    private boolean acceptProperty(Declaration global) {
        switch (lexer.word.text) {
            case "section" -> {
                lexer.next();
                String section = lexer.string();
                global.section = section.isEmpty() ? null : section;
            }
            case "align" -> {
                lexer.next();
                global.alignment = lexer.alignment();
            }
            case "comdat" -> {
                lexer.next();
                global.comdat = global.name;
                if (lexer.accept(Token.OPEN_PAREN)) {
                    lexer.require(Token.COMDAT);
                    global.comdat = lexer.name.copy();
                    lexer.next();
                    lexer.expect(Token.CLOSE_PAREN);
                }
            }
            case "personality" -> {
                if (global.form != Form.FUNCTION) {
                    return false;
                }
                lexer.next();
                global.constantAt = lexer.start;
                types.type();
                constants.skip();
            }
            case "gc" -> {
                if (global.form != Form.FUNCTION) {
                    return false;
                }
                int position = lexer.start;
                lexer.next();
                global.collector = lexer.string();
                SupportTable.require(Subject.PROPERTY, "gc", global.collector, position);
            }
            case "code_model" -> {
                int position = lexer.start;
                lexer.next();
                global.codeModel = lexer.string();
                SupportTable.require(Subject.PROPERTY, "code_model", global.codeModel, position);
            }
            default -> {
                if (SupportTable.find(Subject.PROPERTY, lexer.word.text, "") == null) {
                    return false;
                }
                SupportTable.require(Subject.PROPERTY, lexer.word.text, "", lexer.start);
                lexer.next();
            }
        }
        return true;
    }

    /** Reads {@code declare ...} or {@code define ...}. */
    Declaration function() {
        boolean defines = lexer.is("define");
        Declaration function = new Declaration(lexer.start);
        lexer.next();
        skipAttachments(function);
        linkage(function);
        function.convention = attributes.convention();
        function.result = attributes.list(Place.RESULT);
        int resultAt = lexer.start;
        Type result = types.type();
        TypeRules.requireResult(result, resultAt);
        function.name = name();
        function.valueType = parameters(function, result);
        address(function);
        function.attributesAt = lexer.start;
        attributes.function();
        boolean more = true;
        while (more) {
            more = acceptProperty(function);
        }
        if (defines) {
            skipAttachments(function);
            lexer.require(Token.OPEN_BRACE);
            function.bodyAt = lexer.start;
            function.bodyEnd = Skipper.afterBody(lexer.bytes, lexer.start, blockAddresses);
            lexer.seek(function.bodyEnd);
        }
        return function;
    }

    private void skipAttachments(Declaration global) {
        boolean more = true;
        while (more) {
            more = metadata.acceptGlobalAttachment(global);
        }
    }

    private FunctionType parameters(Declaration function, Type result) {
        List<Type> parameters = new ArrayList<>();
        boolean variadic = false;
        lexer.expect(Token.OPEN_PAREN);
        if (lexer.token != Token.CLOSE_PAREN) {
            do {
                variadic = lexer.accept("...");
                if (!variadic) {
                    parameters.add(types.parameter(0));
                    function.parameters.add(attributes.list(Place.PARAMETER));
                    function.parameterNamesAt.add(lexer.token == Token.LOCAL ? lexer.start : -1);
                    lexer.accept(Token.LOCAL);
                }
            } while (!variadic && lexer.accept(Token.COMMA));
        }
        lexer.expect(Token.CLOSE_PAREN);
        return new FunctionType(result, List.copyOf(parameters), variadic);
    }
}
