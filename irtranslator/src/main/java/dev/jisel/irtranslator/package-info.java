/** The first stage of GlobalISel: LLVM IR becomes generic MIR, with calls lowered by the target's convention. */
@NullMarked
package dev.jisel.irtranslator;

import org.jspecify.annotations.NullMarked;
