/** The {@code jisel} command. Its options are a promise; its classes are not. */
@NullMarked
package dev.jisel.cli.internal;

import org.jspecify.annotations.NullMarked;
