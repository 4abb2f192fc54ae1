/** Debug metadata: the nodes that describe the source program, and what ties a function's instructions to them. */
@NullMarked
package dev.jisel.ir.internal.debug;

import org.jspecify.annotations.NullMarked;
