package dev.jisel.mir;

import static dev.jisel.mir.Opcode.G_ADD;
import static dev.jisel.mir.Opcode.G_AND;
import static dev.jisel.mir.Opcode.G_ASHR;
import static dev.jisel.mir.Opcode.G_BITCAST;
import static dev.jisel.mir.Opcode.G_BUILD_VECTOR;
import static dev.jisel.mir.Opcode.G_CONSTANT;
import static dev.jisel.mir.Opcode.G_FCMP;
import static dev.jisel.mir.Opcode.G_FCONSTANT;
import static dev.jisel.mir.Opcode.G_ICMP;
import static dev.jisel.mir.Opcode.G_IMPLICIT_DEF;
import static dev.jisel.mir.Opcode.G_INTTOPTR;
import static dev.jisel.mir.Opcode.G_LSHR;
import static dev.jisel.mir.Opcode.G_MUL;
import static dev.jisel.mir.Opcode.G_OR;
import static dev.jisel.mir.Opcode.G_PTRTOINT;
import static dev.jisel.mir.Opcode.G_PTR_ADD;
import static dev.jisel.mir.Opcode.G_SELECT;
import static dev.jisel.mir.Opcode.G_SHL;
import static dev.jisel.mir.Opcode.G_SUB;
import static dev.jisel.mir.Opcode.G_TRUNC;
import static dev.jisel.mir.Opcode.G_XOR;

import dev.jisel.ir.Condition;
import dev.jisel.mir.MachineOperand.Imm;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Builds pure generic operations. Arithmetic recipes are written against this interface, so that any selector that
 * implements its two abstract methods can use them.
 */
public interface OperationBuilder {
    /** Builds an operation with one result. */
    VReg build(Opcode opcode, LLT type, MachineOperand... uses);

    /** Builds an operation with several results. */
    VReg[] build(Opcode opcode, List<LLT> types, MachineOperand... uses);

    /** The low bits of the value as a constant of any type: a float's bit pattern, or each lane of a vector. */
    default VReg constant(LLT type, long value) {
        if (type.isVector()) {
            return splat(type, constant(type.element(), value));
        }
        int unused = Math.max(0, 64 - type.bits());
        return build(type.isFloat() ? G_FCONSTANT : G_CONSTANT, type, Imm.of(value << unused >> unused));
    }

    default VReg constant(LLT type, BigInteger value) {
        if (type.isVector()) {
            return splat(type, constant(type.element(), value));
        }
        BigInteger modulus = BigInteger.ONE.shiftLeft(type.bits());
        BigInteger low = value.and(modulus.subtract(BigInteger.ONE));
        BigInteger signed = low.testBit(type.bits() - 1) ? low.subtract(modulus) : low;
        return signed.bitLength() < 64
                ? constant(type, signed.longValue())
                : build(type.isFloat() ? G_FCONSTANT : G_CONSTANT, type, new MachineOperand.WideImm(signed));
    }

    default VReg undefined(LLT type) {
        return build(G_IMPLICIT_DEF, type);
    }

    default VReg splat(LLT type, VReg element) {
        MachineOperand[] lanes = new MachineOperand[type.length()];
        Arrays.fill(lanes, element);
        return type.isVector() ? build(G_BUILD_VECTOR, type, lanes) : element;
    }

    default VReg unary(Opcode opcode, VReg value) {
        return build(opcode, value.type(), value);
    }

    default VReg binary(Opcode opcode, VReg left, VReg right) {
        return build(opcode, left.type(), left, right);
    }

    default VReg binary(Opcode opcode, VReg left, long right) {
        return binary(opcode, left, constant(left.type(), right));
    }

    default VReg add(VReg left, VReg right) {
        return binary(G_ADD, left, right);
    }

    default VReg sub(VReg left, VReg right) {
        return binary(G_SUB, left, right);
    }

    default VReg mul(VReg left, VReg right) {
        return binary(G_MUL, left, right);
    }

    default VReg and(VReg left, VReg right) {
        return binary(G_AND, left, right);
    }

    default VReg or(VReg left, VReg right) {
        return binary(G_OR, left, right);
    }

    default VReg xor(VReg left, VReg right) {
        return binary(G_XOR, left, right);
    }

    default VReg not(VReg value) {
        return binary(G_XOR, value, -1);
    }

    default VReg negate(VReg value) {
        return sub(constant(value.type(), 0), value);
    }

    default VReg shl(VReg value, int amount) {
        return amount == 0 ? value : binary(G_SHL, value, amount);
    }

    default VReg lshr(VReg value, int amount) {
        return amount == 0 ? value : binary(G_LSHR, value, amount);
    }

    default VReg ashr(VReg value, int amount) {
        return amount == 0 ? value : binary(G_ASHR, value, amount);
    }

    /** An integer or float comparison with an {@code s1} result for each lane. */
    default VReg compare(Condition condition, VReg left, VReg right) {
        return build(
                condition.isFloat() ? G_FCMP : G_ICMP,
                left.type().withElement(LLT.S1),
                new MachineOperand.Cond(condition),
                left,
                right);
    }

    default VReg compare(Condition condition, VReg left, long right) {
        return compare(condition, left, constant(left.type(), right));
    }

    default VReg select(VReg condition, VReg ifTrue, VReg ifFalse) {
        return build(G_SELECT, ifTrue.type(), condition, ifTrue, ifFalse);
    }

    /** Brings an integer to another width: by the given extension, by truncation, or by doing nothing. */
    default VReg resize(Opcode extension, LLT type, VReg value) {
        return type == value.type()
                ? value
                : build(type.bits() < value.type().bits() ? G_TRUNC : extension, type, value);
    }

    /** The same bits as another type of the same size, pointers included. */
    default VReg reinterpret(LLT type, VReg value) {
        LLT from = value.type();
        if (from == type) {
            return value;
        }
        if (from.element().isPointer()) {
            return reinterpret(
                    type, build(G_PTRTOINT, from.withElement(from.element().asScalar()), value));
        }
        if (type.element().isPointer()) {
            return build(
                    G_INTTOPTR,
                    type,
                    reinterpret(type.withElement(type.element().asScalar()), value));
        }
        return build(G_BITCAST, type, value);
    }

    /** The address that lies a number of bytes after another. */
    default VReg offset(VReg address, long bytes) {
        LLT type = address.type();
        Operation sum = bytes == 0 ? null : address.definedBy(G_PTR_ADD);
        Operation distance = sum == null ? null : sum.reg(2).definedBy(G_CONSTANT);
        if (sum != null && distance != null && distance.operand(1) instanceof Imm earlier) {
            return offset(sum.reg(1), earlier.value() + bytes);
        }
        return bytes == 0
                ? address
                : build(
                        G_PTR_ADD,
                        type,
                        address,
                        constant(type.withElement(type.element().asScalar()), bytes));
    }

    /** Rounds an address up to a multiple of a power of two. */
    default VReg alignUp(VReg address, int alignment) {
        VReg number = reinterpret(address.type().asScalar(), address);
        return reinterpret(address.type(), binary(G_AND, binary(G_ADD, number, alignment - 1L), -alignment));
    }

    /** Splits an integer or a vector into equal parts, low part first. */
    default VReg[] unmerge(LLT part, VReg value) {
        return part == value.type()
                ? new VReg[] {value}
                : build(
                        Opcode.G_UNMERGE_VALUES,
                        Collections.nCopies(value.type().bits() / part.bits(), part),
                        value);
    }

    /** The bits of a value of any type as integers, low part first. */
    default VReg[] toParts(LLT part, VReg value) {
        return unmerge(part, reinterpret(value.type().asScalar(), value));
    }

    /** The value of any type that has the bits of these integers, low part first. */
    default VReg fromParts(LLT type, VReg... parts) {
        return reinterpret(type, merge(type.asScalar(), parts));
    }

    /** Joins equal parts into an integer or a vector, low part first. */
    default VReg merge(LLT type, VReg... parts) {
        if (parts.length == 1) {
            return parts[0];
        }
        Opcode opcode = !type.isVector()
                ? Opcode.G_MERGE_VALUES
                : parts[0].type().isVector() ? Opcode.G_CONCAT_VECTORS : G_BUILD_VECTOR;
        return build(opcode, type, Arrays.copyOf(parts, parts.length, MachineOperand[].class));
    }
}
