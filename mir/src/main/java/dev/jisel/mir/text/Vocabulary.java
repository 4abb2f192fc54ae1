package dev.jisel.mir.text;

import dev.jisel.ir.InputError;
import dev.jisel.ir.Limits;
import dev.jisel.mir.ClobberSet;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineDescription;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterBank;
import dev.jisel.mir.RegisterClass;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The names that a target gives to instructions, registers, banks and classes, and the reading of types. */
final class Vocabulary {
    private static final List<LLT> FLOATS = List.of(LLT.F16, LLT.BF16, LLT.F32, LLT.F64, LLT.F80, LLT.F128);
    /** The integer with all the bits of a vector is wider than any that IR can name. */
    private static final int MOST_BITS = 1 << 30;

    private static final int MOST_ADDRESS_SPACE = (1 << 24) - 1;

    /** What a definition says of a virtual register. */
    record Declaration(
            LLT type, @Nullable RegisterBank bank, @Nullable RegisterClass registerClass) {}

    private final MachineDescription target;
    private final Map<String, InstrDesc> instructions = new HashMap<>();
    private final Map<String, ClobberSet> clobberSets = new HashMap<>();
    private final Map<String, MachineOperand> registers = new HashMap<>();

    Vocabulary(MachineDescription target) {
        this.target = target;
        instructions.put(Opcode.jumpingAssembly().name(), Opcode.jumpingAssembly());
        for (Opcode opcode : Opcode.values()) {
            if (opcode != Opcode.TARGET) {
                instructions.put(opcode.name(), opcode.desc());
            }
        }
        for (InstrDesc desc : target.instructions()) {
            if (instructions.put(desc.name(), desc) != null) {
                throw new IllegalStateException("two instructions are named " + desc);
            }
        }
        for (ClobberSet set : target.clobberSets()) {
            clobberSets.put(set.name(), set);
        }
        registers.put("noreg", MachineOperand.Absent.NO_REGISTER);
        for (PhysReg register : target.registers().registers()) {
            registers.put(register.name(), register);
        }
    }

    LLT pointer(int addressSpace) {
        return LLT.pointer(addressSpace, target.dataLayout().pointerBits(addressSpace));
    }

    InstrDesc instruction(Cursor in) {
        return find(in, instructions, "instruction");
    }

    /** What follows a {@code $}. */
    MachineOperand register(Cursor in) {
        return find(in, registers, "register");
    }

    PhysReg physicalRegister(Cursor in) {
        int start = in.position();
        in.expect("$");
        if (register(in) instanceof PhysReg register) {
            return register;
        }
        throw new InputError(start, "expected a register");
    }

    ClobberSet clobberSet(Cursor in) {
        return find(in, clobberSets, "calling convention");
    }

    private static <T> T find(Cursor in, Map<String, T> table, String what) {
        int start = in.position();
        String name = in.peek() == '"' ? in.name() : in.word("the name of the " + what);
        T found = table.get(name);
        if (found == null) {
            throw new InputError(start, "unknown " + what + " '" + name + "'");
        }
        return found;
    }

    /** What follows the number of a register that is being defined. */
    Declaration declaration(Cursor in) {
        int start = in.position();
        String name = in.accept(":") ? in.word("a register bank or class") : "_";
        for (RegisterClass known : target.registers().classes()) {
            if (known.name().equals(name)) {
                return new Declaration(in.lookingAt("(") ? type(in) : Syntax.impliedType(known), known.bank(), known);
            }
        }
        for (RegisterBank known : target.registers().banks()) {
            if (known.name().equals(name)) {
                return new Declaration(type(in), known, null);
            }
        }
        if (!name.equals("_")) {
            throw new InputError(start, "unknown register bank or class '" + name + "'");
        }
        return new Declaration(type(in), null, null);
    }

    private LLT type(Cursor in) {
        if (!in.accept("(")) {
            throw in.error("expected the register's type in parentheses");
        }
        LLT type;
        if (in.accept("<")) {
            int start = in.position();
            int length = in.count(2, MOST_BITS);
            in.expect("x");
            LLT element = element(in);
            if ((long) length * element.bits() > MOST_BITS) {
                throw new InputError(start, "the vector is too large");
            }
            type = LLT.vector(length, element);
            in.expect(">");
        } else {
            type = element(in);
        }
        in.expect(")");
        return type;
    }

    private LLT element(Cursor in) {
        if (in.accept("s")) {
            return LLT.scalar(in.count(1, MOST_BITS));
        }
        if (in.accept("p")) {
            int addressSpace = in.count(0, MOST_ADDRESS_SPACE);
            return in.accept(".") ? LLT.pointer(addressSpace, in.count(1, Limits.INTEGER_BITS)) : pointer(addressSpace);
        }
        for (LLT type : FLOATS) {
            if (in.accept(type.toString())) {
                return type;
            }
        }
        throw in.error("expected a type such as s32, f64, p0 or <4 x s32>");
    }
}
