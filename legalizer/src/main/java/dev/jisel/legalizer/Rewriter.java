package dev.jisel.legalizer;

import static dev.jisel.mir.Opcode.G_ANYEXT;
import static dev.jisel.mir.Opcode.G_SEXT_INREG;
import static dev.jisel.mir.Opcode.G_ZEXT;

import dev.jisel.calllowering.LibcallLowering;
import dev.jisel.ir.InputError;
import dev.jisel.legalizer.internal.Bits;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.VReg;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The builder that steps use, with what they need to know of the target and of the values visited so far. */
final class Rewriter extends MachineIRBuilder {
    static final VReg[] NONE = {};

    private final LegalizerInfo info;
    private final LibcallLowering libcalls;
    private final Pieces pieces = new Pieces();
    private @Nullable StackObject scratch;

    Rewriter(MachineFunction function, LegalizerInfo info, LibcallLowering libcalls) {
        super(function);
        this.info = info;
        this.libcalls = libcalls;
    }

    LegalizerInfo info() {
        return info;
    }

    Pieces pieces() {
        return pieces;
    }

    static VReg[] one(VReg value) {
        return new VReg[] {value};
    }

    /** The registers that hold an operand that has been visited: its pieces, or the operand itself. */
    VReg[] piecesOf(VReg value) {
        VReg[] known = pieces.find(value);
        if (known == null && !info.isRegisterType(value.type())) {
            throw new InputError("a value of type " + value.type()
                    + " is not defined before its use, or by an instruction that needs it in one register");
        }
        return known == null ? one(value) : known;
    }

    /** Like {@code unmerge}, but straight from the pieces where they have the right type. */
    VReg[] split(LLT part, VReg value) {
        VReg[] known = pieces.find(value);
        return known != null
                        && known[0].type() == part
                        && known.length * part.bits() == value.type().bits()
                ? known.clone()
                : unmerge(part, value);
    }

    /** Zero-extends or sign-extends the low bits of a value within its type. */
    VReg extendInPlace(Opcode extension, VReg value, int bits) {
        if (extension == G_ANYEXT || bits >= value.type().bits()) {
            return value;
        }
        return extension == G_ZEXT
                ? and(value, constant(value.type(), Bits.mask(bits)))
                : build(G_SEXT_INREG, value.type(), value, Imm.of(bits));
    }

    VReg libcall(String name, LLT result, boolean signed, VReg... arguments) {
        return Objects.requireNonNull(libcalls.lowerLibcall(this, name, result, signed, arguments));
    }

    /** Reinterprets a value by storing and loading it. One slot serves the whole function. */
    VReg throughMemory(LLT type, VReg value) {
        FrameInfo frame = function().frame();
        int size = Bits.powerOf2Ceiling(type.bytes());
        StackObject slot = scratch;
        if (slot == null || slot.size() < size) {
            slot = frame.addLocal(
                    size,
                    Math.min(size, Math.max(frame.callAlignment(), info.word().bytes())));
            scratch = slot;
        }
        storeValue(value, frameIndex(slot), slot.alignment(), false);
        return loadValue(type, frameIndex(slot), slot.alignment(), false);
    }

    static InputError unsupported(MachineInstr instr) {
        return refusal(instr, "the target does not support it");
    }

    static InputError refusal(MachineInstr instr, String reason) {
        return new InputError(instr.position(), "cannot legalize " + describe(instr) + ": " + reason);
    }

    /** The opcode and its types, such as {@code G_ZEXT (s64, s7)}. */
    static String describe(MachineInstr instr) {
        StringJoiner types = new StringJoiner(", ", " (", ")").setEmptyValue("");
        for (int i = 0; i < LegalityQuery.TYPE_INDICES; i++) {
            LLT type = instr.typeAt(i);
            if (type != null) {
                types.add(type.toString());
            }
        }
        return instr.desc().name() + types;
    }
}
