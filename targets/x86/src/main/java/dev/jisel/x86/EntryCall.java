package dev.jisel.x86;

import dev.jisel.codegen.spi.MachinePass;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.ir.Attributes;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.SymbolRef;

/** Calls {@code __fentry__} in front of the prologue, for {@code -mfentry}. That routine preserves the arguments. */
record EntryCall() implements MachinePass {
    @Override
    public String name() {
        return "x86-fentry";
    }

    @Override
    public void run(MachineFunction function, TargetMachine machine) {
        if (function.origin().attributes().has(Attributes.Key.FENTRY_CALL)) {
            new MachineIRBuilder(function)
                    .at(function.entry(), function.entry().first())
                    .emit(X86Instructions.CALL64, new SymbolRef(Symbol.external("__fentry__"), 0, "PLT"));
        }
    }
}
