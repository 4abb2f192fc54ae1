package dev.jisel.compare.internal;

import dev.jisel.ir.Constant;
import dev.jisel.ir.Function;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.GlobalVariable;
import dev.jisel.ir.Names;
import dev.jisel.ir.Value;
import dev.jisel.ir.internal.Lexer;
import dev.jisel.ir.internal.Token;
import dev.jisel.testkit.internal.check.Input;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Changes the linkage in a module's text. Printing the parsed module would drop the flags and metadata that jisel
 * ignores, and llc would then write other code.
 */
final class IrEdits {
    private static final Set<String> LINKAGES = Stream.of(GlobalValue.Linkage.values())
            .map(linkage -> linkage.name().toLowerCase(Locale.ROOT))
            .collect(Collectors.toSet());
    /** Keeps a name that was local apart from those of other files. */
    private static final String SUFFIX = ".shared";

    private final byte[] source;
    private final Lexer lexer;
    private final StringBuilder text = new StringBuilder();

    /** The offset up to which the source has been copied or replaced. */
    private int done;

    private IrEdits(Input input) {
        source = input.source().bytes();
        lexer = new Lexer(source);
        done = input.source().textStart();
        lexer.seek(done);
    }

    /** The module with these functions left to another one. */
    static String without(Input input, Set<String> functions) {
        Map<Integer, String> linkages = new HashMap<>();
        for (Function function : input.definitions()) {
            if (functions.contains(function.name())) {
                linkages.put(function.header().position(), "available_externally");
            }
        }
        return new IrEdits(input).edit(linkages, Set.of(), false);
    }

    /**
     * The module with its definitions weak, so that two builds of it link together and share one copy of each. Calls
     * follow the C convention, the only one on which all sides agree.
     */
    static String mixable(Input input) {
        Map<Integer, String> linkages = new HashMap<>();
        Set<String> renamed = new HashSet<>();
        for (GlobalValue global : input.globals()) {
            if (isShared(global)) {
                linkages.put(global.header().position(), global.header().dsoLocal() ? "weak dso_local" : "weak");
                if (global.header().linkage().isLocal()) {
                    renamed.add(global.name());
                }
            }
        }
        return new IrEdits(input).edit(linkages, renamed, true);
    }

    /**
     * Copies the module without its comdats.
     *
     * @param linkages the new linkage of each global that gets one, by the offset of its definition
     */
    private String edit(Map<Integer, String> linkages, Set<String> renamed, boolean plainCalls) {
        while (lexer.token() != Token.END) {
            int start = lexer.start();
            String linkage = linkages.get(start);
            if (lexer.token() == Token.GLOBAL && renamed.contains(lexer.name())) {
                String name = lexer.name();
                lexer.next();
                replace(start, "@" + Names.stringLiteral(name + SUFFIX));
            } else if (plainCalls && (lexer.accept("fastcc") || lexer.accept("coldcc"))) {
                replace(start, "ccc");
            } else if (!dropComdat()) {
                lexer.next();
            }
            if (linkage != null) {
                replaceLinkage(linkage);
            }
        }
        replace(source.length, "");
        return text.toString();
    }

    private void replaceLinkage(String linkage) {
        lexer.accept(Token.EQUALS);
        int start = lexer.start();
        while (LINKAGES.contains(lexer.text()) || lexer.is("dso_local") || lexer.is("dso_preemptable")) {
            lexer.next();
        }
        replace(start, linkage);
    }

    /** Drops the place of a global in a comdat, if that comes next. The comdat itself may stay. */
    private boolean dropComdat() {
        int start = lexer.start();
        if (lexer.accept(Token.COMDAT)) {
            return lexer.accept(Token.EQUALS) && lexer.accept("comdat");
        }
        boolean comma = lexer.accept(Token.COMMA);
        if (!lexer.accept("comdat")) {
            return comma;
        }
        if (lexer.accept(Token.OPEN_PAREN)) {
            lexer.next();
            lexer.next();
        }
        replace(start, "");
        return true;
    }

    /** Replaces the text from an offset up to the current token. Its line breaks stay, for the messages of llc. */
    private void replace(int start, String replacement) {
        text.append(new String(source, done, start - done, StandardCharsets.ISO_8859_1))
                .append(' ')
                .append(replacement)
                .append(' ');
        for (done = start; done < lexer.start(); done++) {
            text.append(source[done] == '\n' ? "\n" : "");
        }
    }

    /** A function's symbol in the {@link #mixable} module. */
    static String mixableSymbol(Function function) {
        return function.name().replaceFirst("^\1", "")
                + (function.header().linkage().isLocal() ? SUFFIX : "");
    }

    /** A table of block addresses fits only the code of its own build. */
    private static boolean isShared(GlobalValue global) {
        return !global.isDeclaration()
                && global.header().linkage() != GlobalValue.Linkage.APPENDING
                && global.header().linkage() != GlobalValue.Linkage.COMMON
                && !(global instanceof GlobalVariable variable
                        && global.header().linkage().isLocal()
                        && holdsBlockAddress(variable.initializer()));
    }

    private static boolean holdsBlockAddress(@Nullable Value value) {
        if (value instanceof Constant.Expression expression) {
            return IntStream.range(0, expression.operation().operandCount())
                    .anyMatch(i -> holdsBlockAddress(expression.operation().operand(i)));
        }
        return value instanceof Constant.BlockAddress
                || (value instanceof Constant.Aggregate aggregate
                        && aggregate.elements().stream().anyMatch(IrEdits::holdsBlockAddress));
    }
}
