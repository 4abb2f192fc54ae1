/** Measures the JIT. benchmark/README.md has the method. */
@NullMarked
package dev.jisel.benchmark.jit;

import org.jspecify.annotations.NullMarked;
