package dev.jisel.jit.internal;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.internal.ProgramRunner;
import dev.jisel.ir.Diagnostic;
import dev.jisel.ir.Function;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Names;
import dev.jisel.ir.SpecialType;
import dev.jisel.jit.LinkException;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** Starts a module as the system starts an executable. From then on no Java runs in the process. */
public final class Program implements ProgramRunner {
    /** Set by the launcher, which changes {@code LC_ALL} for the JVM: a dot and then the user's value, or else empty. */
    private static final String USERS_LOCALE = "jisel.locale";

    @Override
    public void run(Request request, Consumer<Diagnostic> warnings) throws CompileException {
        try {
            Loader loader = new Loader(request.options());
            if (request.perfMap()) {
                loader.enablePerfMap();
            }
            restoreLocale();
            request.libraries().forEach(loader.imports()::addLibrary);
            Compiled compiled = loader.compile(request.source());
            compiled.warnings().forEach(warnings);
            LoadedModule module = loader.link(compiled);
            Link.Definition main = module.definitions().get("main");
            if (main == null || !main.isCode()) {
                throw new InputError("the module defines no function @main");
            }
            Function declared = compiled.functions().get("main");
            boolean hasStatus = declared == null || declared.functionType().result() != SpecialType.VOID;
            List<String> arguments = request.arguments();
            Libc.callAt(
                    Support.function("start.ll", "start", loader.compiler),
                    list(module.prepareToStart().stream().mapToLong(Long::longValue)),
                    main.place().address(),
                    hasStatus ? -1 : 0,
                    arguments.size(),
                    list(arguments.stream().mapToLong(Program::string)));
        } catch (LinkException | UnsupportedOperationException failure) {
            throw new InputError(String.valueOf(failure.getMessage()));
        }
    }

    private static void restoreLocale() {
        String saved = System.getProperty(USERS_LOCALE);
        if (saved != null && saved.isEmpty()) {
            Libc.UNSETENV.call(string("LC_ALL"));
        } else if (saved != null) {
            Libc.SETENV.call(string("LC_ALL"), string(saved.substring(1)), 1);
        }
    }

    private static long string(String text) {
        return Libc.string(Arena.global(), Names.encode(text));
    }

    /** An array that ends with null. */
    private static long list(LongStream pointers) {
        return Arena.global()
                .allocateFrom(
                        JAVA_LONG, LongStream.concat(pointers, LongStream.of(0)).toArray())
                .address();
    }
}
