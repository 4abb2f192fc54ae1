/** LLVM IR: its types and values, the data layout, and the way from text to a verified module and back. */
@NullMarked
package dev.jisel.ir;

import org.jspecify.annotations.NullMarked;
