/** Arithmetic recipes of the combiner. */
@NullMarked
package dev.jisel.isel.internal;

import org.jspecify.annotations.NullMarked;
