/** A target for jisel. */
@NullMarked
package org.example.toy;

import org.jspecify.annotations.NullMarked;
