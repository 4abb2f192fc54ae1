/** Sprout, a small dynamic language whose compiler bets on small integers. docs/sprout.md walks through it. */
@NullMarked
package dev.jisel.examples.sprout;

import org.jspecify.annotations.NullMarked;
