/** Debug info: the DWARF sections of a module, written to a streamer. */
@NullMarked
package dev.jisel.dwarf.internal;

import org.jspecify.annotations.NullMarked;
