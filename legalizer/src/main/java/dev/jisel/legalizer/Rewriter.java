package dev.jisel.legalizer;

import static dev.jisel.mir.Opcode.G_ANYEXT;
import static dev.jisel.mir.Opcode.G_SEXT_INREG;
import static dev.jisel.mir.Opcode.G_ZEXT;

import dev.jisel.calllowering.LibcallLowering;
import dev.jisel.ir.InputError;
import dev.jisel.legalizer.internal.Bits;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.MemoryAccess;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.VReg;
import java.math.BigInteger;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The builder that steps use, with what they need to know of the target and of the values visited so far. */
final class Rewriter extends CodeBuilder {
    static final VReg[] NONE = {};

    private final CodeBuilder output;
    private final LegalizerInfo info;
    private final LibcallLowering libcalls;
    private final Pieces pieces;
    private @Nullable StackObject scratch;
    private @Nullable Operation subject;

    Rewriter(CodeBuilder output, LegalizerInfo info, LibcallLowering libcalls) {
        super(output.function());
        this.output = output;
        this.info = info;
        this.pieces = new Pieces(output.function().debug());
        this.libcalls = libcalls;
    }

    @Override
    public Operation insert(InstrDesc desc, int defCount, @Nullable MemoryAccess memory, MachineOperand... operands) {
        desc.check(defCount, operands);
        desc.checkResults(defCount, operands, null);
        Operation built = output.insert(desc, defCount, memory, operands);
        if (subject != null) {
            built.inheritCallEffects(subject);
        }
        return built;
    }

    /** Says which operation the next ones are built for. */
    void rewrite(Operation operation) {
        subject = operation;
    }

    @Override
    public MachineBasicBlock block() {
        return output.block();
    }

    LegalizerInfo info() {
        return info;
    }

    Pieces pieces() {
        return pieces;
    }

    @Override
    public @Nullable BigInteger constantValue(VReg value) {
        return pieces.constant(value);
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
        if (known != null) {
            return known;
        }
        // An integer that the target only moves is still in the wider one that it was computed in.
        Operation truncation = value.definedBy(Opcode.G_TRUNC);
        return one(truncation != null && value.type().bits() < info.holder(1).bits() ? truncation.reg(1) : value);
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

    /** Builds an operation again, with the uses among these operands, and returns its new results. */
    VReg[] repeat(Operation operation, MachineOperand[] operands) {
        VReg[] results = new VReg[operation.defCount()];
        for (int i = 0; i < results.length; i++) {
            results[i] = function().newVReg(operation.reg(i).type());
            operands[i] = results[i];
        }
        insert(operation.desc(), results.length, operation.memory(), operands);
        return results;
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

    static InputError unsupported(Operation instr) {
        return refusal(instr, "the target does not support it");
    }

    static InputError refusal(Operation instr, String reason) {
        return new InputError(instr.position(), "cannot legalize " + describe(instr) + ": " + reason);
    }

    /** The opcode and its types, such as {@code G_ZEXT (s64, s7)}. */
    static String describe(Operation instr) {
        StringJoiner types = new StringJoiner(", ", " (", ")").setEmptyValue("");
        for (int i = 0; i < LegalityQuery.TYPE_INDICES; i++) {
            LLT type = instr.typeAt(i);
            if (type != null) {
                types.add(type.toString());
            }
        }
        return instr.desc().name() + types;
    }

    LLT longDouble() {
        return libcalls.longDouble();
    }
}
