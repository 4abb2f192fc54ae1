/** The x86-64 target: the baseline instruction set with SSE2, the System V ABI and the small code model. */
@NullMarked
package dev.jisel.x86;

import org.jspecify.annotations.NullMarked;
