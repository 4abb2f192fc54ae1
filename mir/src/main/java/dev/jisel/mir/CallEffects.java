package dev.jisel.mir;

import org.jspecify.annotations.Nullable;

/**
 * What a call, a tail call or a return does besides reading and writing its operands.
 *
 * @param clobbers what the callee may overwrite; null for a return
 * @param popped by how many bytes the stack pointer ends up higher than in the C convention. A tail call that needs more room
 *     for its arguments than the caller had pops a negative number.
 */
public record CallEffects(@Nullable ClobberSet clobbers, long popped) {}
