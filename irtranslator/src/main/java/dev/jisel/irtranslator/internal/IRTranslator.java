package dev.jisel.irtranslator.internal;

import dev.jisel.calllowering.CallLowering;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.FunctionBody;
import dev.jisel.ir.PointerType;
import dev.jisel.irtranslator.TargetLowering;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Origin;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.internal.debug.MachineDebugInfo;
import java.util.function.BiPredicate;

/** Translates functions from IR to generic MIR. One translator serves a module, on any number of threads. */
public final class IRTranslator {
    private final Environment environment;
    private final Origin module;

    /**
     * Prepares for a module.
     *
     * @param isLegal whether the target has an operation at a type; asked about the atomic ones
     * @param sharedObject whether the code may end up in a shared object
     */
    public IRTranslator(
            DataLayout layout,
            CallLowering calls,
            TargetLowering target,
            BiPredicate<Opcode, LLT> isLegal,
            boolean sharedObject,
            Origin module,
            boolean optimize) {
        this.module = module;
        this.environment = new Environment(layout, calls, target, isLegal, sharedObject, optimize, new Intrinsics());
    }

    /**
     * Translates the reachable blocks of a function, in an order that puts definitions before their uses.
     *
     * @param number tells this function's labels from those of the others in its module
     * @throws InputError if the function uses something that is not supported
     */
    public MachineFunction translate(FunctionBody body, int number) {
        MachineFunction function = declare(body, number);
        translate(body, new MachineIRBuilder(function));
        return function;
    }

    /** The function with no blocks yet. */
    public MachineFunction declare(FunctionBody body, int number) {
        MachineFunction function =
                new MachineFunction(Symbol.of(body.function()), number, LLT.of(PointerType.PTR, environment.layout()));
        function.setOrigin(module.of(body.function()));
        function.setDebug(MachineDebugInfo.of(body));
        return function;
    }

    /** Tells any selector's builder what the function does. */
    public void translate(FunctionBody body, CodeBuilder builder) {
        new FunctionTranslator(body, new Values(builder, environment, body.valueCount())).run();
    }
}
