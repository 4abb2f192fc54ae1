package dev.jisel.riscv;

import static dev.jisel.riscv.RISCVRegisters.INTEGER_ARGUMENTS;

import dev.jisel.calllowering.ArgValue;
import dev.jisel.calllowering.CallConv;
import dev.jisel.calllowering.CallLowering;
import dev.jisel.calllowering.CallPlan;
import dev.jisel.calllowering.CallingConvention.Parts;
import dev.jisel.calllowering.FunctionLoweringInfo;
import dev.jisel.ir.Attributes;
import dev.jisel.ir.CallAttributes;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Names;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.VReg;
import java.util.List;

/** What RISC-V adds to plain calls: its rule for demotion, handlers, floats in integer registers, and variadics. */
final class RISCVCallLowering extends CallLowering {
    private static final int RESULT_PARTS = 2;

    private final RISCVSubtarget subtarget;
    private final RISCVInstructions rows;

    RISCVCallLowering(RISCVSubtarget subtarget, RISCVRegisters registers, RISCVInstructions rows) {
        super(
                RISCVConventions.of(subtarget, registers.info),
                16,
                List.of(LLT.S64, LLT.S32, LLT.S16, LLT.S8).subList(subtarget.is64() ? 0 : 1, 4),
                false);
        this.subtarget = subtarget;
        this.rows = rows;
    }

    /**
     * A result has two parts at most, of whatever kinds. A double that the processor has counts as one, even where the ABI puts it
     * in two registers.
     */
    @Override
    public boolean canLowerReturn(CallConv convention, List<Parts> parts) {
        int count = 0;
        for (Parts result : parts) {
            LLT type = result.value().type();
            boolean doubles = type.element() == LLT.F64 && subtarget.flen() == 64;
            count += doubles
                    ? Math.min(result.breakdown().partCount(), type.length())
                    : result.breakdown().partCount();
        }
        return count <= RESULT_PARTS && checkReturn(convention, parts);
    }

    @Override
    public CallConv conventionOfDefinition(CallAttributes signature) {
        String mode = signature.function().get(Attributes.Key.INTERRUPT);
        if (mode != null && !mode.equals("machine") && !mode.equals("supervisor")) {
            throw new InputError("the kind of interrupt " + Names.stringLiteral(mode)
                    + " is not supported; \"machine\" and \"supervisor\" are");
        }
        return convention(mode == null ? signature.convention() : mode + RISCVConventions.INTERRUPT);
    }

    @Override
    public void lowerReturn(CodeBuilder builder, FunctionLoweringInfo info, List<VReg> values) {
        CallConv convention = conventionOf(info);
        if (convention.is(CallConv.Trait.HANDLER)) {
            builder.emit(rows.get(convention.name().charAt(0) + "ret"));
        } else {
            super.lowerReturn(builder, info, values);
        }
    }

    /** Where the usual scratch register carries an argument, the frame needs another. */
    private static void keepClear(CodeBuilder builder, PhysReg register) {
        if (register == RISCVRegisters.SCRATCH) {
            builder.function().frame().reserve(RISCVRegisters.T2);
        }
    }

    @Override
    public LLT longDouble() {
        return LLT.F128;
    }

    /** A 32-bit integer is sign-extended even if its C type is unsigned. */
    @Override
    protected ArgValue libcallValue(LLT type, boolean signed) {
        return super.libcallValue(type, signed || type == LLT.S32);
    }

    /** An extended integer of up to 32 bits already has the form in which an {@code s32} is kept. */
    @Override
    protected LLT receivedAs(CallPlan.Assignment assignment) {
        LLT type = assignment.value().type();
        Opcode extension = assignment.value().flags().extension();
        boolean extended =
                extension == Opcode.G_SEXT ? type.bits() <= 32 : extension == Opcode.G_ZEXT && type.bits() < 32;
        return type.isScalar() && extended && !assignment.value().flags().member()
                ? LLT.S32
                : super.receivedAs(assignment);
    }

    @Override
    protected void copyToRegister(CodeBuilder builder, PhysReg register, VReg part) {
        keepClear(builder, register);
        boolean crosses = part.type().isFloat() && !RISCVRegisters.isFloat(register);
        super.copyToRegister(
                builder, register, crosses ? builder.reinterpret(part.type().asScalar(), part) : part);
    }

    @Override
    protected VReg copyFromRegister(CodeBuilder builder, LLT type, PhysReg register) {
        keepClear(builder, register);
        if (!type.isFloat() || RISCVRegisters.isFloat(register)) {
            return super.copyFromRegister(builder, type, register);
        }
        VReg word = super.copyFromRegister(builder, subtarget.word(), register);
        return builder.reinterpret(type, builder.resize(Opcode.G_TRUNC, type.asScalar(), word));
    }

    @Override
    protected List<PhysReg> variadicWords() {
        return INTEGER_ARGUMENTS;
    }

    @Override
    public int vaListSize() {
        return subtarget.xlen() / 8;
    }
}
