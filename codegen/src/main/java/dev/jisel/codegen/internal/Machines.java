package dev.jisel.codegen.internal;

import dev.jisel.codegen.spi.Processors;
import dev.jisel.codegen.spi.Target;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.codegen.spi.TargetOptions;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Names;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Finds targets, and keeps the tables of the subtargets that were used last for the next module. */
public final class Machines {
    /** A subtarget's tables take some hundred kilobytes. */
    private static final int MOST_KEPT = 32;

    private final List<Target> targets;

    /** The one used longest ago comes first. */
    private final Map<List<Object>, TargetMachine> built = new LinkedHashMap<>(2 * MOST_KEPT, 1, true);

    public Machines(List<Target> targets) {
        this.targets = targets;
    }

    /** The target that answers to a triple. */
    public Target target(String triple) {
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

    synchronized TargetMachine machine(Target target, TargetOptions options) {
        Processors table = target.processors();
        List<Object> key = List.of(
                options.triple(),
                options.cpu(),
                options.abi(),
                table == null ? options.features() : table.enabled(options));
        TargetMachine machine = built.get(key);
        if (machine == null) {
            machine = create(target, options);
            built.put(key, machine);
            if (built.size() > MOST_KEPT) {
                built.remove(built.keySet().iterator().next());
            }
        }
        return machine;
    }

    private static TargetMachine create(Target target, TargetOptions options) {
        TargetMachine machine = target.createMachine(options);
        machine.callLowering()
                .describeRegisters(
                        machine.registers(),
                        machine.frameLowering().scratchRegisters(),
                        type -> machine.legalizerInfo().isRegisterType(type) ? machine.classOf(type) : null);
        return machine;
    }
}
