package dev.jisel.x86;

import static dev.jisel.mir.OperandInfo.Kind.*;
import static dev.jisel.x86.X86Registers.*;

import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.OperandInfo;
import dev.jisel.mir.Operation;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.SymbolRef;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The row of an instruction: operands, effects, assembly text and encoding. Operands are in Intel's order, so the text
 * lists them backwards.
 */
final class X86Row extends InstrDesc {
    /** Where an operand goes in the encoding. */
    enum Role {
        /** The reg field of ModRM. */
        REG,
        /** The r/m field of ModRM, as a register. */
        RM,
        /** Both fields of ModRM. */
        BOTH,
        /** The r/m field, as the four operands base, scale, index and displacement. */
        MEMORY,
        /** The low bits of the opcode. */
        IN_OPCODE,
        /** The low bits of the opcode, and the end of the mnemonic. */
        CONDITION,
        IMMEDIATE,
        /** An immediate that shrinks to a byte, with bit 1 set in the opcode, where it fits. */
        SHRINKING_IMMEDIATE,
        /** A block or a function, as a distance. */
        DESTINATION,
        /** In the text, but implied by the opcode. */
        IMPLIED,
        /** Neither in the text nor in the encoding. */
        HIDDEN
    }

    /** An operand; {@code bits} is the width of a general register's name, or of an immediate. */
    record Field(Role role, int bits, OperandInfo info) {}

    /**
     * The fixed parts of an encoding.
     *
     * @param prefix up to two bytes in front of REX, with the first in the high bits; or 0
     * @param opcode one byte, or two with the first in the high bits
     * @param digit the reg field of ModRM where no operand fills it
     * @param accumulatorOpcode the opcode of the shorter form for {@code rax} and an immediate, or 0
     */
    record Code(int prefix, boolean wide, int opcode, int digit, int accumulatorOpcode) {
        Code digit(int value) {
            return new Code(prefix, wide, opcode, value, accumulatorOpcode);
        }

        Code after(int outerPrefix) {
            return new Code(
                    prefix == 0 ? outerPrefix : prefix << 8 | outerPrefix, wide, opcode, digit, accumulatorOpcode);
        }

        Code accumulator(int value) {
            return new Code(prefix, wide, opcode, digit, value);
        }
    }

    private static final OperandInfo SCALE = OperandInfo.of(IMMEDIATE).within(1, 8);
    private static final OperandInfo DISPLACEMENT =
            OperandInfo.of(IMMEDIATE_OR_SYMBOL).signed(32);
    /** With the largest frame, this still fits 32 bits. */
    private static final OperandInfo.Range IN_FRAME = new OperandInfo.Range(-1 << 25, 1 << 25);

    private static final List<X86Row> ROWS = new ArrayList<>();

    static final Field MEMORY = new Field(Role.MEMORY, 64, OperandInfo.of(ADDRESS, GR64));
    static final Field TIED = new Field(Role.HIDDEN, 64, OperandInfo.use(GR64).tied(0));
    static final Field TIED_XMM =
            new Field(Role.HIDDEN, 128, OperandInfo.use(VR128).tied(0));
    static final Field CL = new Field(Role.IMPLIED, 8, OperandInfo.use(GR64).in(RCX));
    static final Field CC =
            new Field(Role.CONDITION, 0, OperandInfo.of(IMMEDIATE).within(0, 15));

    /** The text in front of the operands; an indirect branch has its star at the end. */
    final String mnemonic;

    final Code code;
    final Field[] fields;
    /** The row that reads this row's last register from memory. */
    @Nullable
    X86Row memoryForm;

    /** All bytes of a row that stands for several instructions; else null. */
    final byte @Nullable [] sequence;

    private X86Row(
            String name,
            String mnemonic,
            Code code,
            byte @Nullable [] sequence,
            Set<Trait> traits,
            List<PhysReg> clobbers,
            Field... fields) {
        super(name, operands(fields), traits, clobbers);
        this.sequence = sequence;
        this.mnemonic = mnemonic;
        this.code = code;
        this.fields = fields;
    }

    static X86Row row(String name, String mnemonic, Code code, Set<Trait> traits, Field... fields) {
        X86Row row = new X86Row(name, mnemonic, code, null, traits, List.of(), fields);
        ROWS.add(row);
        return row;
    }

    /** Instructions that never vary: their lines of text, and their bytes in hexadecimal. The operands are all hidden. */
    static X86Row sequence(
            String name, String lines, String bytes, Set<Trait> traits, List<PhysReg> clobbers, Field... fields) {
        X86Row row = new X86Row(
                name,
                lines.replace("\n", "\n\t"),
                code(0, 0),
                HexFormat.of().parseHex(bytes.replace(" ", "")),
                traits,
                clobbers,
                fields);
        ROWS.add(row);
        return row;
    }

    /** Every row, once the classes that declare them are initialised. */
    static List<X86Row> all() {
        return Holder.ALL;
    }

    private static final class Holder {
        static final List<X86Row> ALL = collect(
                X86Instructions.RET,
                SseInstructions.MOVAPS,
                X87Instructions.FCHS,
                SystemInstructions.MFENCE,
                Sequences.SETJMP,
                BranchTracking.ENDBR64,
                PackedInstructions.ALL_ONES);

        /** Naming one row of each class runs its initialiser. */
        private static List<X86Row> collect(X86Row... witnesses) {
            if (!ROWS.containsAll(List.of(witnesses))) {
                throw new IllegalStateException("a row is not registered");
            }
            return List.copyOf(ROWS);
        }
    }

    /** Adds the twin of this row that takes its r/m operand from memory, and lets spills be folded into it. */
    X86Row withMemoryForm(String name) {
        Field[] twin = fields.clone();
        for (int i = 0; i < twin.length; i++) {
            twin[i] = twin[i].role == Role.RM ? MEMORY : twin[i];
        }
        Set<Trait> traits = EnumSet.of(Trait.LOADS);
        for (Trait trait : Trait.values()) {
            if (is(trait) && trait != Trait.COMMUTATIVE) {
                traits.add(trait);
            }
        }
        memoryForm = row(name, mnemonic, code, traits, twin);
        return this;
    }

    X86Row fromMemory() {
        return Objects.requireNonNull(memoryForm);
    }

    @Override
    public @Nullable String fault(Operation instr) {
        int index = instr.defCount() - defCount();
        for (Field field : fields) {
            MachineOperand operand = index < 0 ? MachineOperand.Absent.NO_REGISTER : instr.operand(index);
            RegisterClass wanted = field.info.registerClass();
            String fault = field.role == Role.MEMORY
                    ? addressFault(instr, index)
                    : operand instanceof PhysReg register
                                    && wanted != null
                                    && !wanted.contains(register)
                                    && (register != X86Registers.RSP || wanted != GR64)
                            ? "operand " + index + " must be in class " + wanted
                            : operand instanceof MachineOperand.Imm number
                                            && code.wide()
                                            && field.bits == 32
                                            && number.value() > Integer.MAX_VALUE
                                    ? "the immediate is sign-extended from 32 bits"
                                    : null;
            if (fault != null) {
                return fault;
            }
            index += field.role == Role.MEMORY ? 4 : 1;
        }
        return null;
    }

    private static @Nullable String addressFault(Operation instr, int at) {
        MachineOperand base = instr.operand(at);
        MachineOperand index = instr.operand(at + 2);
        if (Long.bitCount(instr.imm(at + 1)) != 1) {
            return "the scale must be 1, 2, 4 or 8";
        }
        if ((base == X86Registers.RIP) != (instr.operand(at + 3) instanceof SymbolRef)
                || (base == X86Registers.RIP && !(index instanceof MachineOperand.Absent))) {
            return "a symbol must be relative to $rip, and nothing else can be";
        }
        if (base instanceof StackObject && !IN_FRAME.admits(instr.operand(at + 3))) {
            return "the displacement from a stack object must be " + IN_FRAME;
        }
        if (index instanceof StackObject || (index instanceof PhysReg scaled && !GR64.contains(scaled))) {
            return "the index must be a general register other than $rsp";
        }
        return base instanceof PhysReg register && X86Registers.ST.contains(register)
                ? "the base must be a general register"
                : null;
    }

    private static List<OperandInfo> operands(Field... fields) {
        List<OperandInfo> operands = new ArrayList<>();
        for (Field field : fields) {
            operands.add(field.info);
            if (field.role == Role.MEMORY) {
                Collections.addAll(operands, SCALE, field.info, DISPLACEMENT);
            }
        }
        return operands;
    }

    static Code code(int prefix, int opcode) {
        return new Code(prefix, false, opcode, 0, 0);
    }

    /** The encoding of an integer operation at a width, given its opcode for 32 bits. The one for bytes is one less. */
    static Code sized(int bits, int opcode) {
        return new Code(bits == 16 ? 0x66 : 0, bits == 64, bits == 8 ? opcode - 1 : opcode, 0, 0);
    }

    /** A result: a general register, or an XMM register for 128 bits. */
    static Field out(Role role, int bits) {
        return new Field(role, bits, OperandInfo.def(bits == 128 ? VR128 : GR64));
    }

    static Field in(Role role, int bits) {
        return new Field(role, bits, OperandInfo.use(bits == 128 ? VR128 : GR64));
    }

    static Field implicitOut(PhysReg register) {
        return new Field(Role.HIDDEN, 64, OperandInfo.def(GR64).in(register));
    }

    static Field implicitIn(PhysReg register) {
        return new Field(Role.HIDDEN, 64, OperandInfo.use(GR64).in(register));
    }

    /** An immediate that fills its field, as a signed or an unsigned number. */
    static Field immediate(int bits) {
        OperandInfo any = OperandInfo.of(IMMEDIATE);
        return new Field(
                Role.IMMEDIATE, bits, bits == 64 ? any.signed(bits) : any.within(-1L << (bits - 1), (1L << bits) - 1));
    }
}
