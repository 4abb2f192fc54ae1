package dev.jisel.isel.internal;

import dev.jisel.ir.InputError;
import dev.jisel.isel.PatternTable;
import dev.jisel.isel.Selection;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Operation;
import dev.jisel.regbank.RegisterBankInfo;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Replaces each generic instruction by the first pattern that matches it. It walks backwards, so that an operation
 * which all its users have folded is dead by the time that it is reached.
 */
public final class InstructionSelect {

    private InstructionSelect() {}

    /**
     * Selects a function.
     *
     * @throws InputError if no pattern matches an instruction; the message lists the candidates and why each failed
     */
    public static void run(MachineFunction function, PatternTable patterns, RegisterBankInfo banks) {
        Walk walk = new Walk(function, patterns, banks);
        for (int i = function.blocks().size() - 1; i >= 0; i--) {
            walk.select(function.blocks().get(i));
        }
        function.properties().add(MachineFunction.Property.SELECTED);
    }

    private static final class Walk extends Selection {
        private final MachineFunction function;
        private final PatternTable patterns;
        private final MachineIRBuilder builder;

        private @Nullable MachineInstr root;

        Walk(MachineFunction function, PatternTable patterns, RegisterBankInfo banks) {
            followBanks(function, banks);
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
                root = instr;
                builder.before(instr);
                if (instr.isDead() || selectRoot(patterns)) {
                    instr.erase();
                }
                instr = previous;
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
        public boolean isNear(Operation operation) {
            return ((MachineInstr) operation).parent() == root().parent();
        }

        @Override
        protected boolean canMove(Operation load) {
            return ((MachineInstr) load).mark() == root().mark();
        }

        @Override
        protected void insert(InstrDesc instruction, int defs, MachineOperand... operands) {
            builder.insert(instruction, defs, null, operands).inheritCallEffects(root());
        }

        @Override
        public MachineBasicBlock exchangeFallthrough(MachineBasicBlock target) {
            MachineInstr branch = Objects.requireNonNull(root().parent().last());
            MachineBasicBlock old = branch.block(0);
            branch.setOperand(0, target);
            return old;
        }
    }
}
