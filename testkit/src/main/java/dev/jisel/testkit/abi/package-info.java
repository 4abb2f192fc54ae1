/**
 * Property tests of calling conventions: random signatures, checks that need no tool, and calls between two compilers.
 */
@NullMarked
package dev.jisel.testkit.abi;

import org.jspecify.annotations.NullMarked;
