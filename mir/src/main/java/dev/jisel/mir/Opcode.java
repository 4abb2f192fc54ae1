package dev.jisel.mir;

import static dev.jisel.mir.InstrDesc.Trait.BARRIER;
import static dev.jisel.mir.InstrDesc.Trait.CALL;
import static dev.jisel.mir.InstrDesc.Trait.COMMUTATIVE;
import static dev.jisel.mir.InstrDesc.Trait.LOADS;
import static dev.jisel.mir.InstrDesc.Trait.REMATERIALIZABLE;
import static dev.jisel.mir.InstrDesc.Trait.RETURN;
import static dev.jisel.mir.InstrDesc.Trait.SIDE_EFFECTS;
import static dev.jisel.mir.InstrDesc.Trait.SITE;
import static dev.jisel.mir.InstrDesc.Trait.STORES;
import static dev.jisel.mir.InstrDesc.Trait.TERMINATOR;
import static dev.jisel.mir.InstrDesc.Trait.VARIADIC_DEFS;
import static dev.jisel.mir.InstrDesc.Trait.VARIADIC_USES;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * The opcodes that all targets share. Generic ones start with {@code G_} and are gone after selection.
 *
 * <p>Each has a shape: its results, {@code =}, its uses. A digit is a register and its type index, {@code r} a register
 * of any type, {@code i} an immediate, {@code c} a condition, {@code b} a block, {@code s} a symbol, {@code a} an
 * immediate or a symbol, {@code o} a stack object and {@code j} a jump table. Arithmetic applies to vectors lane by
 * lane.
 *
 * <p>A boolean (the result of a comparison, a carry, a condition) starts as {@code s1}. A wider one is 0 or 1.
 */
public enum Opcode {
    /** Stands for every instruction that a target describes. */
    TARGET("="),
    /** Between virtual registers of one size, or to or from the low bits of a physical register. */
    COPY("r=r"),
    /** A value and a block for each predecessor. */
    PHI("r=", VARIADIC_USES),
    IMPLICIT_DEF("r=", REMATERIALIZABLE),
    /** Opens a call sequence that needs this many bytes for arguments on the stack. */
    ADJCALLSTACKDOWN("=i", SIDE_EFFECTS),
    ADJCALLSTACKUP("=i", SIDE_EFFECTS),
    /** Emits nothing, but no access to memory moves across it. */
    MEMBARRIER("=", SIDE_EFFECTS),
    /**
     * Makes the last call in its block unwind to the block's last successor, and adds a {@link Clause} to what is taken
     * there: its rank, the number of a type, and that type.
     */
    EH_CLAUSE("=iia", SIDE_EFFECTS),
    /** The name of the symbol is the text. The results are physical registers, and the further uses such or stack objects. */
    INLINEASM("=s", SIDE_EFFECTS, VARIADIC_DEFS, VARIADIC_USES),
    /** Records where values are. {@link Site} describes the operands. */
    STACKMAP("=iiaii", SITE, SIDE_EFFECTS, VARIADIC_USES),
    /** A stack map, and room for a call in the C convention. */
    PATCHPOINT("=iiaii", SITE, CALL, SIDE_EFFECTS, VARIADIC_DEFS, VARIADIC_USES),
    /** A stack map, and room for a call that takes its arguments wherever they are and preserves all registers. */
    PATCHPOINT_ANYREG("=iiaii", SITE, SIDE_EFFECTS, VARIADIC_DEFS, VARIADIC_USES),
    /** This many bytes of instructions that do nothing. */
    NOPS("=i", SIDE_EFFECTS),
    /** From here on, the canonical frame address is this register plus this offset. */
    CFI_DEF_CFA("=ri", SIDE_EFFECTS),
    /** From here on, the caller's value of this register lies at this offset from the canonical frame address. */
    CFI_OFFSET("=ri", SIDE_EFFECTS),
    /** From here on, this register holds the caller's value again. */
    CFI_RESTORE("=r", SIDE_EFFECTS),
    CFI_REMEMBER_STATE("=", SIDE_EFFECTS),
    CFI_RESTORE_STATE("=", SIDE_EFFECTS),
    /** From here on, the return address carries a signature if it did not, and else no longer does. */
    CFI_NEGATE_RA_STATE("=", SIDE_EFFECTS),

    G_IMPLICIT_DEF("0="),
    /** An integer or a pointer. */
    G_CONSTANT("0=i"),
    /** The immediate is the bit pattern, as the integer constant of the same width would have it. */
    G_FCONSTANT("0=i"),
    G_FRAME_INDEX("0=o"),
    /** The address of a symbol: a global, a block whose address is taken, or an entry of the constant pool. */
    G_GLOBAL_VALUE("0=s"),
    /** A value and a block for each predecessor. */
    G_PHI("0=", VARIADIC_USES),
    G_FREEZE("0=0"),
    G_SELECT("0=100"),

    G_ADD("0=00", COMMUTATIVE),
    G_SUB("0=00"),
    G_MUL("0=00", COMMUTATIVE),
    G_SDIV("0=00"),
    G_UDIV("0=00"),
    G_SREM("0=00"),
    G_UREM("0=00"),
    G_SMULH("0=00", COMMUTATIVE),
    G_UMULH("0=00", COMMUTATIVE),
    G_AND("0=00", COMMUTATIVE),
    G_OR("0=00", COMMUTATIVE),
    G_XOR("0=00", COMMUTATIVE),
    /** As in all shifts, the amount has the type of the value; one that reaches the width gives an undefined value. */
    G_SHL("0=00"),
    G_LSHR("0=00"),
    G_ASHR("0=00"),
    /** As in all funnel shifts and rotations, the amount counts modulo the width. */
    G_FSHL("0=000"),
    G_FSHR("0=000"),
    G_ROTL("0=00"),
    G_ROTR("0=00"),
    G_SMIN("0=00", COMMUTATIVE),
    G_SMAX("0=00", COMMUTATIVE),
    G_UMIN("0=00", COMMUTATIVE),
    G_UMAX("0=00", COMMUTATIVE),
    G_ABS("0=0"),
    G_UADDO("01=00", COMMUTATIVE),
    G_USUBO("01=00"),
    G_SADDO("01=00", COMMUTATIVE),
    G_SSUBO("01=00"),
    G_UADDE("01=001"),
    G_USUBE("01=001"),
    G_UMULO("01=00", COMMUTATIVE),
    G_SMULO("01=00", COMMUTATIVE),
    G_UADDSAT("0=00", COMMUTATIVE),
    G_SADDSAT("0=00", COMMUTATIVE),
    G_USUBSAT("0=00"),
    G_SSUBSAT("0=00"),
    G_USHLSAT("0=00"),
    G_SSHLSAT("0=00"),
    G_CTLZ("0=0"),
    G_CTLZ_ZERO_UNDEF("0=0"),
    G_CTTZ("0=0"),
    G_CTTZ_ZERO_UNDEF("0=0"),
    G_CTPOP("0=0"),
    G_BSWAP("0=0"),
    G_BITREVERSE("0=0"),
    /** Compares integers or pointers. */
    G_ICMP("0=c11"),

    G_ANYEXT("0=1"),
    G_ZEXT("0=1"),
    G_SEXT("0=1"),
    G_TRUNC("0=1"),
    /** Sign-extends this many low bits. */
    G_SEXT_INREG("0=0i"),
    /** Between types of one size, neither of them with pointers. Lane 0 of a vector is the low bits. */
    G_BITCAST("0=1"),
    /** Like its reverse, this keeps the width. */
    G_PTRTOINT("0=1"),
    G_INTTOPTR("0=1"),
    /** The offset is as wide as the pointer. */
    G_PTR_ADD("0=01"),
    /** Joins integers of one type, low part first. */
    G_MERGE_VALUES("0=1", VARIADIC_USES),
    /** Splits an integer into integers, or a vector into its elements or into shorter vectors, low part first. */
    G_UNMERGE_VALUES("0=1", VARIADIC_DEFS),
    G_BUILD_VECTOR("0=1", VARIADIC_USES),
    G_CONCAT_VECTORS("0=1", VARIADIC_USES),
    /** An index out of range gives an undefined value. */
    G_EXTRACT_VECTOR_ELT("0=12"),
    G_INSERT_VECTOR_ELT("0=012"),

    /** Compares vectors. Each lane of the result is as wide as theirs, and is all zeros or all ones. */
    G_COMPARE_MASK("0=c11"),
    /** The sign bit of each lane, in the low bits of an integer whose other bits are zero. */
    G_SIGN_BITS("0=1"),

    G_FADD("0=00", COMMUTATIVE),
    G_FSUB("0=00"),
    G_FMUL("0=00", COMMUTATIVE),
    G_FDIV("0=00"),
    G_FREM("0=00"),
    G_FMA("0=000"),
    G_FNEG("0=0"),
    G_FABS("0=0"),
    G_FCOPYSIGN("0=00"),
    G_FSQRT("0=0"),
    G_FMINNUM("0=00"),
    G_FMAXNUM("0=00"),
    G_FMINIMUM("0=00"),
    G_FMAXIMUM("0=00"),
    G_FFLOOR("0=0"),
    G_FCEIL("0=0"),
    G_INTRINSIC_TRUNC("0=0"),
    G_INTRINSIC_ROUND("0=0"),
    G_INTRINSIC_ROUNDEVEN("0=0"),
    G_FRINT("0=0"),
    G_FNEARBYINT("0=0"),
    G_FCMP("0=c11"),
    /** The immediate is the mask of {@code llvm.is.fpclass}. */
    G_IS_FPCLASS("0=1i"),
    G_FPEXT("0=1"),
    G_FPTRUNC("0=1"),
    G_FPTOSI("0=1"),
    G_FPTOUI("0=1"),
    G_FPTOSI_SAT("0=1"),
    G_FPTOUI_SAT("0=1"),
    G_SITOFP("0=1"),
    G_UITOFP("0=1"),

    /** An access is never wider than the value. If it is narrower, the integer's other bits are undefined. */
    G_LOAD("0=1", LOADS),
    G_ZEXTLOAD("0=1", LOADS),
    G_SEXTLOAD("0=1", LOADS),
    /** The value, then the address. A narrower access stores the integer's low bytes. */
    G_STORE("=01", STORES),
    /** The immediate is the rank of an ordering. */
    G_FENCE("=i", SIDE_EFFECTS),
    /**
     * The address, the expected value and its replacement. Like each atomic update, it gives the old value and is
     * sequentially consistent.
     */
    G_ATOMIC_CMPXCHG("0=100", SIDE_EFFECTS),
    G_ATOMICRMW_XCHG("0=10", SIDE_EFFECTS),
    G_ATOMICRMW_ADD("0=10", SIDE_EFFECTS),
    G_ATOMICRMW_AND("0=10", SIDE_EFFECTS),
    G_ATOMICRMW_OR("0=10", SIDE_EFFECTS),
    G_ATOMICRMW_XOR("0=10", SIDE_EFFECTS),
    /** Reserves this many bytes of stack, at this alignment. */
    G_DYN_STACKALLOC("0=1i", SIDE_EFFECTS),
    G_STACKSAVE("0=", SIDE_EFFECTS),
    G_STACKRESTORE("=0", SIDE_EFFECTS),

    G_BR("=b", TERMINATOR, BARRIER),
    /** Branches if the boolean is true. A {@code G_BR} follows it. */
    G_BRCOND("=0b", TERMINATOR),
    G_BRINDIRECT("=0", TERMINATOR, BARRIER),
    /** Branches to an entry of the table. The index is in range, and as wide as a pointer. */
    G_BRJT("=0j", TERMINATOR, BARRIER),
    /** Calls an address. The results and the further uses are the physical registers that carry values. */
    G_CALL("=0", CALL, SIDE_EFFECTS, VARIADIC_DEFS, VARIADIC_USES),
    G_TAIL_CALL("=0", TERMINATOR, BARRIER, RETURN, VARIADIC_USES),
    /** The uses are the physical registers that carry the result. */
    G_RETURN("=", TERMINATOR, BARRIER, RETURN, VARIADIC_USES),
    G_STACKMAP("=iiaii", SITE, SIDE_EFFECTS, VARIADIC_USES),
    G_PATCHPOINT("=iiaii", SITE, CALL, SIDE_EFFECTS, VARIADIC_DEFS, VARIADIC_USES),
    G_PATCHPOINT_ANYREG("=iiaii", SITE, SIDE_EFFECTS, VARIADIC_DEFS, VARIADIC_USES),
    G_TRAP("=", SIDE_EFFECTS),
    G_DEBUGTRAP("=", SIDE_EFFECTS);

    private static final InstrDesc JUMPING_ASSEMBLY = new InstrDesc(
            "INLINEASM_BR",
            INLINEASM,
            List.of(OperandInfo.of(OperandInfo.Kind.SYMBOL)),
            Set.of(SIDE_EFFECTS, TERMINATOR, VARIADIC_DEFS, VARIADIC_USES),
            RegisterSet.NONE);

    @SuppressWarnings("ImmutableEnumChecker") // Only a target's subclass of InstrDesc could be mutable.
    private final InstrDesc desc;

    /** A byte for each type index, with its first operand or -1. */
    private final int typedOperands;

    Opcode(String shape, InstrDesc.Trait... traits) {
        List<OperandInfo> operands = new ArrayList<>();
        int results = shape.indexOf('=');
        String letters = shape.replace("=", "");
        this.typedOperands = (letters.indexOf('0') & 0xFF)
                | (letters.indexOf('1') & 0xFF) << 8
                | (letters.indexOf('2') & 0xFF) << 16
                | 0xFF << 24;
        for (int i = 0; i < letters.length(); i++) {
            char letter = letters.charAt(i);
            OperandInfo.Kind kind = switch (letter) {
                case 'i' -> OperandInfo.Kind.IMMEDIATE;
                case 'a' -> OperandInfo.Kind.IMMEDIATE_OR_SYMBOL;
                case 'c' -> OperandInfo.Kind.CONDITION;
                case 'b' -> OperandInfo.Kind.BLOCK;
                case 's' -> OperandInfo.Kind.SYMBOL;
                case 'o' -> OperandInfo.Kind.STACK_OBJECT;
                case 'j' -> OperandInfo.Kind.JUMP_TABLE;
                default -> i < results ? OperandInfo.Kind.DEF : OperandInfo.Kind.USE;
            };
            operands.add(new OperandInfo(kind, null, Character.digit(letter, 3), null, -1, false));
        }
        this.desc = new InstrDesc(name(), this, operands, Set.of(traits), RegisterSet.NONE);
    }

    /** The row of {@code asm goto}: an {@link #INLINEASM} that ends its block, and may jump to the successors' labels. */
    public static InstrDesc jumpingAssembly() {
        return JUMPING_ASSEMBLY;
    }

    public InstrDesc desc() {
        return desc;
    }

    public boolean isGeneric() {
        return ordinal() >= G_IMPLICIT_DEF.ordinal();
    }

    /** The first operand of the row with this type index, or -1 if there is none. */
    public int operandOfType(int typeIndex) {
        return (byte) (typedOperands >> (Byte.SIZE * typeIndex));
    }
}
