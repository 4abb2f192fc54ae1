package dev.jisel.isel.internal;

import static dev.jisel.mir.Opcode.*;
import static dev.jisel.mir.Opcode.G_UMAX;

import dev.jisel.ir.Condition;
import dev.jisel.legalizer.LegalizerInfo;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.OperationBuilder;
import dev.jisel.mir.VReg;
import org.jspecify.annotations.Nullable;

/**
 * The rules of both selectors' combiners, for code that is not legalized yet: they fold constants, drop identities and
 * replace slow divisions.
 */
public final class Simplifier {
    private final OperationBuilder builder;
    private final LegalizerInfo legality;

    public Simplifier(OperationBuilder builder, LegalizerInfo legality) {
        this.builder = builder;
        this.legality = legality;
    }

    /** Builds a simpler value that stands for an operation's one result; null if there is none. */
    public @Nullable VReg simplify(Operation operation) {
        if (operation.opcode() == G_PTR_ADD) {
            return isConstant(operation.reg(2), 0) ? operation.reg(1) : null;
        }
        return operation.defCount() == 1
                        && operation.operand(0) instanceof VReg result
                        && result.type().element().isScalar()
                        && result.type().element().bits() <= Long.SIZE
                ? simplify(operation, result.type())
                : null;
    }

    /** The value of a constant, or of each lane of a uniform one. */
    private static MachineOperand.@Nullable Imm constant(VReg register) {
        Operation vector = register.definedBy(G_BUILD_VECTOR);
        if (vector != null) {
            MachineOperand.Imm first = constant(vector.reg(1));
            for (int i = 2; first != null && i < vector.operandCount(); i++) {
                first = isConstant(vector.reg(i), first.value()) ? first : null;
            }
            return first;
        }
        Operation definition = register.definedBy(G_CONSTANT);
        return definition != null && definition.operand(1) instanceof MachineOperand.Imm value ? value : null;
    }

    private static boolean isConstant(VReg register, long expected) {
        MachineOperand.Imm value = constant(register);
        return value != null && value.value() == expected;
    }

    private static long unsigned(long value, LLT type) {
        return value & (-1L >>> -type.element().bits());
    }

    /** Exchanges the targets of a {@code G_BRCOND} and the {@code G_BR} after it, if that saves a negation. */
    public static void branchOnUninverted(Operation branch, Operation otherwise) {
        Operation not = branch.reg(0).definedBy(G_XOR);

        if (not != null && isConstant(not.reg(2), -1)) {
            MachineBasicBlock taken = branch.block(1);
            branch.setOperand(0, not.reg(1));
            branch.setOperand(1, otherwise.block(0));
            otherwise.setOperand(0, taken);
        }
    }

    private @Nullable VReg simplify(Operation instr, LLT type) {
        return switch (instr.opcode()) {
            case G_ADD, G_SUB, G_MUL, G_AND, G_OR, G_XOR, G_SHL, G_LSHR, G_ASHR, G_UDIV, G_UREM, G_SDIV, G_SREM ->
                arithmetic(instr, type);
            case G_ZEXT, G_SEXT, G_ANYEXT, G_TRUNC -> resize(instr.opcode(), type, instr.reg(1));
            case G_ABS -> distance(instr.reg(1));
            case G_ICMP -> compare(instr.condition(1), instr.reg(2), instr.reg(3));
            case G_SELECT -> select(instr.reg(1), instr.reg(2), instr.reg(3));
            default -> null;
        };
    }

    /** The distance of two vectors of bytes is a vector of bytes, and is cheaper to find before they are extended. */
    private @Nullable VReg distance(VReg difference) {
        Operation subtraction = difference.useCount() == 1 ? difference.definedBy(G_SUB) : null;
        Operation left = subtraction == null ? null : subtraction.reg(1).definedBy(G_ZEXT);
        Operation right = subtraction == null ? null : subtraction.reg(2).definedBy(G_ZEXT);
        if (left == null || right == null || !difference.type().isVector()) {
            return null;
        }
        VReg one = left.reg(1);
        VReg other = right.reg(1);
        return one.type() == other.type()
                        && one.type().element() == LLT.S8
                        && legality.isLegal(G_UMAX, LLT.vector(16, LLT.S8))
                ? builder.resize(
                        G_ZEXT,
                        difference.type(),
                        builder.sub(builder.binary(G_UMAX, one, other), builder.binary(G_UMIN, one, other)))
                : null;
    }

    /** Puts a constant on the right, and prefers zero to its neighbours. */
    private @Nullable VReg compare(Condition condition, VReg left, VReg right) {
        if (constant(left) != null && constant(right) == null) {
            return builder.compare(condition.swapped(), right, left);
        }
        Operation widened = condition.isEquality() && isConstant(right, 0) ? left.definedBy(G_ZEXT) : null;
        Operation test =
                widened == null || left.useCount() > 1 ? null : widened.reg(1).definedBy(G_ICMP);
        if (test != null && left.type().isScalar() && test.reg(0).useCount() == 1) {
            Condition inner = test.condition(1);
            return builder.compare(condition == Condition.NE ? inner : inner.inverse(), test.reg(2), test.reg(3));
        }
        if (!left.type().isScalar() || left.type().bits() == 1 || left.type().bits() > Long.SIZE) {
            return null;
        }
        return condition == Condition.SGT && isConstant(right, -1)
                ? builder.compare(Condition.SGE, left, 0)
                : condition == Condition.SLT && isConstant(right, 1) ? builder.compare(Condition.SLE, left, 0) : null;
    }

    /** The low bits of a value, with its last operation done in their type if that has no other use; else null. */
    private @Nullable VReg narrowed(LLT type, VReg value) {
        Operation operation = value.definition();
        if (operation == null
                || !type.isScalar()
                || value.useCount() != 1
                || operation.useCount() != 2
                || type.bits() < Integer.SIZE) {
            return null;
        }
        Opcode opcode = operation.opcode();
        boolean narrows = (opcode == G_ADD || opcode == G_MUL || opcode == G_AND || opcode == G_OR || opcode == G_XOR)
                && legality.isLegal(opcode, type);
        MachineOperand.Imm constant = narrows ? constant(operation.reg(2)) : null;
        return constant == null
                ? null
                : builder.binary(opcode, builder.resize(G_TRUNC, type, operation.reg(1)), constant.value());
    }

    private @Nullable VReg select(VReg condition, VReg ifTrue, VReg ifFalse) {
        if (constant(condition) != null) {
            return isConstant(condition, 0) ? ifFalse : ifTrue;
        }
        if (ifTrue.type() != LLT.S1) {
            return null;
        }
        return isConstant(ifFalse, 0)
                ? builder.and(condition, ifTrue)
                : isConstant(ifTrue, -1) ? builder.or(condition, ifFalse) : null;
    }

    private @Nullable VReg resize(Opcode opcode, LLT type, VReg source) {
        MachineOperand.Imm value = constant(source);
        if (value != null) {
            return builder.constant(type, opcode == G_ZEXT ? unsigned(value.value(), source.type()) : value.value());
        }
        Operation inner = source.definition();
        if (opcode == G_TRUNC && (inner == null || (inner.opcode() != G_ZEXT && inner.opcode() != G_SEXT))) {
            return narrowed(type, source);
        }
        if (inner == null
                || (inner.opcode() != G_ZEXT && inner.opcode() != G_SEXT)
                || (opcode == G_ZEXT && inner.opcode() == G_SEXT)) {
            return null;
        }
        return builder.resize(inner.opcode(), type, inner.reg(1));
    }

    private @Nullable VReg arithmetic(Operation instr, LLT type) {
        if (instr.is(InstrDesc.Trait.COMMUTATIVE) && constant(instr.reg(1)) != null) {
            instr.swapOperands(1, 2);
        }
        MachineOperand.Imm constant = constant(instr.reg(2));
        if (constant == null) {
            VReg sum = instr.opcode() == G_ADD ? regroup(instr.reg(1), instr.reg(2)) : null;
            return sum != null || instr.opcode() != G_ADD ? sum : regroup(instr.reg(2), instr.reg(1));
        }
        Opcode opcode = instr.opcode();
        VReg value = instr.reg(1);
        long signed = constant.value();
        MachineOperand.Imm known = constant(value);
        if (known != null && (opcode == G_ADD || opcode == G_MUL)) {
            return builder.constant(type, opcode == G_ADD ? known.value() + signed : known.value() * signed);
        }
        long unsigned = unsigned(signed, type);
        int log2 = Long.bitCount(unsigned) == 1 ? Long.numberOfTrailingZeros(unsigned) : -1;
        return switch (opcode) {
            case G_SUB -> signed == 0 ? value : builder.binary(G_ADD, value, -signed);
            case G_AND -> {
                VReg low = signed == 0xFFFF_FFFFL && type.isScalar() ? narrowed(LLT.S32, value) : null;
                yield low != null ? builder.resize(G_ZEXT, type, low) : signed == -1 ? value : null;
            }
            case G_MUL -> signed == 0 ? instr.reg(2) : log2 >= 0 ? builder.shl(value, log2) : product(value, unsigned);
            case G_UDIV, G_UREM, G_SDIV, G_SREM -> {
                if (log2 >= 0 && opcode == G_UREM) {
                    yield builder.binary(G_AND, value, unsigned - 1);
                }
                VReg quotient = quotient(opcode == G_SDIV || opcode == G_SREM, value, signed, log2);
                yield quotient == null || opcode == G_UDIV || opcode == G_SDIV
                        ? quotient
                        : builder.sub(value, builder.binary(G_MUL, quotient, signed));
            }
            default -> signed == 0 ? value : null;
        };
    }

    /** In {@code x + (x << k) + y}, as a hash function has it, the first addition need not wait for the shift. */
    private @Nullable VReg regroup(VReg product, VReg term) {
        Operation sum = product.useCount() == 1 && product.type().isScalar() ? product.definedBy(G_ADD) : null;
        Operation shift = sum == null ? null : sum.reg(2).definedBy(G_SHL);
        MachineOperand.Imm amount = shift == null ? null : constant(shift.reg(2));
        return sum != null && shift != null && amount != null && amount.value() > 3 && shift.reg(1) == sum.reg(1)
                ? builder.add(builder.add(term, sum.reg(1)), builder.binary(G_SHL, sum.reg(1), amount.value()))
                : null;
    }

    /** A shift and an addition are quicker than a multiplication, where each is one instruction. */
    private @Nullable VReg product(VReg value, long factor) {
        LLT type = value.type();
        if (factor <= 2
                || !type.isScalar()
                || type.bits() < Integer.SIZE
                || factor >= 1L << (type.bits() - 2)
                || !legality.isLegal(G_SHL, type)) {
            return null;
        }
        int zeros = Long.numberOfTrailingZeros(factor);
        long odd = factor >>> zeros;
        if (Long.bitCount(odd) == 2 && (zeros == 0 || odd <= 9)) {
            return builder.shl(builder.add(value, builder.shl(value, Long.numberOfTrailingZeros(odd - 1))), zeros);
        }
        return Long.bitCount(factor + 1) == 1 ? builder.sub(builder.shl(value, Long.bitCount(factor)), value) : null;
    }

    private boolean hasHighProduct(LLT type) {
        return type.bits() > 1
                && (legality.isLegal(G_UMULH, type)
                        || (type.bits() <= Integer.SIZE
                                && legality.isLegal(
                                        G_MUL, LLT.scalar(type.bits() <= Short.SIZE ? Integer.SIZE : Long.SIZE))));
    }

    private @Nullable VReg quotient(boolean signed, VReg value, long divisor, int log2) {
        if (!signed && log2 >= 0) {
            return builder.lshr(value, log2);
        }
        if (divisor == 0 || !hasHighProduct(value.type().element())) {
            return null;
        }
        return signed
                ? DivisionByConstant.signed(builder, value, divisor)
                : DivisionByConstant.unsigned(builder, value, divisor);
    }
}
