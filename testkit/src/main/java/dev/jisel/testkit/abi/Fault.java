package dev.jisel.testkit.abi;

/**
 * What went wrong in a run.
 *
 * @param value the number of the value at fault, or -1
 * @param condition a C expression over the driver's arrays that is true if the fault has happened
 */
record Fault(Mismatch.Kind kind, int value, String message, String condition) {}
