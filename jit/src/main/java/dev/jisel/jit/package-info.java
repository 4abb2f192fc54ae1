/** Compiles IR into the memory of the running JVM, and calls it. {@link dev.jisel.jit.Jit} is the way in. */
@NullMarked
package dev.jisel.jit;

import org.jspecify.annotations.NullMarked;
