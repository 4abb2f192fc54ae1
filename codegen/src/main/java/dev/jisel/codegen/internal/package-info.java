/** The pipeline and the passes after selection. */
@NullMarked
package dev.jisel.codegen.internal;

import org.jspecify.annotations.NullMarked;
