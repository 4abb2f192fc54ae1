/** The library's front door: {@link dev.jisel.codegen.Jisel} compiles text to bytes. */
@NullMarked
package dev.jisel.codegen;

import org.jspecify.annotations.NullMarked;
