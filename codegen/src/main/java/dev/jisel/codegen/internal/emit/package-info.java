/** Output: one walk over a module's functions and data, into assembly text or an ELF object. */
@NullMarked
package dev.jisel.codegen.internal.emit;

import org.jspecify.annotations.NullMarked;
