/** What the shared passes have in common. It may change at any time. */
@NullMarked
package dev.jisel.mir.internal;

import org.jspecify.annotations.NullMarked;
