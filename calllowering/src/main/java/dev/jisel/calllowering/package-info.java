/**
 * Calling conventions and their lowering. A {@link dev.jisel.calllowering.CallingConvention} is a pure function from
 * values to a plan of locations; {@link dev.jisel.calllowering.CallLowering} turns plans into generic MIR.
 */
@NullMarked
package dev.jisel.calllowering;

import org.jspecify.annotations.NullMarked;
