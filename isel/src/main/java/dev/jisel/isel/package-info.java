/** The pattern language in which targets describe instruction selection, and its matcher. */
@NullMarked
package dev.jisel.isel;

import org.jspecify.annotations.NullMarked;
