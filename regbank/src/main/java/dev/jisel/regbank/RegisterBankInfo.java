package dev.jisel.regbank;

import dev.jisel.mir.LLT;
import dev.jisel.mir.RegisterClass;

/** Where a target keeps values. Low-level types tell floats from integers, so nothing has to be guessed. */
public interface RegisterBankInfo {
    /** The widest class of registers that holds values of a legal type. Its bank is the type's <em>home</em>. */
    RegisterClass classOf(LLT type);

    /** The operations that can also work on values in other banks. Return the same table each time. */
    default BankMappings bankMappings() {
        return BankMappings.NONE;
    }
}
