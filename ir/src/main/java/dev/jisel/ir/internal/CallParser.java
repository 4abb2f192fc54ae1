package dev.jisel.ir.internal;

import dev.jisel.ir.Attributes;
import dev.jisel.ir.CallAttributes;
import dev.jisel.ir.Function;
import dev.jisel.ir.FunctionType;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.InlineAsm;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.Instruction.Kind;
import dev.jisel.ir.Instruction.Tail;
import dev.jisel.ir.Metadata;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.Type;
import dev.jisel.ir.Value;
import dev.jisel.ir.internal.AttributeNames.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads and checks {@code call}, {@code invoke} and {@code callbr}. */
final class CallParser {
    private static final Metadata NODE = new Metadata(null);

    private final OperandParser in;
    private final Lexer lexer;
    private final AttributeParser attributes;
    private final List<Value> arguments = new ArrayList<>();
    private final List<Attributes> argumentAttributes = new ArrayList<>();

    CallParser(OperandParser in) {
        this.in = in;
        lexer = in.lexer;
        attributes = new AttributeParser(lexer, in.module, in.types);
    }

    Instruction call(Kind kind, Tail tail) {
        in.constants.flags(kind);
        String convention = attributes.convention();
        Attributes result = attributes.list(Place.RESULT);
        PointerType pointer = lexer.is("addrspace") ? in.types.addressSpace() : in.module.codePointer;
        int typeAt = lexer.start;
        Type written = in.types.type();
        Type returned = written instanceof FunctionType full ? full.result() : written;
        if (returned != SpecialType.VOID) {
            in.module.shapes().requireValue(returned, typeAt);
        }
        AttributeRules.check(result, returned, true, in.module.shapes(), typeAt);

        int calleeAt = lexer.start;
        Name intrinsic = lexer.token == Token.GLOBAL && lexer.name.startsWith("llvm.") ? lexer.name.copy() : null;
        Value callee = null;
        if (intrinsic != null) {
            lexer.next();
        } else {
            callee = lexer.is("asm") ? inlineAsm() : in.value(pointer);
        }
        readArguments(written instanceof FunctionType full ? full : null, tail, intrinsic != null);
        FunctionType type = written instanceof FunctionType full ? full : impliedType(returned);
        Attributes own = attributes.function();
        List<Instruction.Bundle> bundles = lexer.token == Token.OPEN_BRACKET
                ? bundles(intrinsic != null ? intrinsic.text() : callee instanceof InlineAsm ? "asm" : null)
                : List.of();

        InstructionRules.checkCallee(kind, callee, calleeAt);
        if (kind != Kind.CALL) {
            readSuccessors(kind);
        }
        Value[] operands = new Value[1 + arguments.size()];
        for (int i = 0; i < arguments.size(); i++) {
            operands[i + 1] = arguments.get(i);
        }
        operands[0] = callee != null ? callee : intrinsic(Objects.requireNonNull(intrinsic), type, pointer, calleeAt);
        CallAttributes all = new CallAttributes(convention, own, result, List.copyOf(argumentAttributes));
        AttributeRules.checkSignature(all, type, in.position);
        return in.make(kind, returned, new Instruction.Call(type, all, tail, bundles), operands);
    }

    /** Adds the blocks of an {@code invoke} or a {@code callbr} to the arguments. */
    private void readSuccessors(Kind kind) {
        lexer.expect("to");
        arguments.add(in.label());
        if (kind == Kind.INVOKE) {
            lexer.expect("unwind");
            arguments.add(in.label());
            return;
        }
        lexer.expect(Token.OPEN_BRACKET);
        if (lexer.token != Token.CLOSE_BRACKET) {
            do {
                arguments.add(in.label());
            } while (lexer.accept(Token.COMMA));
        }
        lexer.expect(Token.CLOSE_BRACKET);
    }

    private void readArguments(@Nullable FunctionType type, Tail tail, boolean intrinsic) {
        arguments.clear();
        argumentAttributes.clear();
        lexer.expect(Token.OPEN_PAREN);
        if (lexer.token != Token.CLOSE_PAREN) {
            do {
                if (tail == Tail.MUSTTAIL && type != null && type.variadic() && lexer.accept("...")) {
                    break;
                }
                readArgument(type, intrinsic);
            } while (lexer.accept(Token.COMMA));
        }
        lexer.require(Token.CLOSE_PAREN);
        if (type != null && arguments.size() < type.parameters().size()) {
            throw lexer.error("too few arguments for the type " + type);
        }
        lexer.next();
    }

    private void readArgument(@Nullable FunctionType signature, boolean intrinsic) {
        int position = lexer.start;
        Type type = intrinsic && lexer.accept("metadata") ? SpecialType.METADATA : in.types.valueType();
        InstructionRules.checkArgument(type, intrinsic, position);
        if (signature != null && arguments.size() < signature.parameters().size()) {
            TypeRules.requireType(type, signature.parameters().get(arguments.size()), position);
        } else if (signature != null && !signature.variadic()) {
            throw new InputError(position, "too many arguments for the type " + signature);
        }
        Attributes own = attributes.list(Place.PARAMETER);
        AttributeRules.check(own, type, false, in.module.shapes(), position);
        argumentAttributes.add(own);
        arguments.add(type == SpecialType.METADATA ? metadataArgument() : in.value(type));
    }

    private Value metadataArgument() {
        int position = lexer.start;
        if (lexer.token == Token.BANG || lexer.token == Token.METADATA) {
            if (lexer.accept(Token.BANG) && lexer.token == Token.STRING) {
                return new Metadata(lexer.string());
            }
            lexer.seek(position);
            in.metadata.skipNode();
            String only = in.metadata.onlyString(position);
            return only == null ? NODE : new Metadata(only, true);
        }
        in.types.type();
        if (!lexer.accept(Token.LOCAL)) {
            in.constants.skip();
        }
        return NODE;
    }

    private FunctionType impliedType(Type result) {
        Type[] parameters = new Type[arguments.size()];
        for (int i = 0; i < parameters.length; i++) {
            parameters[i] = arguments.get(i).type();
        }
        return new FunctionType(result, List.of(parameters), false);
    }

    /** An intrinsic needs no declaration. */
    private Function intrinsic(Name name, FunctionType type, PointerType pointer, int position) {
        GlobalValue declared = in.module.globals.get(name);
        Function function;
        if (declared == null) {
            function = new Function(
                    Headers.of(name.text(), GlobalValue.Linkage.EXTERNAL, position, pointer),
                    type,
                    CallAttributes.PLAIN);
        } else {
            function = InstructionRules.intrinsic(declared, type, position);
        }
        IntrinsicSignatures.check(function.name(), type, arguments.subList(0, argumentAttributes.size()), position);
        return function;
    }

    private InlineAsm inlineAsm() {
        lexer.next();
        boolean sideEffects = lexer.accept("sideeffect");
        boolean alignsStack = lexer.accept("alignstack");
        boolean intel = lexer.accept("inteldialect");
        int position = lexer.start;
        boolean unwinds = lexer.accept("unwind");
        String template = lexer.string();
        InstructionRules.checkAssembly(template, unwinds, position);
        lexer.expect(Token.COMMA);
        return new InlineAsm(template, lexer.string(), sideEffects, alignsStack, intel);
    }

    /** Adds the operands of the bundles to the arguments. Those of {@code llvm.assume} are only hints. */
    private List<Instruction.Bundle> bundles(@Nullable String callee) {
        if ("llvm.assume".equals(callee)) {
            lexer.skipBracketed(Token.OPEN_BRACKET);
            return List.of();
        }
        List<Instruction.Bundle> bundles = new ArrayList<>();
        lexer.next();
        while (!lexer.accept(Token.CLOSE_BRACKET)) {
            if (!bundles.isEmpty()) {
                lexer.expect(Token.COMMA);
            }
            int position = lexer.start;
            String tag = lexer.string();
            InstructionRules.checkBundle(tag, bundles, callee, position);
            int first = arguments.size();
            lexer.expect(Token.OPEN_PAREN);
            while (!lexer.accept(Token.CLOSE_PAREN)) {
                if (arguments.size() > first) {
                    lexer.expect(Token.COMMA);
                }
                arguments.add(in.typedValue());
            }
            bundles.add(new Instruction.Bundle(tag, arguments.size() - first));
        }
        return List.copyOf(bundles);
    }
}
