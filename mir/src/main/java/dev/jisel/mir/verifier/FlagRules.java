package dev.jisel.mir.verifier;

import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.MachineDescription;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Register;
import dev.jisel.mir.internal.FlagFlow;
import dev.jisel.mir.text.MirPrinter;
import org.jspecify.annotations.Nullable;

/** Checks that each instruction that reads the flags gets them from one that is there to set them. */
final class FlagRules {
    private FlagRules() {}

    static void check(Subject subject) {
        for (FlagFlow.Link link : new FlagFlow(subject.function).links()) {
            String fault = subject.has(MachineFunction.Property.SELECTED)
                    ? fault(link.writer(), subject.target)
                    : "it reads the flags before selection, where any code may come in front of it;"
                            + " emit it from the same pattern as the instruction that sets them";
            if (fault != null) {
                throw subject.fault(link.reader(), fault);
            }
        }
    }

    private static @Nullable String fault(@Nullable MachineInstr writer, MachineDescription target) {
        if (writer == null) {
            return "it reads the flags, but nothing has set them";
        }
        if (FlagFlow.runsOtherCode(writer) || isConstant(writer)) {
            return "it reads the flags, but '" + MirPrinter.print(writer, target) + "' has overwritten them";
        }
        if (writer.is(Trait.READS_FLAGS) || isComparison(writer)) {
            return null;
        }
        for (MachineInstr above = writer.previous(); above != null; above = above.previous()) {
            if (isComparison(above)) {
                return "'" + MirPrinter.print(writer, target) + "' overwrites the flags that '"
                        + MirPrinter.print(above, target) + "' sets for it";
            }
            if (above.is(Trait.READS_FLAGS) || above.is(Trait.WRITES_FLAGS) || FlagFlow.runsOtherCode(above)) {
                break;
            }
        }
        return null;
    }

    /** Whether an instruction makes a value from no register and no memory, so that its flags tell nothing. */
    private static boolean isConstant(MachineInstr instr) {
        for (int i = 0; i < instr.useCount(); i++) {
            if (instr.use(i) instanceof Register) {
                return false;
            }
        }
        return instr.defCount() > 0 && !instr.hasEffects() && !instr.is(Trait.LOADS) && !instr.is(Trait.READS_FLAGS);
    }

    /** Whether the flags are all that an instruction is there for. */
    private static boolean isComparison(MachineInstr instr) {
        return instr.is(Trait.WRITES_FLAGS) && instr.defCount() == 0 && !instr.hasEffects();
    }
}
