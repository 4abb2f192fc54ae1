/**
 * MachineIR: the one representation from the IRTranslator to the encoder, and the descriptions of a target's registers
 * and instructions. A function belongs to one thread; types and descriptions are shared.
 */
@NullMarked
package dev.jisel.mir;

import org.jspecify.annotations.NullMarked;
