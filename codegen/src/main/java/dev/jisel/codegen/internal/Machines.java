package dev.jisel.codegen.internal;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.spi.Target;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.codegen.spi.TargetOptions;
import dev.jisel.ir.Function;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Names;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;

/** Finds the target for a module, and keeps each configuration's tables for the next module. */
public final class Machines {
    private final List<Target> targets;
    private final Map<List<String>, TargetMachine> configured = new ConcurrentHashMap<>();

    public Machines(List<Target> targets) {
        this.targets = targets;
    }

    public TargetMachine select(IRModule module, CompileOptions options) {
        IRModule.Directive stated = options.triple().isEmpty() ? module.triple() : null;
        String triple = !options.triple().isEmpty()
                ? options.triple()
                : stated != null && !stated.text().isEmpty()
                        ? stated.text()
                        : System.getProperty("os.arch") + "-linux-gnu";
        String abi = options.abi().isEmpty() ? module.flags().getOrDefault("target-abi", "") : options.abi();
        String features = options.features().isEmpty() ? stated(module, "target-features") : options.features();
        String cpu = options.cpu().isEmpty() ? stated(module, "target-cpu") : options.cpu();
        try {
            return configured.computeIfAbsent(
                    List.of(triple, cpu, abi, features),
                    key -> target(triple)
                            .createMachine(
                                    new TargetOptions(triple, cpu, features, abi, options.positionIndependent())));
        } catch (InputError error) {
            throw error.orAt(stated != null ? stated.position() : InputError.NO_POSITION);
        }
    }

    /** What the first function that states any says. */
    private static String stated(IRModule module, String attribute) {
        for (Function function : module.functions()) {
            String stated = function.isDeclaration()
                    ? null
                    : function.attributes().function().string(attribute);
            if (stated != null) {
                return stated;
            }
        }
        return "";
    }

    private Target target(String triple) {
        String architecture = triple.split("-", 2)[0];
        StringJoiner known = new StringJoiner(", ");
        for (Target target : targets) {
            if (target.architectures().contains(architecture)) {
                return target;
            }
            target.architectures().forEach(known::add);
        }
        throw new InputError("no target for the triple '" + Names.display(triple) + "'; the targets are: " + known);
    }
}
