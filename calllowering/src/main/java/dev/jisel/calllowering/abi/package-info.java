/** Signatures in C and in IR, and the classification that turns the first into the second. */
@NullMarked
package dev.jisel.calllowering.abi;

import org.jspecify.annotations.NullMarked;
