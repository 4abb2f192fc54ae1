/** The DAGs and the phases that work on them. */
@NullMarked
package dev.jisel.dag.internal;

import org.jspecify.annotations.NullMarked;
