package dev.jisel.irtranslator.internal;

import dev.jisel.calllowering.Breakdown;
import dev.jisel.ir.InputError;
import dev.jisel.irtranslator.AssemblyDialect;
import dev.jisel.irtranslator.internal.AssemblyOperand.Place;
import dev.jisel.mir.LLT;
import dev.jisel.mir.PhysReg;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Chooses the registers for the operands of one statement of inline assembly. */
final class AssemblyRegisters {
    private final Set<PhysReg> clobbered;
    private final List<AssemblyOperand> assigned = new ArrayList<>();

    /** The registers that hold something when the assembly starts, and those that do or may be read when it ends. */
    private final Set<PhysReg> atStart;

    private final Set<PhysReg> atEnd;

    private AssemblyRegisters(Set<PhysReg> clobbered) {
        this.clobbered = clobbered;
        this.atStart = new HashSet<>(clobbered);
        this.atEnd = new HashSet<>(clobbered);
    }

    /** How some registers hold a value; null if they cannot. */
    static @Nullable Breakdown breakDown(AssemblyDialect dialect, List<PhysReg> registers, LLT type) {
        LLT part = dialect.carrier(registers.get(0), registers.size() == 1 ? type : LLT.S8);
        if (part == null || registers.size() == 1) {
            return part == null ? null : Breakdown.whole(part);
        }
        int bits = registers.size() * part.bits();
        return type.bits() <= bits ? new Breakdown(LLT.scalar(bits), part) : null;
    }

    /** The operands with the least choice come first. An input and an output share a register only when they must. */
    static void assign(List<AssemblyOperand> operands, Set<PhysReg> clobbered) {
        AssemblyRegisters registers = new AssemblyRegisters(clobbered);
        operands.stream()
                .filter(operand -> !operand.choices.isEmpty())
                .sorted(Comparator.comparingInt(operand -> operand.choices.size()))
                .forEach(registers::assign);
        for (AssemblyOperand operand : operands) {
            operand.registers =
                    operand.tie != null && operand.place == Place.REGISTERS ? operand.tie.registers : operand.registers;
        }
    }

    private void assign(AssemblyOperand operand) {
        boolean memory = operand.place == Place.MEMORY;
        boolean start = !operand.output || memory || operand.tied || operand.constraint.early();
        // The address of a memory operand may be used after an output has been written.
        boolean end = operand.output || memory;
        AssemblyOperand twin = twin(operand);
        List<PhysReg> chosen = !memory && !operand.constraint.name().isEmpty()
                ? operand.choices.get(0)
                : twin != null && memory && twin.place == Place.MEMORY
                        ? twin.registers
                        : operand.choices.stream()
                                .filter(each -> !(start && overlap(each, atStart)) && !(end && overlap(each, atEnd)))
                                .min(Comparator.comparing(each -> overlap(each, atStart) || overlap(each, atEnd)))
                                .orElse(twin == null ? null : twin.registers);
        if (chosen == null) {
            throw new InputError("no register is left for the constraint '" + operand.constraint
                    + "' and a value of type " + operand.type);
        }
        operand.registers = chosen;
        assigned.add(operand);
        atStart.addAll(start ? chosen : List.of());
        atEnd.addAll(end ? chosen : List.of());
    }

    /** An operand whose registers hold just what this one needs, for as long as it needs that. */
    private @Nullable AssemblyOperand twin(AssemblyOperand operand) {
        Object wanted = operand.contents();
        for (AssemblyOperand other : wanted == null ? List.<AssemblyOperand>of() : assigned) {
            if (other.contents() == wanted
                    && operand.choices.contains(other.registers)
                    && !overlap(other.registers, other.place == Place.MEMORY ? clobbered : atEnd)) {
                return other;
            }
        }
        return null;
    }

    private static boolean overlap(List<PhysReg> registers, Set<PhysReg> taken) {
        return registers.stream().anyMatch(register -> register.overlapsAny(taken));
    }
}
