/** What a listener sees of the SelectionDAG selector: its phases, and the DAG after each. */
@NullMarked
package dev.jisel.dag;

import org.jspecify.annotations.NullMarked;
