/**
 * The register allocator. It works on SSA: values that copies, phis and tied operands connect are merged into bundles,
 * and each bundle gets one register or is split into pieces that do. A split bundle has a <em>home</em>, a stack slot
 * that every definition writes, so it can leave a register anywhere for free. A constant's home is its instruction.
 */
@NullMarked
package dev.jisel.regalloc.internal;

import org.jspecify.annotations.NullMarked;
