package dev.jisel.regbank;

import dev.jisel.mir.LLT;
import dev.jisel.mir.RegisterClass;

/**
 * Where a target keeps values. Low-level types tell floats from integers, so the type decides and nothing is guessed.
 */
public interface RegisterBankInfo {
    /** The widest class of registers that holds values of a legal type. Its bank is the bank of the type. */
    RegisterClass classOf(LLT type);
}
