package dev.jisel.mir;

import dev.jisel.ir.Attributes;
import dev.jisel.ir.Function;
import dev.jisel.ir.GlobalVariable;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.InputError;
import dev.jisel.ir.ModuleFlag;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a function's source says beyond its instructions, for the hooks and passes that honour it. MIR text has it in its IR.
 *
 * @param attributes those of the function itself
 * @param alignments those that the module states for its variables, by their symbols' names
 */
public record Origin(
        String triple, Map<String, String> moduleFlags, Attributes attributes, Map<String, Long> alignments) {
    public static final Origin NONE = new Origin("", Map.of(), Attributes.NONE, Map.of());

    /** What the functions of a module have in common. */
    public static Origin of(String triple, IRModule module) {
        Map<String, Long> alignments = new HashMap<>();
        for (GlobalVariable variable : module.variables()) {
            if (variable.header().alignment() > 1) {
                alignments.put(Symbol.of(variable).name(), variable.header().alignment());
            }
        }
        return new Origin(triple, module.flags(), Attributes.NONE, alignments);
    }

    /** The origin of a function in the same module. */
    public Origin of(Function function) {
        return new Origin(triple, moduleFlags, function.attributes().function(), alignments);
    }

    /** The value of a module flag, in decimal if it is a number, or null if the module has none. */
    public @Nullable String get(ModuleFlag flag) {
        return moduleFlags.get(flag.toString());
    }

    /** Whether a module flag is there, and is not 0. */
    public boolean has(ModuleFlag flag) {
        return !Objects.requireNonNullElse(get(flag), "0").equals("0");
    }

    /**
     * The value of a module flag that is a 32-bit number.
     *
     * @throws InputError if it is something else
     */
    public int number(ModuleFlag flag, int ifAbsent) {
        String value = get(flag);
        if (value != null && !value.matches("-?\\d{1,10}")) {
            throw new InputError("the module flag \"" + flag + "\" is no 32-bit number");
        }
        return value == null ? ifAbsent : (int) Long.parseLong(value);
    }

    /** Whether the triple names this system or environment, perhaps with a version. */
    public boolean isFor(String system) {
        return triple.contains("-" + system);
    }

    /** An alignment that an address is sure to have. What an access claims holds only if the access is reached. */
    public int alignmentOf(SymbolRef address) {
        return MemoryAccess.alignmentAt(alignments.getOrDefault(address.symbol().name(), 1L), address.offset());
    }
}
