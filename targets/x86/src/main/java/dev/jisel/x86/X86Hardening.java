package dev.jisel.x86;

import static dev.jisel.x86.X86Instructions.*;
import static dev.jisel.x86.X86Registers.R11;

import dev.jisel.codegen.spi.MachinePass;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.ir.Attributes;
import dev.jisel.ir.InputError;
import dev.jisel.ir.ModuleFlag;
import dev.jisel.mir.CallEffects;
import dev.jisel.mir.ClobberSet;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.SymbolRef;
import java.util.ArrayList;
import java.util.List;

/** Sends indirect calls and returns through thunks, and clears registers on the way out, where a function asks for it. */
record X86Hardening(X86Subtarget subtarget) implements MachinePass {
    private static final SymbolRef RETURN_THUNK = new SymbolRef(new Symbol("__x86_return_thunk", Symbol.Reach.LOCAL));

    @Override
    public String name() {
        return "x86-harden";
    }

    @Override
    public void run(MachineFunction function, TargetMachine machine) {
        RegisterClearing.run(function, subtarget);
        boolean returnThunk = function.origin().attributes().has(Attributes.Flag.FN_RET_THUNK_EXTERN);
        if (!returnThunk && subtarget.callThunk() == null && subtarget.jumpThunk() == null) {
            return;
        }
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                InstrDesc row = instr.desc();
                if (returnThunk && row == RET) {
                    List<MachineOperand> uses = new ArrayList<>(List.of(instr.operands()));
                    uses.add(0, RETURN_THUNK);
                    replace(instr, TAILJMP, uses);
                } else if (returnThunk && row == RET_POP) {
                    throw new InputError(
                            instr.position(), "a return that pops its arguments cannot go through a thunk");
                } else if (subtarget.callThunk() != null
                        && (row == CALL64R || row == TAILJMP_R || row == TAILJMP_R10)) {
                    callThunk(instr, subtarget.callThunk());
                } else if (hasNoThunk(instr)) {
                    throw new InputError(instr.position(), row + " is not supported with retpolines");
                }
            }
        }
    }

    private boolean hasNoThunk(MachineInstr instr) {
        InstrDesc row = instr.desc();
        return (row == JMP64TABLE || row == JMP64R || row == Sequences.LONGJMP)
                ? subtarget.jumpThunk() != null
                : subtarget.callThunk() != null && instr.is(Trait.SITE) && instr.opcode() != Opcode.STACKMAP;
    }

    private static void callThunk(MachineInstr call, Symbol thunk) {
        List<MachineOperand> operands = new ArrayList<>(List.of(call.operands()));
        MachineOperand callee = operands.set(call.defCount(), new SymbolRef(thunk));
        CallEffects effects = call.callEffects();
        ClobberSet clobbers = effects == null ? null : effects.clobbers();
        if (operands.lastIndexOf(R11) > call.defCount()
                || (clobbers != null && clobbers.preserved().contains(R11))) {
            throw new InputError(
                    call.position(), "a retpoline needs r11, which this call's convention does not leave free");
        }
        MachineIRBuilder builder = new MachineIRBuilder(call.parent().function()).before(call);
        if (callee != R11) {
            builder.emit(MOV_RR.at(64), R11, callee);
        }
        if (builder.function().origin().has(ModuleFlag.INDIRECT_BRANCH_CS_PREFIX)) {
            builder.emit(SystemInstructions.CS_PREFIX);
        }
        operands.add(R11);
        replace(call, call.desc() == CALL64R ? CALL64 : TAILJMP, operands);
    }

    private static void replace(MachineInstr instr, X86Row row, List<MachineOperand> operands) {
        MachineInstr replacement = new MachineInstr(row, instr.defCount(), operands.toArray(new MachineOperand[0]));
        replacement.setCallEffects(instr.callEffects());
        instr.parent().insert(replacement, instr);
        instr.erase();
    }
}
