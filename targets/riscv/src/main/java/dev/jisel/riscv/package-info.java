/** The RISC-V target, for both register widths: the base integer set with any of M, F, D and C. */
@NullMarked
package dev.jisel.riscv;

import org.jspecify.annotations.NullMarked;
