/** Sections, symbols and fixups; the streamers that write assembly and ELF objects, and the reader of such objects. */
@NullMarked
package dev.jisel.mc.internal;

import org.jspecify.annotations.NullMarked;
