package dev.jisel.irtranslator.internal;

import dev.jisel.ir.Attributes;
import dev.jisel.ir.Function;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Names;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.VReg;
import java.util.Set;

/** Calls a profiler when a function is entered and left, as {@code -pg} and {@code -finstrument-functions} ask. */
final class Profiling {
    /** These find the function by their own return address. */
    private static final Set<String> COUNTERS =
            Set.of("mcount", ".mcount", "_mcount", "__mcount", "__cyg_profile_func_enter_bare");

    /** These are given the function and the place that has called it. */
    private static final Set<String> TRACERS = Set.of("__cyg_profile_func_enter", "__cyg_profile_func_exit");

    private final Function function;
    private final Attributes attributes;
    private final Values values;

    Profiling(Function function, Values values) {
        this.function = function;
        this.values = values;
        Attributes own = function.attributes().function();
        this.attributes = own.has(Attributes.Flag.NAKED) ? Attributes.NONE : own;
    }

    void enter() {
        call(Attributes.Key.INSTRUMENT_FUNCTION_ENTRY_INLINED);
        call(Attributes.Key.INSTRUMENT_FUNCTION_ENTRY);
    }

    void leave() {
        call(Attributes.Key.INSTRUMENT_FUNCTION_EXIT);
        call(Attributes.Key.INSTRUMENT_FUNCTION_EXIT_INLINED);
    }

    /** Whether {@link #leave} makes a call, so that no other call is the function's last. */
    boolean watchesExits() {
        return attributes.has(Attributes.Key.INSTRUMENT_FUNCTION_EXIT)
                || attributes.has(Attributes.Key.INSTRUMENT_FUNCTION_EXIT_INLINED);
    }

    private void call(Attributes.Key request) {
        String stated = attributes.get(request);
        if (stated == null || stated.isEmpty()) {
            return;
        }
        String name = stated.startsWith(Symbol.VERBATIM) ? stated.substring(1) : stated;
        if (!COUNTERS.contains(name) && !TRACERS.contains(name)) {
            throw new InputError("the profiler " + Names.stringLiteral(stated) + " in \"" + request
                    + "\" is not supported: its arguments are unknown");
        }
        VReg[] arguments = TRACERS.contains(name)
                ? new VReg[] {values.get(function), Stack.walk(values, 0, true)}
                : values.environment().target().passesCallerToProfiler()
                        ? new VReg[] {Stack.walk(values, 0, true)}
                        : new VReg[0];
        values.environment().calls().lowerLibcall(values.builder(), name, null, false, arguments);
    }
}
