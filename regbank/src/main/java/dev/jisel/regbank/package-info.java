/** Register banks: which register file holds each value, and the copies between the files. */
@NullMarked
package dev.jisel.regbank;

import org.jspecify.annotations.NullMarked;
