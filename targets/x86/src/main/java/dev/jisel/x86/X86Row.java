package dev.jisel.x86;

import static dev.jisel.mir.OperandInfo.Kind.*;
import static dev.jisel.x86.X86Registers.*;
import static dev.jisel.x86.X86Registers.VR256;

import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.InstrDesc.Trait;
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
        /** Both fields of ModRM, and the further one of VEX. */
        BOTH,
        /** The further register field of VEX. */
        VVVV,
        /** That field and the reg field: a scalar result that keeps the other lanes of its register. */
        MERGED,
        /** The high bits of a last byte. */
        IS4,
        /** The r/m field, as the four operands base, scale, index and displacement. */
        MEMORY,
        /** The same with a vector as the index. */
        GATHERED,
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

    /** An operand; {@code bits} is the width of a register's name, or of an immediate. */
    record Field(Role role, int bits, OperandInfo info) {
        int operandCount() {
            return role == Role.MEMORY || role == Role.GATHERED ? 4 : 1;
        }
    }

    /**
     * The fixed parts of an encoding.
     *
     * @param prefix up to two bytes in front of REX, with the first in the high bits; or 0
     * @param opcode up to three bytes, with the first in the high bits
     * @param digit the reg field of ModRM where no operand fills it
     * @param accumulatorOpcode the opcode of the shorter form for {@code rax} and an immediate, or 0
     * @param vex the vector length in a VEX prefix, which then stands for the other prefixes; or 0
     */
    record Code(int prefix, boolean wide, int opcode, int digit, int accumulatorOpcode, int vex) {
        Code(int prefix, boolean wide, int opcode, int digit, int accumulatorOpcode) {
            this(prefix, wide, opcode, digit, accumulatorOpcode, 0);
        }

        Code vex(int bits) {
            return new Code(prefix, wide, opcode, digit, accumulatorOpcode, bits);
        }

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

    /**
     * How a row grows to 256 bits.
     *
     * @param fields a bit for each field that does
     */
    record Widening(int fields, int memoryBytes) {}

    private static final OperandInfo SCALE = OperandInfo.of(IMMEDIATE).within(1, 8);
    private static final OperandInfo DISPLACEMENT =
            OperandInfo.of(IMMEDIATE_OR_SYMBOL).signed(32);
    /** With the largest frame, this still fits 32 bits. */
    private static final OperandInfo.Range IN_FRAME = new OperandInfo.Range(-1 << 25, 1 << 25);

    /** The compiler's rows. */
    static final List<X86Row> ROWS = Collections.synchronizedList(new ArrayList<>());

    static final Field MEMORY = new Field(Role.MEMORY, 64, OperandInfo.of(ADDRESS, GR64));
    static final Field TIED = new Field(Role.HIDDEN, 64, OperandInfo.use(GR64).tied(0));
    static final Field TIED_XMM =
            new Field(Role.HIDDEN, 128, OperandInfo.use(VR256).tied(0));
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

    /** How many bytes that form reads, where the register may hold more; else 0. */
    int memoryBytes;
    /** What the row is like at 256 bits; null if it has no such form. */
    @Nullable
    Widening widening;
    /** The forms with VEX at 128 and at 256 bits, once {@link VexForms} has made them. */
    @Nullable
    X86Row narrow;

    @Nullable
    X86Row wide;
    /** All bytes of a row that stands for several instructions; else null. */
    final byte @Nullable [] sequence;

    /** The list that has this row, and gets those that are derived from it. */
    private final List<X86Row> home;

    private X86Row(
            List<X86Row> home,
            String name,
            String mnemonic,
            Code code,
            byte @Nullable [] sequence,
            Set<Trait> traits,
            List<PhysReg> clobbers,
            Field... fields) {
        super(name, operands(fields), traits, clobbers);
        this.home = home;
        this.sequence = sequence;
        this.mnemonic = mnemonic;
        this.code = code;
        this.fields = fields;
    }

    static X86Row row(String name, String mnemonic, Code code, Set<Trait> traits, Field... fields) {
        return row(name, mnemonic, code, traits, List.of(), fields);
    }

    /** A row that overwrites registers besides its results. */
    static X86Row row(
            String name, String mnemonic, Code code, Set<Trait> traits, List<PhysReg> clobbers, Field... fields) {
        return new X86Row(ROWS, name, mnemonic, code, null, traits, clobbers, fields).listed();
    }

    /** A row in another list than the compiler's. */
    static X86Row row(List<X86Row> home, String name, String mnemonic, Code code, Set<Trait> traits, Field... fields) {
        return new X86Row(home, name, mnemonic, code, null, traits, List.of(), fields).listed();
    }

    /** A row in the same list as this one. */
    X86Row sibling(String name, String mnemonic, Code code, Set<Trait> traits, Field... fields) {
        return row(home, name, mnemonic, code, traits, fields);
    }

    private X86Row listed() {
        home.add(this);
        return this;
    }

    /** Instructions that never vary: their lines of text, and their bytes in hexadecimal. The operands are all hidden. */
    static X86Row sequence(
            String name, String lines, String bytes, Set<Trait> traits, List<PhysReg> clobbers, Field... fields) {
        return new X86Row(
                        ROWS,
                        name,
                        lines.replace("\n", "\n\t"),
                        code(0, 0),
                        HexFormat.of().parseHex(bytes.replace(" ", "")),
                        traits,
                        clobbers,
                        fields)
                .listed();
    }

    /** The rows of the baseline, and those of the extensions that have been asked for so far. */
    static List<X86Row> all() {
        // Naming one row of each class runs its initialiser.
        List<X86Row> witnesses = List.of(
                X86Instructions.RET,
                SseInstructions.MOVAPS,
                X87Instructions.FCHS,
                SystemInstructions.MFENCE,
                Sequences.SETJMP,
                BranchTracking.ENDBR64,
                InterruptHandlers.IRET,
                PackedInstructions.ALL_ONES);
        List<X86Row> all = List.of(ROWS.toArray(new X86Row[0]));
        if (!all.containsAll(witnesses)) {
            throw new IllegalStateException("a row is not registered");
        }
        return all;
    }

    /** Adds the twin of this row that takes its r/m operand from memory, and lets spills be folded into it. */
    X86Row withMemoryForm(String name) {
        Field[] twin = fields.clone();
        for (int i = 0; i < twin.length; i++) {
            twin[i] = twin[i].role == Role.RM ? MEMORY : twin[i];
        }
        Set<Trait> traits = traits();
        traits.add(Trait.LOADS);
        traits.remove(Trait.COMMUTATIVE);
        memoryForm = sibling(name, mnemonic, code, traits, twin);
        return this;
    }

    X86Row fromMemory() {
        return Objects.requireNonNull(memoryForm);
    }

    Set<Trait> traits() {
        Set<Trait> traits = EnumSet.noneOf(Trait.class);
        for (Trait trait : Trait.values()) {
            if (is(trait)) {
                traits.add(trait);
            }
        }
        return traits;
    }

    /** Says that all the vector registers of this row grow to 256 bits. */
    X86Row widens() {
        widening = new Widening(-1, 0);
        return this;
    }

    /** This row for vectors of up to 128 bits, and else its form at 256. */
    X86Row at(int bits) {
        return bits <= 128 ? this : Objects.requireNonNull(wide, mnemonic);
    }

    @Override
    public @Nullable String fault(Operation instr) {
        int index = instr.defCount() - defCount();
        for (Field field : fields) {
            MachineOperand operand = index < 0 ? MachineOperand.Absent.NO_REGISTER : instr.operand(index);
            RegisterClass wanted = field.info.registerClass();
            String fault = field.operandCount() > 1
                    ? addressFault(instr, index, field.role == Role.GATHERED)
                    : operand instanceof PhysReg register
                                    && wanted != null
                                    && !wanted.accepts(register)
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
            index += field.operandCount();
        }
        return null;
    }

    private static @Nullable String addressFault(Operation instr, int at, boolean gathered) {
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
        if (index instanceof StackObject
                || (index instanceof PhysReg scaled && !(gathered ? VR256 : GR64).accepts(scaled))) {
            return gathered
                    ? "the index must be a vector register"
                    : "the index must be a general register other than $rsp";
        }
        return base instanceof PhysReg register && X86Registers.ST.contains(register)
                ? "the base must be a general register"
                : null;
    }

    private static List<OperandInfo> operands(Field... fields) {
        List<OperandInfo> operands = new ArrayList<>();
        for (Field field : fields) {
            operands.add(field.info);
            if (field.operandCount() > 1) {
                Collections.addAll(
                        operands,
                        SCALE,
                        field.role == Role.GATHERED ? OperandInfo.use(VR256) : field.info,
                        DISPLACEMENT);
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

    /** A result: a general register, or a vector register from 128 bits on. */
    static Field out(Role role, int bits) {
        return new Field(role, bits, OperandInfo.def(bits == 256 ? VR256 : bits == 128 ? VR128 : GR64));
    }

    static Field in(Role role, int bits) {
        return new Field(role, bits, OperandInfo.use(bits >= 128 ? VR256 : GR64));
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
