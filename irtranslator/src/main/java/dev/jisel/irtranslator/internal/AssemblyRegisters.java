package dev.jisel.irtranslator.internal;

import dev.jisel.ir.InputError;
import dev.jisel.irtranslator.AssemblyDialect;
import dev.jisel.mir.PhysReg;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Chooses the registers for the operands of one statement of inline assembly. */
final class AssemblyRegisters {
    private final AssemblyDialect dialect;
    private final Set<PhysReg> clobbered = new HashSet<>();

    AssemblyRegisters(AssemblyDialect dialect) {
        this.dialect = dialect;
    }

    private static PhysReg known(String name, @Nullable PhysReg register) {
        if (register == null) {
            throw InlineAssembly.unsupported("{" + name + "}");
        }
        return register;
    }

    /** Sets a register aside for the assembly itself. */
    PhysReg clobber(String name) {
        PhysReg register = known(name, dialect.register(name));
        clobbered.add(register);
        return register;
    }

    /** The registers that the constraint allows for the operand's type. */
    List<PhysReg> candidates(AssemblyOperand operand) {
        List<PhysReg> allowed = new ArrayList<>();
        for (String name : operand.memory ? List.<String>of() : operand.constraint.names()) {
            allowed.add(known(name, dialect.register(name, operand.type)));
        }
        for (char letter : operand.memory ? new char[] {'r'} : operand.constraint.letters()) {
            allowed.addAll(dialect.registersFor(letter == 'g' || letter == 'X' ? 'r' : letter));
        }
        allowed.removeIf(register -> dialect.carrier(register, operand.type) == null);
        return allowed;
    }

    /** The operands with the least choice come first. Two share a register only when they must. */
    void assign(List<AssemblyOperand> operands) {
        List<AssemblyOperand> choosing = new ArrayList<>();
        Map<AssemblyOperand, AssemblyOperand> ties = new LinkedHashMap<>();
        for (AssemblyOperand operand : operands) {
            int tie = operand.constraint.tie();
            if (tie >= 0) {
                if (operand.output
                        || tie >= operands.indexOf(operand)
                        || !operands.get(tie).output
                        || operands.get(tie).memory) {
                    throw InlineAssembly.unsupported(operand.constraint.toString());
                }
                ties.put(operand, operands.get(tie));
            } else if (operand.immediate == null) {
                choosing.add(operand);
            }
        }
        choosing.sort(Comparator.comparingInt(operand -> candidates(operand).size()));
        Set<PhysReg> atStart = new HashSet<>(clobbered);
        Set<PhysReg> atEnd = new HashSet<>(clobbered);
        for (AssemblyOperand operand : choosing) {
            boolean start = operand.isLiveAtStart() || ties.containsValue(operand);
            // The address of a memory operand may be used after an output has been written.
            boolean end = operand.output || operand.memory;
            List<PhysReg> allowed = candidates(operand);
            if (allowed.isEmpty()) {
                throw new InputError("the inline assembly constraint '" + operand.constraint
                        + "' is not supported for this value of type " + operand.type);
            }
            operand.register = allowed.size() == 1
                    ? allowed.get(0)
                    : allowed.stream()
                            .filter(each -> !(start && each.overlapsAny(atStart)) && !(end && each.overlapsAny(atEnd)))
                            .min(Comparator.comparing(each -> each.overlapsAny(atStart) || each.overlapsAny(atEnd)))
                            .orElseThrow(() -> new InputError("no register is left for the constraint '"
                                    + operand.constraint + "' and a value of type " + operand.type));
            if (start) {
                atStart.add(operand.register);
            }
            if (end) {
                atEnd.add(operand.register);
            }
        }
        ties.forEach((input, output) -> input.register = output.register);
    }
}
