/** What ties machine code to the debug info of its IR. None of it is an instruction or a use, so no pass can be swayed by it. */
@NullMarked
package dev.jisel.mir.internal.debug;

import org.jspecify.annotations.NullMarked;
