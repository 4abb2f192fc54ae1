package dev.jisel.x86;

import static dev.jisel.x86.X86Registers.*;

import dev.jisel.ir.Attributes;
import dev.jisel.mir.ClobberSet;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.PhysReg;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Honours {@code "zero-call-used-regs"}: on each way out, clears the chosen registers that the caller cannot rely on. */
final class RegisterClearing {
    private static final int X87_DEPTH = 8;

    private RegisterClearing() {}

    static void run(MachineFunction function, X86Subtarget subtarget) {
        String choice = function.origin().attributes().get(Attributes.Key.ZERO_CALL_USED_REGS);
        if (choice == null || choice.equals("skip")) {
            return;
        }
        Set<PhysReg> chosen = new LinkedHashSet<>(GR64.registers());
        if (!choice.contains("gpr")) {
            chosen.addAll(subtarget.sse() ? XMM : List.of());
            chosen.addAll(subtarget.x87() ? ST.subList(0, 1) : List.of());
        }
        if (choice.endsWith("arg")) {
            // The count of a variadic call's vectors is an argument too.
            chosen.removeIf(register -> register != RAX
                    && !X86CallingConvention.INTEGER_ARGUMENTS.contains(register)
                    && !X86CallingConvention.VECTOR_ARGUMENTS.contains(register));
        }
        if (choice.startsWith("used")) {
            Set<PhysReg> used = used(function);
            chosen.removeIf(register -> !register.overlapsAny(used));
        }
        ClobberSet convention = function.convention();
        chosen.removeIf(
                register -> register.overlapsAny(convention == null ? INFO.calleeSaved() : convention.preserved()));
        for (MachineBasicBlock block : function.blocks()) {
            MachineInstr exit = block.last();
            if (exit != null && exit.is(InstrDesc.Trait.RETURN)) {
                clear(chosen, registers(exit), new MachineIRBuilder(function).before(exit));
            }
        }
    }

    /** The top of the x87 stack stands for all of it. */
    private static Set<PhysReg> used(MachineFunction function) {
        Set<PhysReg> used = new HashSet<>();
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                used.addAll(registers(instr));
                if (instr.desc() instanceof X86Row row && row.mnemonic.startsWith("f")) {
                    used.add(ST.get(0));
                }
            }
        }
        return used;
    }

    private static void clear(Set<PhysReg> chosen, List<PhysReg> live, MachineIRBuilder builder) {
        for (PhysReg register : chosen) {
            if (ST.contains(register)) {
                long free = X87_DEPTH - ST.stream().filter(live::contains).count();
                for (int i = 0; i < 2 * free; i++) {
                    builder.emit(i < free ? X87Instructions.FLDZ : X87Instructions.FPOP);
                }
            } else if (!register.overlapsAny(live)) {
                builder.emit(XMM.contains(register) ? SseInstructions.ZERO : X86Instructions.MOV32R0, register);
            }
        }
    }

    private static List<PhysReg> registers(MachineInstr instr) {
        return Stream.of(instr.operands())
                .filter(PhysReg.class::isInstance)
                .map(PhysReg.class::cast)
                .toList();
    }
}
