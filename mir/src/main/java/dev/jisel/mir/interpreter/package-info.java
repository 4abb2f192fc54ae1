/** Runs generic MIR, as an oracle for the passes that rewrite it. It is built to be plainly right rather than fast. */
@NullMarked
package dev.jisel.mir.interpreter;

import org.jspecify.annotations.NullMarked;
