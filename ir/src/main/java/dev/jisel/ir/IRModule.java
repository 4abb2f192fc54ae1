package dev.jisel.ir;

import dev.jisel.ir.internal.debug.ModuleDebugInfo;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A parsed module. The triple and the data layout are the module's own text, or null where it has none.
 *
 * @param flags the module flags whose value is a string or an integer, such as {@code target-abi}
 * @param assembly the lines of {@code module asm}
 * @param debugInfoPosition where debug info first appears, or {@link InputError#NO_POSITION}
 * @param dependentLibraries the libraries that {@code !llvm.dependent-libraries} asks the linker for
 * @param warnings those of the top level, and of the bodies that have been read or compiled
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
        int debugInfoPosition,
        List<String> dependentLibraries,
        Warnings warnings,
        ModuleDebugInfo debug) {
    public IRModule(
            String sourceFileName,
            @Nullable Directive triple,
            @Nullable Directive dataLayout,
            List<GlobalVariable> variables,
            List<Function> functions,
            List<GlobalAlias> aliases,
            Map<String, String> flags,
            List<Directive> assembly,
            int debugInfoPosition) {
        this(
                sourceFileName,
                triple,
                dataLayout,
                variables,
                functions,
                aliases,
                flags,
                assembly,
                debugInfoPosition,
                List.of(),
                new Warnings(),
                ModuleDebugInfo.NONE);
    }

    /** The value of a module flag, in decimal if it is a number, or null if the module has none. */
    public @Nullable String get(ModuleFlag flag) {
        return flags.get(flag.toString());
    }

    /** Whether a module flag is there, and is not 0. */
    public boolean has(ModuleFlag flag) {
        String value = get(flag);
        return value != null && !value.equals("0");
    }

    /** The same module without a flag. */
    public IRModule without(ModuleFlag flag) {
        Map<String, String> rest = new LinkedHashMap<>(flags);
        rest.remove(flag.toString());
        return with(triple, rest);
    }

    /** The same module for another target. */
    public IRModule withTriple(String other) {
        return with(new Directive(other, InputError.NO_POSITION), flags);
    }

    private IRModule with(@Nullable Directive triple, Map<String, String> flags) {
        return new IRModule(
                sourceFileName,
                triple,
                dataLayout,
                variables,
                functions,
                aliases,
                flags,
                assembly,
                debugInfoPosition,
                dependentLibraries,
                warnings,
                debug);
    }

    /** A string at the top level of a module, and its byte offset in the source. */
    public record Directive(String text, int position) {}
}
