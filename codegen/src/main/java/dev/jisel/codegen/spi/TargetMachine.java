package dev.jisel.codegen.spi;

import dev.jisel.calllowering.CallConv;
import dev.jisel.calllowering.CallLowering;
import dev.jisel.calllowering.abi.CAbi;
import dev.jisel.irtranslator.TargetLowering;
import dev.jisel.isel.PatternTable;
import dev.jisel.legalizer.LegalizerInfo;
import dev.jisel.mir.ClobberSet;
import dev.jisel.mir.MachineDescription;
import dev.jisel.regbank.RegisterBankInfo;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A subtarget: a target for one processor and one set of features, with all that the pipeline needs of it. Each function
 * is compiled for its own. Many threads use it at once.
 */
public interface TargetMachine extends MachineDescription, RegisterBankInfo {
    CallLowering callLowering();

    /** The name of the ABI, if the target has several. The functions of a module all get the module's. */
    default String abi() {
        return "";
    }

    default TargetLowering targetLowering() {
        return new TargetLowering() {};
    }

    LegalizerInfo legalizerInfo();

    PatternTable patterns();

    InstrInfo instrInfo();

    FrameLowering frameLowering();

    Encoder encoder();

    /** Adds the target's own passes to the pipeline. */
    default void addPasses(PassList passes) {}

    @Override
    default List<ClobberSet> clobberSets() {
        List<ClobberSet> sets = new ArrayList<>();
        for (CallConv convention : callLowering().conventions()) {
            sets.add(convention.clobbers() != null ? convention.clobbers() : ClobberSet.ofC(registers()));
        }
        return sets;
    }

    default ModuleConventions moduleConventions() {
        return new ModuleConventions() {};
    }

    /** The classification of C types, or null if the target has none. */
    default @Nullable CAbi cAbi() {
        return null;
    }

    /** How tests build and run programs, or null if the target does not say. */
    default @Nullable Toolchain toolchain() {
        return null;
    }
}
