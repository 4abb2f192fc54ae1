package dev.jisel.mir.verifier;

import dev.jisel.ir.Limits;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MemoryAccess;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.Register;
import dev.jisel.mir.VReg;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks the types of a generic instruction whose operands are right in number and kind. */
final class TypeRules {
    private static final int ALL_FLOAT_CLASSES = 0x3FF;

    private TypeRules() {}

    static @Nullable String fault(MachineInstr instr, LLT pointer) {
        if (instr.is(InstrDesc.Trait.SITE)) {
            return null; // A live value may have any type.
        }
        for (int i = 0; i < instr.operandCount(); i++) {
            String fault = instr.operand(i) instanceof Register register ? registerFault(instr, i, register) : null;
            if (fault != null) {
                return "operand " + i + " must be " + fault;
            }
        }
        LLT first = instr.typeAt(0);
        return first == null ? null : fault(instr, first, Objects.requireNonNullElse(instr.typeAt(1), first), pointer);
    }

    private static @Nullable String registerFault(MachineInstr instr, int index, Register register) {
        int typeIndex = instr.info(index).typeIndex();
        if (typeIndex < 0 && (instr.is(InstrDesc.Trait.CALL) || instr.is(InstrDesc.Trait.RETURN))) {
            return register instanceof PhysReg ? null : "a physical register";
        }
        if (!(register instanceof VReg virtual)) {
            return "a virtual register";
        }
        // Variadic uses have the type of the phi, or else that of the first use.
        LLT expected = instr.typeAt(typeIndex >= 0 ? typeIndex : instr.isPhi() ? 0 : 1);
        return virtual.type() == expected ? null : "of type " + expected + ", not " + virtual.type();
    }

    /** The types {@code a} and {@code b} are those with index 0 and 1. */
    private static @Nullable String fault(MachineInstr instr, LLT a, LLT b, LLT pointer) {
        boolean lanes = a.length() == b.length();
        boolean integers = lanes && isInteger(a) && isInteger(b);
        boolean floats = lanes && isFloat(a) && isFloat(b);
        return switch (instr.opcode()) {
            case G_IMPLICIT_DEF, G_PHI, G_FREEZE -> null;
            case G_CONSTANT ->
                a.isScalar() || a.isPointer() ? constantFault(instr, a) : "it must give an integer or a pointer";
            case G_FCONSTANT -> a.isFloat() ? constantFault(instr, a) : "it must give a float";
            case G_FRAME_INDEX, G_GLOBAL_VALUE, G_STACKSAVE, G_STACKRESTORE, G_BRINDIRECT, G_CALL, G_TAIL_CALL ->
                need(a.isPointer(), "the address must be a pointer");
            case G_SELECT ->
                need(
                        isInteger(b) && (lanes || b.isScalar()),
                        "the condition must be one boolean, or one for each lane");
            case G_ATOMIC_CMPXCHG,
                    G_ATOMICRMW_XCHG,
                    G_ATOMICRMW_ADD,
                    G_ATOMICRMW_AND,
                    G_ATOMICRMW_OR,
                    G_ATOMICRMW_XOR ->
                need(a.isScalar() && b.isPointer(), "it must update an integer through a pointer");
            case G_COMPARE_MASK ->
                need(
                        lanes && isInteger(a) && a.bits() == b.bits(),
                        "it must give integers as wide as the lanes that it compares");
            case G_SIGN_BITS ->
                need(a.isScalar() && a.bits() >= b.length(), "it must give an integer with a bit for each lane");
            case G_BRCOND -> need(a.isScalar(), "the condition must be an integer");
            case G_BRJT ->
                need(a.isScalar() && a.bits() == pointer.bits(), "the index must be an integer as wide as a pointer");
            case G_ICMP ->
                need(
                        lanes
                                && isInteger(a)
                                && !isFloat(b)
                                && !instr.condition(1).isFloat(),
                        "it must compare integers or pointers by an integer predicate, with a boolean for each lane");
            case G_FCMP ->
                need(
                        lanes
                                && isInteger(a)
                                && isFloat(b)
                                && instr.condition(1).isFloat(),
                        "it must compare floats by a float predicate, with a boolean for each lane");
            case G_BSWAP -> need(integers && a.element().bits() % 8 == 0, "it takes integers of whole bytes");
            case G_ANYEXT, G_ZEXT, G_SEXT -> need(integers && a.bits() > b.bits(), "it must make integers wider");
            case G_TRUNC -> need(integers && a.bits() < b.bits(), "it must make integers narrower");
            case G_SEXT_INREG ->
                need(
                        integers && within(instr, 2, 1, a.element().bits()),
                        "it must extend some of the bits of an integer");
            case G_BITCAST ->
                need(
                        a.bits() == b.bits() && !isPointer(a) && !isPointer(b),
                        "the types must be of one size, and hold no pointers");
            case G_PTRTOINT ->
                need(
                        lanes && isInteger(a) && isPointer(b) && a.bits() == b.bits(),
                        "it must turn a pointer into an integer of its width");
            case G_INTTOPTR, G_PTR_ADD ->
                need(
                        lanes && isPointer(a) && isInteger(b) && a.bits() == b.bits(),
                        "it must give a pointer, from an integer of its width");
            case G_MERGE_VALUES ->
                need(
                        a.isScalar() && b.isScalar() && joins(a, b, instr.useCount()),
                        "the parts must be integers that add up to the result");
            case G_UNMERGE_VALUES ->
                need(
                        (b.isVector() ? a.element() == b.element() : a.isScalar() && b.isScalar())
                                && joins(b, a, instr.defCount()),
                        "the results must be parts that add up to the integer or vector");
            case G_BUILD_VECTOR ->
                need(
                        a.isVector() && b == a.element() && joins(a, b, instr.useCount()),
                        "it needs one element for each lane of a vector");
            case G_CONCAT_VECTORS ->
                need(
                        b.isVector() && a.element() == b.element() && joins(a, b, instr.useCount()),
                        "the parts must be vectors that add up to the result");
            case G_EXTRACT_VECTOR_ELT ->
                need(
                        b.isVector() && a == b.element() && instr.reg(2).type().isScalar(),
                        "it must give an element of a vector, at an integer index");
            case G_INSERT_VECTOR_ELT ->
                need(
                        a.isVector() && b == a.element() && instr.reg(3).type().isScalar(),
                        "it must set an element of a vector, at an integer index");
            case G_FADD,
                    G_FSUB,
                    G_FMUL,
                    G_FDIV,
                    G_FREM,
                    G_FMA,
                    G_FNEG,
                    G_FABS,
                    G_FCOPYSIGN,
                    G_FSQRT,
                    G_FMINNUM,
                    G_FMAXNUM,
                    G_FMINIMUM,
                    G_FMAXIMUM,
                    G_FFLOOR,
                    G_FCEIL,
                    G_INTRINSIC_TRUNC,
                    G_INTRINSIC_ROUND,
                    G_INTRINSIC_ROUNDEVEN,
                    G_FRINT,
                    G_FNEARBYINT -> need(floats, "it takes floats");
            case G_IS_FPCLASS ->
                need(
                        lanes && isInteger(a) && isFloat(b) && within(instr, 2, 0, ALL_FLOAT_CLASSES),
                        "it must test floats against a mask of 10 bits");
            case G_FPEXT -> need(floats && a.bits() > b.bits(), "it must make floats wider");
            case G_FPTRUNC -> need(floats && a.bits() < b.bits(), "it must make floats narrower");
            case G_FPTOSI, G_FPTOUI, G_FPTOSI_SAT, G_FPTOUI_SAT ->
                need(lanes && isInteger(a) && isFloat(b), "it must turn floats into integers");
            case G_SITOFP, G_UITOFP -> need(lanes && isFloat(a) && isInteger(b), "it must turn integers into floats");
            case G_LOAD, G_ZEXTLOAD, G_SEXTLOAD, G_STORE ->
                b.isPointer() ? accessFault(instr, a) : "the address must be a pointer";
            case G_DYN_STACKALLOC ->
                need(
                        a.isPointer()
                                && b.isScalar()
                                && within(instr, 2, 1, Limits.ALIGNMENT)
                                && Long.bitCount(instr.imm(2)) == 1,
                        "it must give a pointer, from an integer and a power of two");
            default -> need(integers, "it takes integers");
        };
    }

    private static @Nullable String constantFault(MachineInstr instr, LLT type) {
        return instr.wideImm(1).bitLength() < type.bits()
                ? null
                : "the value must be sign-extended from " + type.bits() + " bits";
    }

    private static @Nullable String accessFault(MachineInstr instr, LLT value) {
        MemoryAccess access = instr.access();
        long bits = 8L * access.bytes();
        if (bits <= 0 || Integer.bitCount(access.alignment()) != 1) {
            return "the access needs a size, and a power of two as its alignment";
        }
        if (bits > value.bits()) {
            return "the access is wider than the value";
        }
        boolean extending = instr.opcode() == Opcode.G_ZEXTLOAD || instr.opcode() == Opcode.G_SEXTLOAD;
        return need(
                value.isScalar() || (bits == value.bits() && !extending),
                "only an integer can be extended, or be wider than the access");
    }

    private static @Nullable String need(boolean holds, String fault) {
        return holds ? null : fault;
    }

    private static boolean within(MachineInstr instr, int index, long least, long most) {
        return instr.operand(index) instanceof MachineOperand.Imm imm && imm.value() >= least && imm.value() <= most;
    }

    private static boolean joins(LLT whole, LLT part, int count) {
        return whole.bits() == (long) part.bits() * count;
    }

    private static boolean isInteger(LLT type) {
        return type.element().isScalar();
    }

    private static boolean isFloat(LLT type) {
        return type.element().isFloat();
    }

    private static boolean isPointer(LLT type) {
        return type.element().isPointer();
    }
}
