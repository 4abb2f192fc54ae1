package dev.jisel.examples.far;

import static dev.jisel.mir.InstrDesc.Trait.*;

import dev.jisel.codegen.spi.PseudoInstruction;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.OperandInfo;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.SymbolRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * {@code value = FAR_LOAD low, high} and {@code FAR_STORE value, low, high}, by the bytes that they access. A load
 * zero-extends.
 */
record FarInstructions(Map<Integer, InstrDesc> loads, Map<Integer, InstrDesc> stores) {
    FarInstructions(TargetMachine base) {
        this(new TreeMap<>(), new TreeMap<>());
        OperandInfo result = OperandInfo.def(base.classOf(LLT.S32));
        OperandInfo word = OperandInfo.use(base.classOf(LLT.S32));
        PhysReg a0 = base.registers().named("a0");
        PhysReg a1 = base.registers().named("a1");
        PhysReg a2 = base.registers().named("a2");
        InstrDesc call = base.instruction("CALL");
        for (int bytes : List.of(1, 2, 4)) {
            String size = bytes == 4 ? "" : Integer.toString(8 * bytes);
            loads.put(bytes, new RuntimeCall("FAR_LOAD" + size, call, LOADS, result.in(a0), word.in(a0), word.in(a1)));
            stores.put(bytes, new RuntimeCall("FAR_STORE" + size, call, STORES, word.in(a0), word.in(a1), word.in(a2)));
        }
    }

    InstrDesc load(int bytes) {
        return Objects.requireNonNull(loads.get(bytes));
    }

    InstrDesc store(int bytes) {
        return Objects.requireNonNull(stores.get(bytes));
    }

    /**
     * No processor has these instructions, so each becomes a call to the C function of its name, such as
     * {@code __far_store}.
     */
    static final class RuntimeCall extends PseudoInstruction {
        private final InstrDesc call;

        RuntimeCall(String name, InstrDesc call, Trait access, OperandInfo... operands) {
            super(name, List.of(operands), Set.of(access, CALL), List.of());
            this.call = call;
        }

        @Override
        public void expand(MachineInstr instr, MachineIRBuilder builder) {
            List<MachineOperand> operands = new ArrayList<>(List.of(instr.operands()));
            operands.add(instr.defCount(), new SymbolRef(Symbol.external("__" + name().toLowerCase(Locale.ROOT))));
            builder.insert(call, instr.defCount(), null, operands.toArray(new MachineOperand[0]));
        }
    }
}
