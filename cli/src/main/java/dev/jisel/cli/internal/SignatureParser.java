package dev.jisel.cli.internal;

import dev.jisel.calllowering.abi.Param;
import dev.jisel.calllowering.abi.Signature;
import dev.jisel.ir.Function;
import dev.jisel.ir.IRParser;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Source;
import dev.jisel.ir.Type;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads an IR signature as people write it on a command line. */
final class SignatureParser {
    private static final String DECLARE = "declare ";
    private static final String NAME = " @f";

    /** What a line that is copied from a module has besides the signature. */
    private static final Pattern DECLARATION_PARTS =
            Pattern.compile("^ *(declare|define) +((private|internal|available_externally|(weak|linkonce)(_odr)?) )?"
                    + "|@([-\\w.$]+|\"[^\"]*\")(?= *\\()|(?<=\\)) ++[^()]*$");

    private static final Set<String> LIKE_C = Set.of("ccc", "fastcc", "coldcc");

    private SignatureParser() {}

    /** The positions in an {@link InputError} are those in the given line. */
    static Signature<Param> parse(String line) {
        return parseBare(DECLARATION_PARTS
                .matcher(line)
                .replaceAll(part -> " ".repeat(part.group().length()))
                .stripTrailing());
    }

    /** Reads the signature as a declaration, with the dots blanked out so that types may follow them. */
    private static Signature<Param> parseBare(String line) {
        int open = line.endsWith(")") ? opening(line) : -1;
        if (open < 0 || line.substring(0, open).isBlank()) {
            throw new InputError(
                    line.length(), "expected a result and arguments in parentheses, such as 'i32 (ptr, double)'");
        }
        Matcher dots = Pattern.compile("(?<=[(,]) *\\.\\.\\. *,|, *\\.\\.\\. *(?=\\)$)|(?<=\\() *\\.\\.\\. *(?=\\)$)")
                .matcher(line);
        boolean variadic = dots.find(open);
        Function function = declaration(
                variadic
                        ? line.substring(0, dots.start())
                                + " ".repeat(dots.group().length())
                                + line.substring(dots.end())
                        : line,
                open);
        if (function.functionType().variadic()) {
            throw new InputError(line.lastIndexOf("..."), "a signature has '...' only once");
        }
        List<Param> arguments = new ArrayList<>();
        for (Type type : function.functionType().parameters()) {
            arguments.add(new Param(type, function.attributes().parameter(arguments.size())));
        }
        int named = variadic
                ? declaration(line.substring(0, dots.start()).replaceFirst(",$", "") + ")", open)
                        .functionType()
                        .parameters()
                        .size()
                : arguments.size();
        return new Signature<>(
                new Param(
                        function.functionType().result(), function.attributes().result()),
                arguments,
                named,
                variadic);
    }

    /** The parenthesis that the last one closes. */
    private static int opening(String line) {
        int depth = 0;
        for (int i = line.length() - 1; i >= 0; i--) {
            depth += line.charAt(i) == ')' ? 1 : line.charAt(i) == '(' ? -1 : 0;
            if (depth == 0) {
                return i;
            }
        }
        return -1;
    }

    private static Function declaration(String line, int open) {
        try {
            String declaration = DECLARE + line.substring(0, open) + NAME + line.substring(open);
            Function function = IRParser.parse(new Source("", declaration.getBytes(StandardCharsets.UTF_8)))
                    .functions()
                    .get(0);
            if (!LIKE_C.contains(function.attributes().convention())) {
                throw new InputError(DECLARE.length(), "only the C convention can be explained");
            }
            return function;
        } catch (InputError error) {
            int position = Math.max(0, error.position() - DECLARE.length());
            throw new InputError(
                    position <= open ? position : Math.max(open, position - NAME.length()),
                    String.valueOf(error.getMessage()));
        }
    }
}
