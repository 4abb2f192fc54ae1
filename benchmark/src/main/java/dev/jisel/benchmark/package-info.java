/** The benchmark that {@code benchmark/run} starts. It uses jisel and llc as commands. */
@NullMarked
package dev.jisel.benchmark;

import org.jspecify.annotations.NullMarked;
