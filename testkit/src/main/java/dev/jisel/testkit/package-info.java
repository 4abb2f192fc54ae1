/** Runs generated code in tests, for any target. */
@NullMarked
package dev.jisel.testkit;

import org.jspecify.annotations.NullMarked;
