package dev.jisel.regbank;

import dev.jisel.ir.Attributes;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.RegisterBank;
import dev.jisel.mir.VReg;
import dev.jisel.regbank.BankMappings.Mapping;
import dev.jisel.regbank.internal.Web;
import dev.jisel.regbank.internal.Webs;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives each virtual register a bank. Before it the function is legal. After it, the banks of each generic instruction are one of
 * its mappings, a {@code COPY} repairs each value that is wanted in another bank than it has, and bit casts are copies too.
 */
public final class RegBankSelect {
    private RegBankSelect() {}

    /** Takes the first mapping of each operation, as {@code -O0} does. */
    public static void run(MachineFunction function, RegisterBankInfo banks) {
        run(function, banks, false);
    }

    /** With {@code optimize}, picks the mappings by their costs and by how often their blocks run. */
    public static void run(MachineFunction function, RegisterBankInfo banks, boolean optimize) {
        BankMappings mappings = banks.bankMappings();
        boolean chooses = optimize && !function.origin().attributes().has(Attributes.Flag.NOIMPLICITFLOAT);
        List<MachineInstr> casts = new ArrayList<>();
        List<MachineInstr> seeds = new ArrayList<>();
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                for (int i = 0; i < instr.defCount(); i++) {
                    if (instr.operand(i) instanceof VReg result && !result.hasRegisterClass()) {
                        result.setBank(banks.classOf(result.type()).bank());
                    }
                }
                if (instr.opcode() == Opcode.G_BITCAST) {
                    casts.add(instr);
                }
                if (chooses
                        && mappings.mayGain(instr.opcode())
                        && !mappings.of(instr).isEmpty()) {
                    seeds.add(instr);
                }
            }
        }
        if (!seeds.isEmpty()) {
            Webs webs = new Webs(function, mappings);
            for (MachineInstr seed : seeds) {
                Web web = webs.around(seed);
                if (web != null && web.choose()) {
                    web.apply();
                }
            }
        }
        for (MachineInstr cast : casts) {
            cast.setDesc(Opcode.COPY.desc());
        }
        function.properties().add(MachineFunction.Property.BANKED);
    }

    /** What is wrong with the banks of an instruction that is not selected yet; null if nothing is. */
    public static @Nullable String fault(Operation instr, RegisterBankInfo banks) {
        BankMappings table = banks.bankMappings();
        boolean repair =
                instr.opcode() == Opcode.COPY && instr.operand(0) instanceof VReg && instr.operand(1) instanceof VReg;
        List<Mapping> mappings = new ArrayList<>(table.of(instr));
        mappings.add(new Mapping(0, List.of()));
        for (Mapping mapping : mappings) {
            boolean fits = true;
            for (int i = 0; i < instr.operandCount(); i++) {
                if (instr.operand(i) instanceof VReg value && !value.hasRegisterClass() && value.bank() != null) {
                    RegisterBank wanted = Objects.requireNonNullElse(
                            mapping.bank(Webs.typeIndex(instr, i)),
                            banks.classOf(value.type()).bank());
                    fits &= value.bank() == wanted || (repair && table.classAway(value.type(), value.bank()) != null);
                }
            }
            if (fits) {
                return null;
            }
        }
        return "the target has no mapping of it to these register banks";
    }
}
