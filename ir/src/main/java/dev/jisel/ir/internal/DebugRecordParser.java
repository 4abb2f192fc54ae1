package dev.jisel.ir.internal;

import dev.jisel.ir.Value;
import dev.jisel.ir.internal.debug.BodyDebugInfo;
import dev.jisel.ir.internal.debug.DebugNode;
import dev.jisel.ir.internal.debug.DebugRecord;
import dev.jisel.ir.internal.debug.DebugRecord.Kind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the debug records of a body, and the calls of {@code llvm.dbg.*} that stood for them before LLVM 19. */
final class DebugRecordParser {
    private static final Kind[] KINDS = Kind.values();
    private static final String[] NAMES = new String[KINDS.length];

    static {
        for (Kind kind : KINDS) {
            NAMES[kind.ordinal()] = kind.toString();
        }
    }

    private final OperandParser in;
    private final Lexer lexer;
    private final BodyDebugInfo debug;

    /** The records that use a value ahead of its definition. */
    private final IntList incomplete = new IntList();

    DebugRecordParser(OperandParser in, BodyDebugInfo debug) {
        this.in = in;
        this.lexer = in.lexer;
        this.debug = debug;
    }

    /** Reads {@code #dbg_value(...)} or one of its kin. */
    void record() {
        for (Kind kind : KINDS) {
            if (lexer.name.is(NAMES[kind.ordinal()])) {
                lexer.next();
                arguments(kind, null);
                return;
            }
        }
        throw lexer.unsupported("the debug record " + lexer.found());
    }

    /** Reads the call that has just been passed once more, as a record. */
    void call(String callee) {
        DebugNode location = debug.location(in.id);
        debug.setLocation(in.id, null);
        int next = lexer.start;
        for (Kind kind : KINDS) {
            if (location != null && callee.equals("llvm." + NAMES[kind.ordinal()].replace('_', '.'))) {
                lexer.seek(in.position);
                while (!lexer.accept(Token.GLOBAL)) {
                    lexer.next();
                }
                arguments(kind, location);
            }
        }
        lexer.seek(next);
    }

    private void arguments(Kind kind, @Nullable DebugNode location) {
        int forwards = in.locals.forwardCount();
        lexer.expect(Token.OPEN_PAREN);
        List<Value> operands = kind == Kind.LABEL ? List.of() : operands();
        DebugNode subject = node();
        DebugNode expression = kind == Kind.LABEL ? DebugNode.NO_OPERATIONS : node();
        DebugRecord.Store store = null;
        if (kind == Kind.ASSIGN) {
            DebugNode id = node();
            List<Value> address = operands();
            store = new DebugRecord.Store(id, address.isEmpty() ? null : address.get(0), node());
        }
        DebugNode place = location != null ? location : node();
        lexer.expect(Token.CLOSE_PAREN);
        if (in.locals.forwardCount() != forwards) {
            incomplete.add(debug.records().size());
        }
        debug.records().add(new DebugRecord(kind, in.id, subject, operands, expression, place, store));
    }

    private DebugNode node() {
        lexer.accept("metadata");
        DebugNode node = in.module.debugNodes.node(lexer);
        lexer.accept(Token.COMMA);
        return node;
    }

    private List<Value> operands() {
        lexer.accept("metadata");
        List<Value> operands;
        if (lexer.token == Token.METADATA && lexer.name.is("DIArgList")) {
            operands = new ArrayList<>(2);
            lexer.next();
            lexer.expect(Token.OPEN_PAREN);
            while (lexer.token != Token.CLOSE_PAREN && (operands.isEmpty() || lexer.accept(Token.COMMA))) {
                operands.add(in.typedValue());
            }
            lexer.expect(Token.CLOSE_PAREN);
        } else if (lexer.token == Token.METADATA || lexer.token == Token.BANG) {
            in.metadata.skipNode();
            operands = List.of();
        } else {
            operands = List.of(in.typedValue());
        }
        lexer.expect(Token.COMMA);
        return operands;
    }

    /** Replaces the stand-ins, at the end of the body. */
    void resolve() {
        for (int i = 0; i < incomplete.size(); i++) {
            List<DebugRecord> records = debug.records();
            records.set(incomplete.get(i), records.get(incomplete.get(i)).withValues(in.locals::resolved));
        }
    }
}
