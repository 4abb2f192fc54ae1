package dev.jisel.irtranslator.internal;

import dev.jisel.ir.Condition;
import dev.jisel.ir.Constant;
import dev.jisel.ir.InputError;
import dev.jisel.ir.VectorType;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MemoryAccess;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.VReg;
import java.util.Arrays;

/**
 * The loads and stores of vectors under a mask. Where the target has no instruction for them, they still need no branch: a lane that is switched off reads or writes a
 * scratch slot instead.
 */
final class MaskedAccess {
    /** Where the lanes lie in memory. */
    enum Layout {
        CONSECUTIVE,
        /** Each has its own address. */
        SCATTERED,
        /** Those that are switched on follow each other. */
        PACKED,
        /** They lie a number of bytes apart, which is given before the mask. Those beyond a count after it are off. */
        STRIDED
    }

    private final CodeBuilder b;
    private final LLT element;
    private final int alignment;
    private final VReg[] switches;
    private final VReg[] addresses;

    /** Older IR has the alignment as an argument between the address and the mask, and newer IR as an attribute. */
    private MaskedAccess(IntrinsicCall call, Layout layout, LLT type, int addressAt, int maskAt) {
        this.b = call.builder();
        this.element = type.element();
        LLT pointer = b.function().pointerType();
        boolean strided = layout == Layout.STRIDED;
        boolean older =
                !strided && maskAt == addressAt + 2 && call.instruction().operand(maskAt) instanceof Constant.Int;
        call.require(older || strided || maskAt == addressAt + 1);
        VReg base = call.argument(addressAt);
        VReg mask = call.argument(maskAt);
        call.require(mask.type() == type.withElement(LLT.S1)
                && base.type() == (layout == Layout.SCATTERED ? type.withElement(pointer) : pointer));
        if (element.bits() < 8 || Integer.bitCount(element.bits()) != 1) {
            throw new InputError("a masked access to lanes of type " + element + " is not supported");
        }
        this.alignment = MemoryAccess.alignmentAt(
                older
                        ? Math.max(1, Long.lowestOneBit(call.constant(addressAt + 1)))
                        : call.pointer(addressAt).alignment(),
                element.bytes());
        this.switches = b.unmerge(LLT.S1, mask);
        this.addresses = layout == Layout.SCATTERED ? b.unmerge(pointer, base) : new VReg[switches.length];
        StackObject scratch = b.function()
                .frame()
                .addLocal(element.bytes(), Math.min(alignment, call.lowering().stackAlignment()));
        VReg next = base;
        for (int i = 0; i < addresses.length; i++) {
            VReg wanted = switch (layout) {
                case CONSECUTIVE -> b.offset(base, (long) i * element.bytes());
                case SCATTERED -> addresses[i];
                case PACKED, STRIDED -> next;
            };
            if (strided) {
                switches[i] = b.and(switches[i], b.compare(Condition.UGT, call.argument(maskAt + 1), i));
                next = b.build(
                        Opcode.G_PTR_ADD,
                        pointer,
                        next,
                        b.resize(Opcode.G_SEXT, pointer.asScalar(), call.argument(addressAt + 1)));
            }
            addresses[i] = b.select(switches[i], wanted, b.frameIndex(scratch));
            if (layout == Layout.PACKED) {
                next = b.select(switches[i], b.offset(next, element.bytes()), next);
            }
        }
    }

    /** The arguments are the address, the mask and the values for the lanes that are switched off. */
    static void load(IntrinsicCall call, Layout layout) {
        int last = call.argumentCount() - 1;
        call.require(last >= 2
                && call.instruction().type() instanceof VectorType
                && call.instruction()
                        .operand(last + 1)
                        .type()
                        .equals(call.instruction().type()));
        CodeBuilder b = call.builder();
        VReg whole = isPlain(call, layout, call.type(), 0, last - 1)
                ? call.values()
                        .environment()
                        .target()
                        .maskedLoad(b, call.type(), call.argument(0), call.argument(last - 1))
                : null;
        if (whole != null) {
            call.define(b.select(call.argument(last - 1), whole, call.argument(last)));
            return;
        }
        MaskedAccess access = new MaskedAccess(call, layout, call.type(), 0, last - 1);
        VReg[] lanes = b.unmerge(access.element, call.argument(last));
        Arrays.setAll(lanes, i -> b.select(access.switches[i], access.load(i), lanes[i]));
        call.define(b.merge(call.type(), lanes));
    }

    /** The arguments are the values, the address and the mask. */
    static void store(IntrinsicCall call, Layout layout) {
        call.require(call.argumentCount() >= 3);
        VReg value = call.argument(0);
        int last = call.argumentCount() - 1;
        if (isPlain(call, layout, value.type(), 1, last)
                && call.values()
                        .environment()
                        .target()
                        .maskedStore(call.builder(), value, call.argument(1), call.argument(last))) {
            return;
        }
        new MaskedAccess(call, layout, value.type(), 1, last).store(value);
    }

    /** The lanes that are switched off are poison. */
    static void loadStrided(IntrinsicCall call) {
        MaskedAccess access = strided(call, call.type(), 0);
        VReg[] lanes = new VReg[access.addresses.length];
        Arrays.setAll(lanes, access::load);
        call.define(call.builder().merge(call.type(), lanes));
    }

    static void storeStrided(IntrinsicCall call) {
        strided(call, call.argument(0).type(), 1).store(call.argument(0));
    }

    private static MaskedAccess strided(IntrinsicCall call, LLT type, int addressAt) {
        call.require(call.argument(addressAt + 1).type().isScalar()
                && call.argument(addressAt + 3).type() == LLT.S32);
        return new MaskedAccess(call, Layout.STRIDED, type, addressAt, addressAt + 2);
    }

    private VReg load(int lane) {
        return b.loadValue(element, addresses[lane], alignment, false);
    }

    private void store(VReg value) {
        VReg[] lanes = b.unmerge(element, value);
        for (int i = 0; i < lanes.length; i++) {
            b.storeValue(lanes[i], addresses[i], alignment, false);
        }
    }

    /** Whether an access is well formed, and of the kind that a target may have an instruction for. */
    private static boolean isPlain(IntrinsicCall call, Layout layout, LLT type, int addressAt, int maskAt) {
        return layout == Layout.CONSECUTIVE
                && maskAt <= addressAt + 2
                && call.argument(addressAt).type() == call.builder().function().pointerType()
                && call.argument(maskAt).type() == type.withElement(LLT.S1);
    }
}
