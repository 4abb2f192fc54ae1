package dev.jisel.compare.internal;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.spi.Target;
import dev.jisel.ir.IRModule;
import dev.jisel.testkit.internal.check.CompareError;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A side of a comparison, before the module has decided the target.
 *
 * @param label what reports call it
 * @param program llc's; empty for the usual one
 * @param arguments further ones for llc
 * @param tuning makes this side's options of those that both share
 */
public record Contender(
        String label, Side kind, String program, List<String> arguments, UnaryOperator<CompileOptions> tuning) {
    public Backend backend(CompileOptions shared, List<Target> targets, IRModule module) throws CompareError {
        return kind.isLlc()
                ? new LlcBackend(kind, program, new Jisel(shared, targets).machine(module), shared).with(arguments)
                : new JiselBackend(kind, tuning.apply(shared), targets, module);
    }
}
