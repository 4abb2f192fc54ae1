package dev.jisel.irtranslator.internal;

import dev.jisel.calllowering.CallLowering;
import dev.jisel.ir.DataLayout;
import dev.jisel.irtranslator.TargetLowering;
import dev.jisel.mir.LLT;
import dev.jisel.mir.Opcode;
import java.util.function.BiPredicate;

/**
 * What the functions of a module are translated for.
 *
 * @param isLegal tells the atomic operations that the target has
 * @param sharedObject whether the code may end up in a shared object
 * @param optimize whether variables may share stack
 */
public record Environment(
        DataLayout layout,
        CallLowering calls,
        TargetLowering target,
        BiPredicate<Opcode, LLT> isLegal,
        boolean sharedObject,
        boolean optimize,
        Intrinsics intrinsics) {}
