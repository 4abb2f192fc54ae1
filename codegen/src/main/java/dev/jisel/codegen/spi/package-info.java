/** What a target implements. Targets are found through {@link java.util.ServiceLoader}. */
@NullMarked
package dev.jisel.codegen.spi;

import org.jspecify.annotations.NullMarked;
