/** A linker and loader for objects in memory, and the bridges between their code and Java. */
@NullMarked
package dev.jisel.jit.internal;

import org.jspecify.annotations.NullMarked;
