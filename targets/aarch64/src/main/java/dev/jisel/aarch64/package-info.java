/** The AArch64 target: ARMv8-A with NEON, on little-endian ELF systems. */
@NullMarked
package dev.jisel.aarch64;

import org.jspecify.annotations.NullMarked;
