package dev.jisel.ir.internal;

import dev.jisel.ir.Argument;
import dev.jisel.ir.BasicBlock;
import dev.jisel.ir.Function;
import dev.jisel.ir.FunctionBody;
import dev.jisel.ir.FunctionType;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.Type;
import dev.jisel.ir.internal.debug.BodyDebugInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Parses and verifies one function body. Each run has its own state, so runs may be concurrent. */
final class BodyReader implements Supplier<FunctionBody> {
    private final ModuleScope module;
    private final Function function;
    private final Declaration declaration;

    BodyReader(ModuleScope module, Function function, Declaration declaration) {
        this.module = module;
        this.function = function;
        this.declaration = declaration;
    }

    @Override
    public FunctionBody get() {
        OperandParser in = new OperandParser(module, function, declaration.bodyEnd - declaration.position);
        BodyDebugInfo debug = declaration.debugAt.size() > 0 && module.hasDebugInfo()
                ? new BodyDebugInfo(in.metadata.node(declaration.debugAt.get(0)))
                : null;
        DebugRecordParser records = debug == null ? null : new DebugRecordParser(in, debug);
        in.metadata.debug = debug;
        InstructionParser instructions = new InstructionParser(in, records);
        Lexer lexer = in.lexer;
        List<Argument> arguments = arguments(in);
        List<BasicBlock> blocks = new ArrayList<>();
        lexer.seek(declaration.bodyAt + 1);
        do {
            BasicBlock block =
                    in.locals.defineBlock(lexer.token == Token.LABEL ? lexer.name : null, blocks.size(), lexer.start);
            lexer.accept(Token.LABEL);
            blocks.add(block);
            instructions.readBlock(block);
        } while (lexer.token != Token.CLOSE_BRACE);
        in.locals.resolve();
        if (records != null) {
            records.resolve();
        }
        in.metadata.checkReferences();
        FunctionBody body = new FunctionBody(function, arguments, blocks, in.id, module.warnings, debug);
        new FlowVerifier(body).verify();
        return body;
    }

    private List<Argument> arguments(OperandParser in) {
        FunctionType type = function.functionType();
        if (type.result() != SpecialType.VOID) {
            module.shapes().requireValue(type.result(), declaration.position);
        }
        List<Argument> arguments = new ArrayList<>(type.parameters().size());
        for (Type parameter : type.parameters()) {
            int nameAt = declaration.parameterNamesAt.get(in.id);
            int position = nameAt < 0 ? declaration.position : nameAt;
            module.shapes().requireValue(parameter, position);
            if (nameAt >= 0) {
                in.lexer.seek(nameAt);
            }
            Argument argument = new Argument(in.id++, parameter);
            in.locals.define(nameAt < 0 ? null : in.lexer.name, argument, position);
            arguments.add(argument);
        }
        return arguments;
    }
}
