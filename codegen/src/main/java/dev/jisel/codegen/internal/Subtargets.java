package dev.jisel.codegen.internal;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.spi.Processors;
import dev.jisel.codegen.spi.Target;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.codegen.spi.TargetOptions;
import dev.jisel.ir.Attributes;
import dev.jisel.ir.Function;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.InputError;
import dev.jisel.ir.ModuleFlag;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The subtargets of one module. As with llc, a function's {@code target-cpu} takes the place of the command line's
 * processor, and the command line's features follow its {@code target-features}. The object as a whole has the features
 * that all its functions have, and those decide the ABI where none is stated.
 */
public final class Subtargets {
    private final Machines machines;
    private final CompileOptions options;
    private final Target target;
    private final String triple;
    private final TargetMachine whole;
    private final String abi;
    private final boolean uniform;

    /** Saves resolving the features again, since nearly all functions of a module are alike. */
    private volatile @Nullable Latest latest;

    private record Latest(String cpu, String features, TargetMachine machine) {}

    /**
     * Finds the target, and builds the subtarget of the object.
     *
     * @param uniform whether all functions get the features of the first that states any, as MIR of version 1 assumes
     */
    public Subtargets(Machines machines, IRModule module, CompileOptions options, boolean uniform) {
        IRModule.Directive stated = options.triple().isEmpty() ? module.triple() : null;
        String statedAbi = options.abi().isEmpty()
                ? Objects.requireNonNullElse(module.get(ModuleFlag.TARGET_ABI), "")
                : options.abi();
        this.machines = machines;
        this.options = options;
        this.uniform = uniform;
        this.triple = !options.triple().isEmpty()
                ? options.triple()
                : stated != null && !stated.text().isEmpty() ? stated.text() : hostTriple();
        int position = stated != null ? stated.position() : InputError.NO_POSITION;
        try {
            this.target = machines.target(triple);
        } catch (InputError error) {
            throw error.orAt(position);
        }
        Processors table = target.processors();
        if (table != null) {
            table.enabled(optionsFor(Attributes.NONE, statedAbi));
        }
        try {
            this.whole = machines.machine(
                    target,
                    table == null || uniform ? firstStated(module, statedAbi) : common(module, table, statedAbi));
        } catch (InputError error) {
            throw error.orAt(position);
        }
        this.abi = statedAbi.isEmpty() ? whole.abi() : statedAbi;
    }

    public static String hostTriple() {
        return System.getProperty("os.arch") + "-linux-gnu";
    }

    String triple() {
        return triple;
    }

    /** The subtarget for what belongs to the object as a whole. */
    public TargetMachine ofModule() {
        return whole;
    }

    /** The subtarget of a function. Any thread may ask. */
    public TargetMachine of(Function function) {
        if (uniform) {
            return whole;
        }
        TargetOptions own = optionsFor(function.attributes().function(), abi);
        Latest known = latest;
        if (known != null && known.cpu.equals(own.cpu()) && known.features.equals(own.features())) {
            return known.machine;
        }
        try {
            TargetMachine machine = machines.machine(target, own);
            latest = new Latest(own.cpu(), own.features(), machine);
            return machine;
        } catch (InputError error) {
            throw error.orAt(function.header().position());
        }
    }

    private TargetOptions optionsFor(Attributes function, String abi) {
        Processors table = target.processors();
        String features =
                join(Objects.requireNonNullElse(function.get(Attributes.Key.TARGET_FEATURES), ""), options.features());
        return options(
                Objects.requireNonNullElse(function.get(Attributes.Key.TARGET_CPU), options.cpu()),
                table == null ? features : join(features, table.featuresOf(function)),
                abi);
    }

    private TargetOptions options(String cpu, String features, String abi) {
        return new TargetOptions(triple, cpu, features, abi, options.positionIndependent());
    }

    private static String join(String first, String second) {
        return first.isEmpty() ? second : second.isEmpty() ? first : first + "," + second;
    }

    /** The configuration of one function, less the features that another lacks. */
    private TargetOptions common(IRModule module, Processors table, String abi) {
        Set<List<String>> seen = new HashSet<>();
        TargetOptions first = null;
        Set<String> ofFirst = Set.of();
        Set<String> lacking = new TreeSet<>();
        for (Function function : module.functions()) {
            TargetOptions own = function.isDeclaration()
                    ? null
                    : optionsFor(function.attributes().function(), abi);
            if (own == null || !seen.add(List.of(own.cpu(), own.features()))) {
                continue;
            }
            Set<String> enabled;
            try {
                enabled = table.enabled(own);
            } catch (InputError refused) {
                continue; // The function says so itself, once it is compiled.
            }
            if (first == null) {
                first = own;
                ofFirst = enabled;
            }
            for (String feature : ofFirst) {
                if (!enabled.contains(feature)) {
                    lacking.add("-" + feature);
                }
            }
        }
        return first == null
                ? optionsFor(Attributes.NONE, abi)
                : options(first.cpu(), join(first.features(), String.join(",", lacking)), abi);
    }

    /** With no table to tell what the functions have in common, the first one speaks for the object. */
    private TargetOptions firstStated(IRModule module, String abi) {
        return options(
                options.cpu().isEmpty() ? firstString(module, Attributes.Key.TARGET_CPU) : options.cpu(),
                options.features().isEmpty() ? firstString(module, Attributes.Key.TARGET_FEATURES) : options.features(),
                abi);
    }

    private static String firstString(IRModule module, Attributes.Key attribute) {
        for (Function function : module.functions()) {
            String stated = function.isDeclaration()
                    ? null
                    : function.attributes().function().get(attribute);
            if (stated != null) {
                return stated;
            }
        }
        return "";
    }
}
