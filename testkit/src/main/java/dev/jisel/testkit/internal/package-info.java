/** Generators of random IR whose behaviour is fully defined, so that two correct compilers agree on it. */
@NullMarked
package dev.jisel.testkit.internal;

import org.jspecify.annotations.NullMarked;
