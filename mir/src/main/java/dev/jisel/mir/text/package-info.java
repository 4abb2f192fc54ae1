/** MIR as text that reads back exactly. {@code docs/mir.md} describes the format. */
@NullMarked
package dev.jisel.mir.text;

import org.jspecify.annotations.NullMarked;
