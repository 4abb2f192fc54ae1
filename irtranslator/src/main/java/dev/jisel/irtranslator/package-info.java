/** What a target adds to the translation of LLVM IR into generic operations. */
@NullMarked
package dev.jisel.irtranslator;

import org.jspecify.annotations.NullMarked;
