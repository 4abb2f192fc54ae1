/** Runs IR as the LangRef defines it, with no code of the compiler, and says where a run proves nothing. */
@NullMarked
package dev.jisel.interp.internal;

import org.jspecify.annotations.NullMarked;
