/** The SelectionDAG selector: the second way from IR to selected MIR. */
@NullMarked
package dev.jisel.dag;

import org.jspecify.annotations.NullMarked;
