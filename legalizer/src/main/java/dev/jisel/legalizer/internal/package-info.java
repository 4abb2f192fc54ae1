/** Arithmetic recipes. They build only pure operations and know no target, so every selector can use them. */
@NullMarked
package dev.jisel.legalizer.internal;

import org.jspecify.annotations.NullMarked;
