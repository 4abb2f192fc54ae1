/** The translation of each family of instructions. */
@NullMarked
package dev.jisel.irtranslator.internal;

import org.jspecify.annotations.NullMarked;
