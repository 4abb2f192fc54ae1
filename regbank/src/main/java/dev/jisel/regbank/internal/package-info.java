/** The search for the cheapest banks. It may change at any time. */
@NullMarked
package dev.jisel.regbank.internal;

import org.jspecify.annotations.NullMarked;
