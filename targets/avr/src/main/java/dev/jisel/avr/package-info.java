/** The ATmega1284P: 8-bit registers, and 16-bit pointers that fit none of them. */
@NullMarked
package dev.jisel.avr;

import org.jspecify.annotations.NullMarked;
