/** The table of what a target can do, and the pass that rewrites everything else in those terms. */
@NullMarked
package dev.jisel.legalizer;

import org.jspecify.annotations.NullMarked;
