package dev.jisel.ir;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A parsed module. The triple and the data layout are the module's own text, or null where it has none.
 *
 * @param flags the module flags whose value is a string or an integer, such as {@code target-abi}
 * @param assembly the lines of {@code module asm}
 * @param debugInfoPosition where debug info first appears, or {@link InputError#NO_POSITION}
 */
public record IRModule(
        String sourceFileName,
        @Nullable Directive triple,
        @Nullable Directive dataLayout,
        List<GlobalVariable> variables,
        List<Function> functions,
        List<GlobalAlias> aliases,
        Map<String, String> flags,
        List<Directive> assembly,
        int debugInfoPosition) {
    /** A string at the top level of a module, and its byte offset in the source. */
    public record Directive(String text, int position) {}
}
