package dev.jisel.codegen.spi;

import dev.jisel.mir.PhysReg;
import java.util.List;

/**
 * What a function's frame has to hold. From the stack pointer upwards, its body is the area for outgoing arguments and
 * then the local objects, whose offsets count from the start of the body.
 *
 * @param saved the registers that its convention preserves and that it or its callees change, without a frame pointer that it keeps
 * @param bodyBytes the size of the body, without padding at its end
 * @param argumentSaveBytes how far the incoming arguments reach below the stack pointer of the call
 * @param hasObjects whether any instruction names a stack object, be it in the body or an incoming argument
 * @param alignment the alignment that the start of the body needs
 * @param dynamic whether the stack pointer moves; then each call makes room for its own arguments
 */
public record Frame(
        List<PhysReg> saved,
        long bodyBytes,
        long argumentSaveBytes,
        boolean hasObjects,
        int alignment,
        boolean framePointer,
        boolean dynamic,
        boolean makesCalls,
        boolean redZoneAllowed) {}
