/** RV32 with 64-bit pointers in address space 1, as a plugin that uses only jisel's public interfaces. */
@NullMarked
package dev.jisel.examples.far;

import org.jspecify.annotations.NullMarked;
