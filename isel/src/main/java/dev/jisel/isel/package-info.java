/** Instruction selection: the pattern language, its matcher, and the combiner that prepares generic code for them. */
@NullMarked
package dev.jisel.isel;

import org.jspecify.annotations.NullMarked;
