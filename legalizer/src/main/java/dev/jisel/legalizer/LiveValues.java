package dev.jisel.legalizer;

import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.LLT;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.Site;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.VReg;

/** Legalizes the live values of a stack map: each ends up in one register, or else in a stack slot. */
final class LiveValues {
    private LiveValues() {}

    /** Builds in front of the site. */
    static void legalize(Rewriter builder, Site site) {
        LegalizerInfo info = builder.info();
        Operation instr = site.instr();
        if (instr.defCount() > 0 && instr.operand(0) instanceof VReg result && !info.isRegisterType(result.type())) {
            throw Rewriter.refusal(instr, "a result of type " + result.type() + " fits no register");
        }
        for (int entry = 0; entry < site.entryCount(); entry++) {
            // An x87 value has no register that a reader would look in, wherever the target keeps it.
            if (!(site.place(entry) instanceof VReg value)
                    || (info.isRegisterType(value.type()) && value.type() != LLT.F80)) {
                continue;
            }
            LLT type = value.type();
            if (!type.isVector() && type.bits() <= info.word().bits()) {
                site.set(
                        entry,
                        site.kind(entry),
                        builder.resize(
                                Opcode.G_ANYEXT, info.holder(type.bits()), builder.reinterpret(type.asScalar(), value)),
                        0);
            } else if (site.kind(entry) == Site.Kind.ANY_REGISTER) {
                throw Rewriter.refusal(instr, "an argument of type " + type + " fits no register");
            } else {
                FrameInfo frame = builder.function().frame();
                StackObject slot = frame.addLocal(
                        type.bytes(), Math.min(Integer.highestOneBit(2 * type.bytes() - 1), frame.callAlignment()));
                builder.storeValue(value, builder.frameIndex(slot), slot.alignment(), false);
                site.set(entry, Site.Kind.INDIRECT, slot, 0);
            }
        }
    }
}
