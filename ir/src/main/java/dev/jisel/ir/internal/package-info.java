/** The lexer, parsers, verifier and printers behind {@code IRParser} and {@code IRPrinter}. */
@NullMarked
package dev.jisel.ir.internal;

import org.jspecify.annotations.NullMarked;
