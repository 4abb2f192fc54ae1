/** {@code jisel compare}: builds a module in two ways, and shows how the results differ. */
@NullMarked
package dev.jisel.compare.internal;

import org.jspecify.annotations.NullMarked;
