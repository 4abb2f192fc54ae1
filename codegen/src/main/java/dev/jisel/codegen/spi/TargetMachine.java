package dev.jisel.codegen.spi;

import dev.jisel.calllowering.CallLowering;
import dev.jisel.isel.PatternTable;
import dev.jisel.legalizer.LegalizerInfo;
import dev.jisel.mir.MachineDescription;
import dev.jisel.regbank.RegisterBankInfo;

/** A configured target: all that the pipeline needs of it. Many threads use it at once. */
public interface TargetMachine extends MachineDescription, RegisterBankInfo {
    CallLowering callLowering();

    LegalizerInfo legalizerInfo();

    PatternTable patterns();

    InstrInfo instrInfo();

    FrameLowering frameLowering();

    Encoder encoder();
}
