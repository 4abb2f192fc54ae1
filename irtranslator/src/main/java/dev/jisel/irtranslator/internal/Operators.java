package dev.jisel.irtranslator.internal;

import static dev.jisel.mir.Opcode.*;

import dev.jisel.ir.Condition;
import dev.jisel.ir.Constant;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.Value;
import dev.jisel.ir.internal.ElementWalk;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.VReg;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Translates the pure operations on scalars and vectors, which may be instructions or constant expressions. */
final class Operators {
    private static final int REMEMBERED_STEPS = 8;

    private final Values values;
    private final CodeBuilder builder;
    private final DataLayout layout;
    private final List<Step> steps = new ArrayList<>();
    private @Nullable MachineBasicBlock stepsBlock;

    private record Step(VReg base, VReg index, long stride, VReg offset, VReg address) {}

    Operators(Values values, CodeBuilder builder, DataLayout layout) {
        this.values = values;
        this.builder = builder;
        this.layout = layout;
    }

    VReg compute(Instruction instruction) {
        return switch (instruction.kind()) {
            case ADD -> binary(G_ADD, instruction);
            case SUB -> binary(G_SUB, instruction);
            case MUL -> binary(G_MUL, instruction);
            case UDIV -> divide(G_UDIV, instruction);
            case SDIV -> divide(G_SDIV, instruction);
            case UREM -> divide(G_UREM, instruction);
            case SREM -> divide(G_SREM, instruction);
            case SHL -> binary(G_SHL, instruction);
            case LSHR -> binary(G_LSHR, instruction);
            case ASHR -> binary(G_ASHR, instruction);
            case AND -> binary(G_AND, instruction);
            case OR -> binary(addsConstant(instruction) ? G_ADD : G_OR, instruction);
            case XOR -> binary(G_XOR, instruction);
            case FADD -> binary(G_FADD, instruction);
            case FSUB -> binary(G_FSUB, instruction);
            case FMUL -> binary(G_FMUL, instruction);
            case FDIV -> binary(G_FDIV, instruction);
            case FREM -> binary(G_FREM, instruction);
            case FNEG -> unary(G_FNEG, instruction);
            case TRUNC -> unary(G_TRUNC, instruction);
            case ZEXT -> unary(G_ZEXT, instruction);
            case SEXT -> unary(G_SEXT, instruction);
            case FPTRUNC -> unary(G_FPTRUNC, instruction);
            case FPEXT -> unary(G_FPEXT, instruction);
            case FPTOUI -> unary(G_FPTOUI, instruction);
            case FPTOSI -> unary(G_FPTOSI, instruction);
            case UITOFP -> unary(G_UITOFP, instruction);
            case SITOFP -> unary(G_SITOFP, instruction);
            case BITCAST -> builder.reinterpret(values.typeOf(instruction), values.operand(instruction, 0));
            case PTRTOINT, PTRTOADDR, INTTOPTR ->
                resizeAddress(values.typeOf(instruction), values.operand(instruction, 0));
            case ADDRSPACECAST -> castAddress(instruction);
            case ICMP, FCMP -> compare(instruction);
            case GETELEMENTPTR -> elementAddress(instruction);
            case EXTRACTELEMENT -> extractElement(instruction);
            case INSERTELEMENT -> insertElement(instruction);
            case SHUFFLEVECTOR -> shuffle(instruction);
            default -> throw new InputError("the instruction '" + instruction.kind() + "' is not supported");
        };
    }

    private VReg unary(Opcode opcode, Instruction instruction) {
        return builder.build(opcode, values.typeOf(instruction), values.operand(instruction, 0));
    }

    private VReg binary(Opcode opcode, Instruction instruction) {
        return builder.binary(opcode, values.operand(instruction, 0), values.operand(instruction, 1));
    }

    /** A sum can join an address, and often needs no copy of its source. */
    private boolean addsConstant(Instruction or) {
        return or.has(Instruction.Flag.DISJOINT)
                && or.operand(1) instanceof Constant.Int constant
                && constant.value() > 0
                && constant.value() < 128
                && values.typeOf(or).bits() >= Integer.SIZE
                && values.typeOf(or).bits() <= builder.function().pointerType().bits();
    }

    /** With no remainder, the odd part of a divisor has an inverse to multiply with. */
    private VReg divideExactly(boolean signed, VReg value, long divisor) {
        int zeros = Long.numberOfTrailingZeros(divisor);
        BigInteger inverse = BigInteger.valueOf(divisor >> zeros).modInverse(BigInteger.ONE.shiftLeft(Long.SIZE));
        return builder.binary(
                G_MUL, signed ? builder.ashr(value, zeros) : builder.lshr(value, zeros), inverse.longValue());
    }

    private VReg divide(Opcode opcode, Instruction instruction) {
        if (instruction.has(Instruction.Flag.EXACT)
                && instruction.operand(1) instanceof Constant.Int divisor
                && divisor.value() > 0
                && values.typeOf(instruction).bits() <= Long.SIZE) {
            return divideExactly(opcode == G_SDIV, values.operand(instruction, 0), divisor.value());
        }
        return WideDivision.build(builder, opcode, values.operand(instruction, 0), values.operand(instruction, 1));
    }

    private VReg compare(Instruction instruction) {
        Condition condition = instruction.detail(Instruction.Comparison.class).condition();
        if (condition == Condition.F_FALSE || condition == Condition.F_TRUE) {
            return builder.constant(values.typeOf(instruction), condition == Condition.F_TRUE ? 1 : 0);
        }
        return builder.compare(condition, values.operand(instruction, 0), values.operand(instruction, 1));
    }

    /** The integers with the shape of a pointer or of a vector of pointers. */
    static LLT integers(LLT type) {
        return type.withElement(type.element().asScalar());
    }

    private VReg castAddress(Instruction cast) {
        VReg address = values.operand(cast, 0);
        values.checkAddressSpace(cast, address.type());
        values.checkAddressSpace(cast, values.typeOf(cast));
        return values.environment().target().castAddress(builder, values.typeOf(cast), address);
    }

    private VReg resizeAddress(LLT type, VReg value) {
        return builder.reinterpret(
                type, builder.resize(G_ZEXT, integers(type), builder.reinterpret(integers(value.type()), value)));
    }

    private VReg elementAddress(Instruction instruction) {
        LLT type = values.typeOf(instruction);

        VReg address = spread(type, values.operand(instruction, 0));
        ElementWalk walk = new ElementWalk(instruction, layout);
        long constantOffset = 0;
        for (int i = 1; i < instruction.operandCount(); i++) {
            Value index = instruction.operand(i);
            long stride = walk.stride(i);
            if (index instanceof Constant.Int constant) {
                constantOffset += constant.value() * stride;
            } else if (index instanceof Instruction sum && isOffset(sum, integers(type))) {
                constantOffset += ((Constant.Int) sum.operand(1)).value() * stride;
                address = step(address, values.operand(sum, 0), stride);
            } else if (stride != 0) {
                address = step(address, values.get(index), stride);
            }
        }
        return builder.offset(address, constantOffset + walk.memberOffset());
    }

    /**
     * Whether an index adds a constant that can join the offset. The next value of a counter stays, so that the old one
     * can die.
     */
    private boolean isOffset(Instruction sum, LLT type) {
        boolean adds = sum.kind() == Instruction.Kind.ADD
                || (sum.kind() == Instruction.Kind.OR && sum.has(Instruction.Flag.DISJOINT));
        if (!adds
                || !(sum.operand(1) instanceof Constant.Int)
                || values.typeOf(sum) != type
                || !values.isInCurrentBlock(sum)) {
            return false;
        }
        return !(sum.operand(0) instanceof Instruction phi
                && phi.kind() == Instruction.Kind.PHI
                && (phi.operandCount() != 4 || phi.operand(0) == sum || phi.operand(2) == sum));
    }

    /**
     * The address of an element. The last few of the block are remembered, since its fields come one after the other.
     */
    private VReg step(VReg base, VReg index, long stride) {
        if (builder.block() != stepsBlock) {
            steps.clear();
            stepsBlock = builder.block();
        }
        VReg offset = null;
        for (int i = Math.max(0, steps.size() - REMEMBERED_STEPS); i < steps.size(); i++) {
            Step known = steps.get(i);
            if (known.index == index && known.stride == stride && known.base.type() == base.type()) {
                if (known.base == base) {
                    return known.address;
                }
                offset = known.offset;
            }
        }
        if (offset == null) {
            offset = builder.resize(G_SEXT, integers(base.type()), spread(base.type(), index));
            offset = Long.bitCount(stride) == 1
                    ? builder.shl(offset, Long.numberOfTrailingZeros(stride))
                    : builder.binary(G_MUL, offset, stride);
        }
        VReg address = builder.build(G_PTR_ADD, base.type(), base, offset);
        steps.add(new Step(base, index, stride, offset, address));
        return address;
    }

    /** A scalar in each lane of a vector as long as {@code shape}; anything else as it is. */
    private VReg spread(LLT shape, VReg value) {
        return shape.isVector() && !value.type().isVector()
                ? builder.splat(shape.withElement(value.type()), value)
                : value;
    }

    /** A lane of a constant integer or vector, or -1 if it is undefined. */
    private static long laneValue(Value constant, int lane) {
        Value element = constant instanceof Constant.Aggregate vector
                ? vector.elements().get(lane)
                : constant;
        if (element instanceof Constant.Int integer) {
            return integer.value();
        }
        if (element instanceof Constant.Zero || element instanceof Constant.Undefined) {
            return element instanceof Constant.Zero ? 0 : -1;
        }
        throw new InputError("expected a constant integer as the index");
    }

    private VReg laneIndex(Instruction instruction, int operand) {
        LLT type = builder.function().pointerType().asScalar();
        if (instruction.operand(operand) instanceof Constant.Int index && index.value() >= 0) {
            return builder.constant(type, index.value());
        }
        return builder.resize(G_ZEXT, type, values.operand(instruction, operand));
    }

    private VReg extractElement(Instruction instruction) {
        VReg vector = values.operand(instruction, 0);
        return vector.type().isVector()
                ? builder.build(G_EXTRACT_VECTOR_ELT, vector.type().element(), vector, laneIndex(instruction, 1))
                : vector;
    }

    private VReg insertElement(Instruction instruction) {
        LLT type = values.typeOf(instruction);
        VReg element = values.operand(instruction, 1);
        return type.isVector()
                ? builder.build(
                        G_INSERT_VECTOR_ELT, type, values.operand(instruction, 0), element, laneIndex(instruction, 2))
                : element;
    }

    private VReg shuffle(Instruction instruction) {
        LLT type = values.typeOf(instruction);
        VReg[] first = builder.unmerge(type.element(), values.operand(instruction, 0));
        VReg[] second = builder.unmerge(type.element(), values.operand(instruction, 1));
        VReg[] lanes = new VReg[type.length()];
        for (int i = 0; i < lanes.length; i++) {
            long from = laneValue(instruction.operand(2), i);
            boolean defined = from >= 0 && from < 2L * first.length;
            lanes[i] = !defined
                    ? builder.undefined(type.element())
                    : from < first.length ? first[(int) from] : second[(int) from - first.length];
        }
        return builder.merge(type, lanes);
    }
}
