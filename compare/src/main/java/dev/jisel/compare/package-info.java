/** Two builds side by side, from Java: start at {@link dev.jisel.compare.Comparer}. */
@NullMarked
package dev.jisel.compare;

import org.jspecify.annotations.NullMarked;
