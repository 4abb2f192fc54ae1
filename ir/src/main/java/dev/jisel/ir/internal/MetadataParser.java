package dev.jisel.ir.internal;

import dev.jisel.ir.InputError;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.IntType;
import dev.jisel.ir.Support;
import dev.jisel.ir.internal.debug.BodyDebugInfo;
import dev.jisel.ir.internal.debug.DebugNode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Skips metadata, notes where debug info is, and reads what code generation uses: weights, module flags and libraries. */
final class MetadataParser {
    /** The attachments that need no second look, by the bytes of their names, since most instructions have one. */
    private static final SymbolTable<Boolean> ACCEPTED = new SymbolTable<>(0);

    static {
        for (SupportTable.Row row : SupportTable.rows()) {
            if (row.subject() == Subject.ATTACHMENT && row.support() != Support.REFUSED) {
                ACCEPTED.put(Name.of(row.name()), true);
            }
        }
    }

    /** The behaviour of a module flag that only states what another flag must be. */
    static final int REQUIREMENT = 3;

    private static final int NONE = InputError.NO_POSITION;

    private final Lexer lexer;
    private final ModuleScope module;
    /** The offsets of references that could not be checked where they stand. */
    private final IntList references = new IntList();

    private final IntList flagLists = new IntList();
    private final IntList libraryLists = new IntList();
    private final IntList unitLists = new IntList();
    private int debugInfoPosition = NONE;

    /** Where the attachments of instructions go, if the function has debug info. */
    @Nullable
    BodyDebugInfo debug;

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
        int position = lexer.start;
        Name name = lexer.name.copy();
        if (name.number >= 0 && module.metadata.get(name) != null) {
            throw lexer.error("!" + name + " is defined twice");
        }
        if (name.is("llvm.dbg.cu")) {
            noteDebugInfo();
        }
        lexer.next();
        lexer.expect(Token.EQUALS);
        if (name.number >= 0) {
            module.metadata.put(name, new DebugNode(module.debugNodes, lexer.start));
        }
        lexer.accept("distinct");
        if (name.number < 0 && !isEmptyTuple()) {
            SupportTable.require(Subject.NAMED_METADATA, name.text(), "", position);
            if (name.is("llvm.module.flags")) {
                flagLists.add(lexer.start);
            } else if (name.is("llvm.dependent-libraries")) {
                libraryLists.add(lexer.start);
            } else if (name.is("llvm.dbg.cu")) {
                unitLists.add(lexer.start);
            }
        }
        skipLiteralNode();
    }

    private boolean isEmptyTuple() {
        Lexer node = openTuple(lexer.start);
        return node != null && node.token == Token.CLOSE_BRACE;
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
        DebugNode node = module.metadata.get(at.name);
        if (node == null) {
            throw at.error("!" + at.name + " is not defined");
        }
        return node.position;
    }

    /** The node that stands at the offset or is referred to there. It moves the lexer. */
    DebugNode node(int position) {
        lexer.seek(position);
        return module.debugNodes.node(lexer);
    }

    List<DebugNode> units() {
        List<DebugNode> units = new ArrayList<>();
        for (int i = 0; i < unitLists.size(); i++) {
            for (Object unit : node(unitLists.get(i)).elements()) {
                if (unit instanceof DebugNode node) {
                    units.add(node);
                }
            }
        }
        return units;
    }

    /** Checks the references that were passed over. It moves the lexer. */
    void checkReferences() {
        for (int i = 0; i < references.size(); i++) {
            lexer.seek(references.get(i));
            target(lexer);
        }
    }

    /** Skips {@code !kind !node} on a variable or function, if that is what comes next. */
    boolean acceptGlobalAttachment(Declaration global) {
        if (lexer.token != Token.METADATA || lexer.name.number >= 0) {
            return false;
        }
        SupportTable.require(Subject.ATTACHMENT, lexer.name.text(), "", lexer.start);
        boolean describes = lexer.name.is("dbg");
        if (describes) {
            noteDebugInfo();
        }
        boolean associates = lexer.name.is("associated");
        boolean sanitizes = lexer.name.is("func_sanitize");
        lexer.next();
        if (describes) {
            global.debugAt.add(lexer.start);
        }
        global.sanitizerAt = sanitizes ? lexer.start : global.sanitizerAt;
        global.associatedAt = associates ? lexer.start : global.associatedAt;
        skipNode();
        return true;
    }

    /** Moves the lexer to the first element of the tuple that stands at the offset or is referred to there. */
    void enterTuple(int position) {
        Lexer node = openTuple(position);
        if (node == null) {
            throw new InputError(position, "expected a tuple");
        }
        lexer.seek(node.start);
    }

    /** Takes the attachments after the instruction with this id, and returns the offset of its {@code !prof} node, or -1. */
    int attachments(int instruction) {
        int profile = NONE;
        while (lexer.accept(Token.COMMA)) {
            if (lexer.token != Token.METADATA || lexer.name.number >= 0) {
                throw lexer.expected("a metadata attachment");
            }
            if (ACCEPTED.get(lexer.name) == null) {
                SupportTable.checkAttachment(lexer.name.text(), module.warnings, lexer.start);
            }
            boolean isProfile = lexer.name.is("prof");
            boolean isLocation = debug != null && lexer.name.is("dbg");
            boolean isAssignment = debug != null && lexer.name.is("DIAssignID");
            lexer.next();
            profile = isProfile ? lexer.start : profile;
            if (debug != null && isLocation) {
                debug.setLocation(instruction, module.debugNodes.node(lexer));
            } else if (debug != null && isAssignment) {
                debug.assignments().put(instruction, module.debugNodes.node(lexer));
            } else {
                skipNode();
            }
        }
        return profile;
    }

    /** A lexer on the first element of the tuple that stands at the offset or is referred to there. */
    private @Nullable Lexer openTuple(int position) {
        Lexer node = new Lexer(lexer.bytes);
        node.seek(position);
        if (node.token == Token.METADATA && node.name.number >= 0) {
            node.seek(target(node));
            node.accept("distinct");
        }
        return node.accept(Token.BANG) && node.accept(Token.OPEN_BRACE) ? node : null;
    }

    private static @Nullable String acceptString(Lexer node) {
        return node.accept(Token.BANG) && node.token == Token.STRING ? node.string() : null;
    }

    /** The string that is all that the tuple at the offset holds, or null. */
    @Nullable
    String onlyString(int position) {
        Lexer node = openTuple(position);
        String string = node == null ? null : acceptString(node);
        return node != null && node.token == Token.CLOSE_BRACE ? string : null;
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

    /** The two 32-bit integers in the node at the offset. */
    List<Integer> twoWords(int position) {
        Lexer node = openTuple(position);
        List<Integer> words = new ArrayList<>(2);
        while (node != null && (words.isEmpty() || node.accept(Token.COMMA)) && node.is("i32") && atInteger(node)) {
            words.add((int) node.integer);
            node.next();
        }
        if (node == null || words.size() != 2 || node.token != Token.CLOSE_BRACE) {
            throw new InputError(position, "expected a tuple of two i32 constants");
        }
        return words;
    }

    /** A lexer on the first element of each tuple that these named lists refer to. */
    private List<Lexer> members(IntList lists) {
        List<Lexer> members = new ArrayList<>();
        for (int i = 0; i < lists.size(); i++) {
            Lexer list = openTuple(lists.get(i));
            while (list != null && list.token != Token.CLOSE_BRACE) {
                Lexer member = list.token == Token.METADATA ? openTuple(list.start) : null;
                if (member == null) {
                    throw list.expected("a reference to a tuple");
                }
                members.add(member);
                list.next();
                list.accept(Token.COMMA);
            }
        }
        return members;
    }

    List<String> dependentLibraries() {
        List<String> libraries = new ArrayList<>();
        for (Lexer member : members(libraryLists)) {
            member.expect(Token.BANG);
            libraries.add(member.string());
        }
        return List.copyOf(libraries);
    }

    void readFlags() {
        for (Lexer flag : members(flagLists)) {
            if (!atInteger(flag)) {
                throw flag.expected("the behaviour of a module flag");
            }
            if (flag.unsigned("the behaviour of a module flag", Integer.MAX_VALUE) != REQUIREMENT) {
                readFlag(flag);
            }
        }
    }

    private void readFlag(Lexer flag) {
        flag.expect(Token.COMMA);
        int position = flag.start;
        flag.expect(Token.BANG);
        String key = flag.string();
        flag.expect(Token.COMMA);
        String value = atInteger(flag)
                ? Long.toString(flag.integer)
                : flag.is("true") ? "1" : flag.is("false") ? "0" : acceptString(flag);
        module.addFlag(key, value, position);
    }
}
