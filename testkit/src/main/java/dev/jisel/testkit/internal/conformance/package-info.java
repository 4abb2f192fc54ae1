/** The checks of a target that need outside tools: programs that are run, and encodings that are assembled. */
@NullMarked
package dev.jisel.testkit.internal.conformance;

import org.jspecify.annotations.NullMarked;
