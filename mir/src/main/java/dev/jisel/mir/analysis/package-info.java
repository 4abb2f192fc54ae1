/** What passes know of a function's control flow: dominators, loops and block frequencies. */
@NullMarked
package dev.jisel.mir.analysis;

import org.jspecify.annotations.NullMarked;
