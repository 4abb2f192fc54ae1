package dev.jisel.codegen.spi;

import dev.jisel.calllowering.CallLowering;
import dev.jisel.calllowering.abi.CAbi;
import dev.jisel.irtranslator.TargetLowering;
import dev.jisel.isel.PatternTable;
import dev.jisel.legalizer.LegalizerInfo;
import dev.jisel.mir.MachineDescription;
import dev.jisel.regbank.RegisterBankInfo;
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
