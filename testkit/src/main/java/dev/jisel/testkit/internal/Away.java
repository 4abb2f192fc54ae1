package dev.jisel.testkit.internal;

import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.RegisterBank;
import dev.jisel.mir.VReg;
import dev.jisel.regbank.BankMappings;
import dev.jisel.regbank.RegBankSelect;
import dev.jisel.regbank.RegisterBankInfo;

/** Puts the operation of a sample into the banks of one of its mappings, whatever that costs. */
record Away(Opcode opcode, BankMappings.Mapping mapping) {
    /** Stands for {@link RegBankSelect}. Each value that leaves its home gets a copy, which needs a pattern too. */
    void assignBanks(MachineFunction function, RegisterBankInfo banks) {
        MachineInstr subject = function.entry().last();
        while (subject != null
                && (subject.opcode() != opcode
                        || !banks.bankMappings().of(subject).contains(mapping))) {
            subject = subject.previous();
        }
        RegBankSelect.run(function, banks);
        MachineIRBuilder builder = new MachineIRBuilder(function);
        for (int i = 0; subject != null && i < subject.operandCount(); i++) {
            RegisterBank bank =
                    mapping.bank(opcode.desc().operand(i, subject.defCount()).typeIndex());
            if (subject.operand(i) instanceof VReg home && bank != null && bank != home.bank()) {
                VReg guest = function.newVReg(home.type());
                guest.setBank(bank);
                subject.setOperand(i, guest);
                if (i < subject.defCount()) {
                    builder.after(subject).emit(Opcode.COPY, home, guest);
                } else {
                    builder.before(subject).emit(Opcode.COPY, guest, home);
                }
            }
        }
    }
}
