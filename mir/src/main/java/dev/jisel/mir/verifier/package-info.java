/** Checks that a machine function is well formed, and has the properties that it claims. */
@NullMarked
package dev.jisel.mir.verifier;

import org.jspecify.annotations.NullMarked;
