package dev.jisel.x86;

import static dev.jisel.mir.MachineOperand.Absent.NO_REGISTER;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.Statement;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.SymbolRef;
import dev.jisel.x86.X86Forms.Form;
import dev.jisel.x86.X86Operand.Immediate;
import dev.jisel.x86.X86Operand.Memory;
import dev.jisel.x86.X86Operand.Named;
import dev.jisel.x86.X86Row.Field;
import dev.jisel.x86.X86Row.Role;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One attempt to fit the operands of a statement into a form. */
final class X86Match {
    private static final int ADDRESS_SIZE_PREFIX = 0x67;
    private static final int[] SEGMENT_PREFIXES = {0x26, 0x2E, 0x36, 0x3E, 0x64, 0x65};

    private final Statement statement;
    private final Form form;
    private final List<Field> fields = new ArrayList<>();
    private final List<MachineOperand> values = new ArrayList<>();
    private final CodeBuffer prefixes = new CodeBuffer();
    private boolean needsRex;
    private boolean highByte;

    private X86Match(Statement statement, Form form) {
        this.statement = statement;
        this.form = form;
        this.needsRex = form.code().wide();
    }

    /**
     * Null if the operands do not fit.
     *
     * @param prefix one that goes behind the prefix for the operand's size, or 0
     * @param written how many bytes of the statement are in front of the instruction
     */
    static @Nullable CodeBuffer encode(
            Statement statement, Form form, List<X86Operand> operands, int prefix, int written, X86Encoder encoder) {
        X86Match match = new X86Match(statement, form);
        boolean fits = operands.size() == form.fields().size();
        for (int i = 0; fits && i < operands.size(); i++) {
            Field field = form.fields().get(i);
            X86Operand operand = operands.get(i);
            fits = operand instanceof Named register
                    ? match.take(field, register)
                    : operand instanceof Memory memory
                            ? match.take(field, memory)
                            : match.take(field, ((Immediate) operand).value());
        }
        // The short exchange of eax with itself is the no-operation, which leaves the upper half alone.
        boolean nop = form.code().opcode() == 0x90
                && form.mnemonic().equals("xchgl")
                && fits
                && operands.get(0).equals(operands.get(1));
        return !fits || nop || (match.highByte && match.needsRex) ? null : match.encode(prefix, written, encoder);
    }

    private boolean add(Field field, MachineOperand... operands) {
        fields.add(field);
        return Collections.addAll(values, operands);
    }

    private boolean take(Field field, Named named) {
        RegisterClass file = field.info().registerClass();
        PhysReg fixed = field.info().fixed();
        boolean fits = field.operandCount() == 1
                && file != null
                && field.bits() == named.bits()
                && (field.role() == Role.IMPLIED
                        ? fixed == named.register()
                        : named.bits() != 0 || file.contains(named.register()));
        needsRex |= named.needsRex();
        highByte |= named.isHighByte();
        // The encoder takes the byte registers from 4 on for those that need REX.
        return fits && add(named.isHighByte() ? X86Row.in(field.role(), 16) : field, named.register());
    }

    private boolean take(Field field, MachineOperand value) {
        if (field.role() != Role.IMMEDIATE && field.role() != Role.SHRINKING_IMMEDIATE) {
            return false;
        }
        int opcode = form.code().opcode();
        int width = form.code().wide() || form.mnemonic().equals("pushq")
                ? 64
                : form.code().prefix() == 0x66 ? 16 : 32;
        boolean extended = opcode == 0x6A || opcode == 0x6B || (width == 64 && field.bits() == 32);
        if (!(value instanceof Imm number)) {
            return (field.bits() > 8 || !extended) && add(field, value);
        }
        long given = number.value();
        long signed = fitsEitherWay(given, width) ? given << -width >> -width : given;
        return (extended ? signed << -field.bits() >> -field.bits() == signed : fitsEitherWay(given, field.bits()))
                && add(field, value);
    }

    /** As a signed or an unsigned number, or as the complement of the latter. */
    private static boolean fitsEitherWay(long value, int bits) {
        return bits == 64 || value >> bits == 0 || value >> bits == -1;
    }

    private boolean take(Field field, Memory memory) {
        if (field.role() == Role.DESTINATION) {
            return memory.bare() && memory.offset() instanceof SymbolRef && add(field, memory.offset());
        }
        boolean gathered = field.role() == Role.GATHERED;
        if ((field.operandCount() == 1 && (field.role() != Role.RM || !form.takesMemory()))
                || (memory.bare() && form.mnemonic().matches("(jmp|call)q"))) {
            return false;
        }
        Named base = memory.base();
        Named index = memory.index();
        boolean relative = base != null && base.register() == X86Registers.RIP;
        int bits = base != null && !relative ? base.bits() : index != null && !gathered ? index.bits() : 64;
        MachineOperand offset = memory.offset();
        if (offset instanceof Imm number && bits == 32 && fitsEitherWay(number.value(), 32)) {
            offset = Imm.of(number.value() << 32 >> 32);
        }
        if ((bits != 32 && bits != 64)
                || Long.bitCount(memory.scale()) != 1
                || (offset instanceof Imm number && number.value() != (int) number.value())
                || (index == null
                        ? gathered
                        : relative
                                || index.bits() != (gathered ? field.bits() : bits)
                                || index.register() == X86Registers.RSP)) {
            return false;
        }
        if (memory.segment() != null) {
            prefixes.put(SEGMENT_PREFIXES[memory.segment().register().encoding()]);
        }
        if (bits == 32) {
            prefixes.put(ADDRESS_SIZE_PREFIX);
        }
        needsRex |= (base != null && base.needsRex()) || (index != null && index.needsRex());
        return add(
                gathered ? field : X86Row.MEMORY,
                base == null ? NO_REGISTER : base.register(),
                Imm.of(memory.scale()),
                index == null ? NO_REGISTER : index.register(),
                offset);
    }

    private @Nullable CodeBuffer encode(int prefix, int written, X86Encoder encoder) {
        if (prefix != 0
                && (form.code().vex() != 0
                        || (form.code().prefix() != 0 && form.code().prefix() != 0x66))) {
            return null;
        }
        X86Row row = X86Row.row(
                new ArrayList<>(1),
                "",
                form.mnemonic(),
                prefix == 0 ? form.code() : form.code().after(prefix),
                form.traits(),
                fields.toArray(new Field[0]));
        if (fields.size() != 1 || fields.get(0).role() != Role.DESTINATION) {
            return encode(row, encoder);
        }
        boolean isShort = fields.get(0).bits() == 8;
        Statement.Distance distance = statement.distance((SymbolRef) values.get(0));
        if (distance == null) {
            // Only a branch that has no longer form leaves a single byte to the linker.
            return isShort && (form.code().opcode() & ~3) != 0xE0 ? null : encode(row, encoder);
        }
        values.set(0, Imm.of(0));
        int size = written + encode(row, encoder).size();
        long jump = distance.bytes() - size;
        values.set(0, Imm.of(jump));
        return isShort && (jump != (byte) jump || statement.leastSize() > size) ? null : encode(row, encoder);
    }

    private CodeBuffer encode(X86Row row, X86Encoder encoder) {
        CodeBuffer code = new CodeBuffer();
        code.put(prefixes);
        encoder.encode(new MachineInstr(row, row.defCount(), values.toArray(new MachineOperand[0])), code);
        return code;
    }
}
