package dev.jisel.ir.internal;

import dev.jisel.ir.InputError;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.IntType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Skips metadata, and reads the little of it that code generation uses: branch weights and module flags. */
final class MetadataParser {
    /** Attachments to a global that ask for something in the object file. */
    private static final Set<String> UNSUPPORTED =
            Set.of("absolute_symbol", "associated", "exclude", "func_sanitize", "kcfi_type", "pcsections");

    private static final int NONE = InputError.NO_POSITION;

    private final Lexer lexer;
    private final ModuleScope module;
    /** The offsets of references that could not be checked where they stand. */
    private final IntList references = new IntList();

    private final IntList flagLists = new IntList();
    private int debugInfoPosition = NONE;

    MetadataParser(Lexer lexer, ModuleScope module) {
        this.lexer = lexer;
        this.module = module;
    }

    int debugInfoPosition() {
        return debugInfoPosition;
    }

    private void noteDebugInfo() {
        if (debugInfoPosition == NONE) {
            debugInfoPosition = lexer.start;
        }
    }

    /** Reads {@code !N = ...} or {@code !name = ...}. */
    void definition() {
        Name name = lexer.name.copy();
        if (name.number >= 0 && module.metadata.get(name) != null) {
            throw lexer.error("!" + name + " is defined twice");
        }
        if (name.is("llvm.dbg.cu")) {
            noteDebugInfo();
        }
        lexer.next();
        lexer.expect(Token.EQUALS);
        lexer.accept("distinct");
        if (name.number >= 0) {
            module.metadata.put(name, lexer.start);
        } else if (name.is("llvm.module.flags")) {
            flagLists.add(lexer.start);
        }
        skipLiteralNode();
    }

    /** Skips a node or a reference to one. */
    void skipNode() {
        if (lexer.token != Token.METADATA || lexer.name.number < 0) {
            skipLiteralNode();
            return;
        }
        if (module.isFirstPass()) {
            references.add(lexer.start);
        } else {
            target(lexer);
        }
        lexer.next();
    }

    private void skipLiteralNode() {
        if (lexer.accept(Token.BANG)) {
            lexer.require(Token.OPEN_BRACE);
        } else if (lexer.token == Token.METADATA && lexer.name.number < 0) {
            noteDebugInfo();
            lexer.next();
            lexer.require(Token.OPEN_PAREN);
        } else {
            throw lexer.expected("a metadata node");
        }
        lexer.seek(Skipper.afterMetadata(lexer.bytes, lexer.start, references));
    }

    /** The offset of the node that the current token refers to. */
    private int target(Lexer at) {
        Integer position = module.metadata.get(at.name);
        if (position == null) {
            throw at.error("!" + at.name + " is not defined");
        }
        return position;
    }

    /** Checks the references that were passed over. It moves the lexer. */
    void checkReferences() {
        for (int i = 0; i < references.size(); i++) {
            lexer.seek(references.get(i));
            target(lexer);
        }
    }

    /** Skips {@code !kind !node} on a variable or function, if that is what comes next. */
    boolean acceptGlobalAttachment() {
        if (lexer.token != Token.METADATA || lexer.name.number >= 0) {
            return false;
        }
        if (UNSUPPORTED.contains(lexer.name.text())) {
            throw lexer.unsupported("the attachment !" + lexer.name);
        }
        if (lexer.name.is("dbg")) {
            noteDebugInfo();
        }
        lexer.next();
        skipNode();
        return true;
    }

    /** Skips the attachments after an instruction, and returns the offset of its {@code !prof} node, or -1. */
    int attachments() {
        int profile = NONE;
        while (lexer.accept(Token.COMMA)) {
            if (lexer.token != Token.METADATA || lexer.name.number >= 0) {
                throw lexer.expected("a metadata attachment");
            }
            boolean isProfile = lexer.name.is("prof");
            lexer.next();
            profile = isProfile ? lexer.start : profile;
            skipNode();
        }
        return profile;
    }

    /** A lexer on the first element of the tuple that stands at the offset or is referred to there. */
    private @Nullable Lexer openTuple(int position) {
        Lexer node = new Lexer(lexer.bytes);
        node.seek(position);
        if (node.token == Token.METADATA && node.name.number >= 0) {
            node.seek(target(node));
        }
        return node.accept(Token.BANG) && node.accept(Token.OPEN_BRACE) ? node : null;
    }

    private static @Nullable String acceptString(Lexer node) {
        return node.accept(Token.BANG) && node.token == Token.STRING ? node.string() : null;
    }

    /** Moves from an integer's type to its digits, if an integer comes next. */
    private static boolean atInteger(Lexer node) {
        return node.word.type instanceof IntType && node.accept(Token.WORD) && node.token == Token.INTEGER;
    }

    /** The branch weights in the node at the offset, or null unless it holds exactly that many. */
    Instruction.@Nullable Weights weights(int position, int count) {
        Lexer node = openTuple(position);
        if (node == null || !"branch_weights".equals(acceptString(node))) {
            return null;
        }
        List<Long> weights = new ArrayList<>(count);
        while (weights.size() < count && node.accept(Token.COMMA)) {
            if (atInteger(node)) {
                weights.add(node.integer & 0xFFFF_FFFFL);
                node.next();
            } else if (!weights.isEmpty() || !"expected".equals(acceptString(node))) {
                return null;
            }
        }
        return weights.size() == count && node.token == Token.CLOSE_BRACE
                ? new Instruction.Weights(List.copyOf(weights))
                : null;
    }

    /** The module flags whose value is a string or an integer. */
    Map<String, String> flags() {
        Map<String, String> flags = new LinkedHashMap<>();
        for (int i = 0; i < flagLists.size(); i++) {
            Lexer list = openTuple(flagLists.get(i));
            while (list != null && list.token == Token.METADATA) {
                Lexer flag = openTuple(list.start);
                if (flag != null && atInteger(flag) && flag.accept(Token.INTEGER) && flag.accept(Token.COMMA)) {
                    readFlag(flag, flags);
                }
                list.next();
                list.accept(Token.COMMA);
            }
        }
        return Collections.unmodifiableMap(flags);
    }

    private static void readFlag(Lexer flag, Map<String, String> flags) {
        String key = acceptString(flag);
        if (key != null && flag.accept(Token.COMMA)) {
            String value = atInteger(flag) ? Long.toString(flag.integer) : acceptString(flag);
            if (value != null) {
                flags.put(key, value);
            }
        }
    }
}
