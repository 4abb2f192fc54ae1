/** GlobalISel's combiner and selector passes, and the rules that both selectors' combiners share. */
@NullMarked
package dev.jisel.isel.internal;

import org.jspecify.annotations.NullMarked;
