package dev.jisel.isel;

import dev.jisel.ir.InputError;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.OperandInfo;
import dev.jisel.mir.Operation;
import dev.jisel.mir.Register;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.VReg;
import dev.jisel.regbank.RegisterBankInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Replaces each generic instruction by the first pattern that matches it. It walks backwards, so that an operation which
 * all its users have folded is dead by the time that it is reached.
 */
public final class InstructionSelect {
    private static final int SCRATCH_BYTES = 16;

    private InstructionSelect() {}

    /**
     * Selects a function.
     *
     * @throws InputError if no pattern matches an instruction; the message lists the candidates and why each failed
     */
    public static void run(MachineFunction function, PatternTable patterns, RegisterBankInfo banks) {
        for (int id = 0; id < function.vregCount(); id++) {
            VReg register = function.vreg(id);
            if (register.definition() != null && !register.hasRegisterClass()) {
                register.setRegisterClass(banks.classOf(register.type()));
            }
        }
        Walk walk = new Walk(function, patterns);
        for (int i = function.blocks().size() - 1; i >= 0; i--) {
            walk.select(function.blocks().get(i));
        }
        function.properties().add(MachineFunction.Property.SELECTED);
    }

    private static final class Walk extends Selection {
        private final MachineFunction function;
        private final PatternTable patterns;
        private final MachineIRBuilder builder;
        private final List<StackObject> scratch = new ArrayList<>();
        private @Nullable MachineInstr root;
        /** Set while selecting an operation that stays for other users; a load folded into it would be done twice. */
        private boolean repeating;

        Walk(MachineFunction function, PatternTable patterns) {
            this.function = function;
            this.patterns = patterns;
            this.builder = new MachineIRBuilder(function);
        }

        void select(MachineBasicBlock block) {
            // A load may move down to an instruction with the same mark: no effect lies between them.
            int effects = 0;
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                instr.setMark(effects);
                effects += instr.hasEffects() ? 1 : 0;
            }
            for (MachineInstr instr = block.last(); instr != null; ) {
                MachineInstr previous = instr.previous();
                if (instr.isDead()) {
                    instr.erase();
                } else {
                    select(instr);
                }
                instr = previous;
            }
        }

        private void select(MachineInstr instr) {
            root = instr;
            builder.before(instr);
            switch (instr.opcode()) {
                case G_STACKMAP -> instr.setDesc(Opcode.STACKMAP.desc());
                case G_PATCHPOINT -> instr.setDesc(Opcode.PATCHPOINT.desc());
                case G_PATCHPOINT_ANYREG -> instr.setDesc(Opcode.PATCHPOINT_ANYREG.desc());
                case G_PHI -> instr.setDesc(Opcode.PHI.desc());
                case G_IMPLICIT_DEF -> {
                    if (patterns.apply(instr, this)) {
                        instr.erase();
                    } else {
                        instr.setDesc(Opcode.IMPLICIT_DEF.desc());
                    }
                }
                case COPY -> {
                    if (instr.operand(0) instanceof VReg to && instr.operand(1) instanceof VReg from) {
                        if (to.registerClass().bank() == from.registerClass().bank()) {
                            alias(to, from);
                        } else {
                            match(patterns, instr);
                        }
                        instr.erase();
                    }
                }
                default -> {
                    if (instr.opcode().isGeneric()) {
                        match(patterns, instr);
                        instr.erase();
                    }
                }
            }
        }

        private void match(PatternTable table, Operation operation) {
            if (!table.apply(operation, this)) {
                StringJoiner types = new StringJoiner(", ", operation.opcode() + " on ", "");
                for (int i = 0; i < operation.operandCount(); i++) {
                    if (operation.operand(i) instanceof VReg register) {
                        types.add(register + "(" + register.type() + ")");
                    }
                }
                throw new InputError(root().position(), "cannot select " + types + table.explain(operation, this));
            }
        }

        @Override
        public MachineInstr root() {
            return Objects.requireNonNull(root);
        }

        @Override
        public MachineFunction function() {
            return function;
        }

        @Override
        public @Nullable Operation definition(VReg register) {
            return register.definition();
        }

        @Override
        public boolean isNear(Operation operation) {
            return ((MachineInstr) operation).parent() == root().parent();
        }

        @Override
        public boolean canFold(Operation operation) {
            MachineInstr instr = (MachineInstr) operation;
            if (instr.operandCount() == 2 && !(instr.operand(1) instanceof Register)) {
                return true;
            }
            return isNear(instr)
                    && instr.reg(0).useCount() == 1
                    && !instr.hasEffects()
                    && (instr.memory() == null || (!repeating && instr.mark() == root().mark()));
        }

        @Override
        public void emit(InstrDesc instruction, int defs, MachineOperand... operands) {
            MachineInstr instr = new MachineInstr(instruction, defs, operands);
            for (int i = defs; i < operands.length; i++) {
                Register required = required(instr, i);
                if (required != null) {
                    builder.copy(required, instr.reg(i));
                    instr.setOperand(i, required);
                }
            }
            builder.insert(instr);
            for (int i = 0; i < defs; i++) {
                Register required = required(instr, i);
                if (required != null) {
                    VReg result = instr.reg(i);
                    instr.setOperand(i, required);
                    builder.copy(result, required);
                }
            }
        }

        /** The register to use in place of an operand that does not meet its constraint; null if it does. */
        private @Nullable Register required(MachineInstr instr, int index) {
            if (!(instr.operand(index) instanceof VReg register)) {
                return null;
            }
            OperandInfo info = instr.info(index);
            RegisterClass wanted = info.registerClass();
            if (info.fixed() != null) {
                return info.fixed();
            }
            return wanted == null || register.registerClass().satisfies(wanted) ? null : function.newVReg(wanted);
        }

        @Override
        public void alias(VReg result, VReg source) {
            // A narrower class would spill too few bytes for the users of the result.
            if (source.registerClass() == result.registerClass()) {
                result.replaceWith(source);
            } else {
                builder.copy(result, source);
            }
        }

        @Override
        public MachineBasicBlock exchangeFallthrough(MachineBasicBlock target) {
            MachineInstr branch = Objects.requireNonNull(root().parent().last());
            MachineBasicBlock old = branch.block(0);
            branch.setOperand(0, target);
            return old;
        }

        @Override
        public void selectWith(PatternTable table, Operation operation) {
            repeating = !canFold(operation);
            match(table, operation);
            repeating = false;
        }

        @Override
        public StackObject scratch(int index) {
            while (scratch.size() <= index) {
                scratch.add(function.frame().addLocal(SCRATCH_BYTES, SCRATCH_BYTES));
            }
            return scratch.get(index);
        }
    }
}
