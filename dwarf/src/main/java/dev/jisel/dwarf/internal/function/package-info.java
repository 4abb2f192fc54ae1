/** Works out, for the finished code of one function, its lines, its scopes and where its variables are. */
@NullMarked
package dev.jisel.dwarf.internal.function;

import org.jspecify.annotations.NullMarked;
