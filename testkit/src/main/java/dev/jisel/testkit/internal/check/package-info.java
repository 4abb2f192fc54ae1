/** The referee: holds compiled code against the interpreter, reduces what is wrong, and fuzzes. */
@NullMarked
package dev.jisel.testkit.internal.check;

import org.jspecify.annotations.NullMarked;
