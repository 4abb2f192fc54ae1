package dev.jisel.regbank.internal;

import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.RegisterBank;
import dev.jisel.mir.VReg;
import dev.jisel.regbank.BankMappings;
import dev.jisel.regbank.BankMappings.Mapping;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Operations whose banks have to be chosen together. A choice costs what its mappings cost and what its repairs cost, each as often
 * as its block runs. The search starts once with the whole web in each bank, and then changes one operation at a time, since no
 * single change would carry a loop's phis across.
 */
public final class Web {
    private static final int SWEEPS = 3;

    /** The cost of a copy that does not exist. */
    private static final long IMPOSSIBLE = 1L << 44;

    /** An operation with several mappings. */
    static final class Node {
        final MachineInstr instr;
        final List<Mapping> mappings;
        final List<Use> uses = new ArrayList<>(2);
        final long weight;

        @Nullable
        Value result;

        int choice;
        int best;

        Node(MachineInstr instr, List<Mapping> mappings, long weight) {
            this.instr = instr;
            this.mappings = mappings;
            this.weight = weight;
        }

        RegisterBank bank(int operand, Value value) {
            return Objects.requireNonNullElse(mappings.get(choice).bank(Webs.typeIndex(instr, operand)), value.home);
        }
    }

    /** A value that some node defines or uses. */
    static final class Value {
        final VReg register;
        final RegisterBank home;
        final long weight;
        final List<Use> uses = new ArrayList<>(2);

        /** For each bank, the weight of the uses that want the value there. */
        final long[] demand;

        @Nullable
        Node definition;

        Value(VReg register, long weight, int banks) {
            this.register = register;
            this.home = register.hasRegisterClass()
                    ? register.registerClass().bank()
                    : Objects.requireNonNull(register.bank());
            this.weight = weight;
            this.demand = new long[banks];
        }

        RegisterBank bank() {
            return definition == null ? home : definition.bank(0, this);
        }
    }

    /** An operand. With no node, its instruction wants the value at home. */
    record Use(
            Value value,
            MachineInstr user,
            int operand,
            @Nullable Node node,
            long weight) {
        RegisterBank bank() {
            return node == null ? value.home : node.bank(operand, value);
        }
    }

    final List<Node> nodes = new ArrayList<>();
    final List<Value> values = new ArrayList<>();
    private final BankMappings table;
    private final List<RegisterBank> banks;

    /** How much more the present choice costs than the one at home. */
    private long cost;

    Web(BankMappings table) {
        this.table = table;
        this.banks = table.banks();
    }

    /** Finds the cheapest choice that it can. False if that is to stay at home. */
    public boolean choose() {
        for (Value value : values) {
            for (Use use : value.uses) {
                int bank = indexOf(use.bank());
                if (bank < 0) {
                    return false;
                }
                value.demand[bank] += use.weight;
            }
        }
        long least = 0;
        for (int start = -1; start < banks.size(); start++) {
            for (Node node : nodes) {
                set(node, start < 0 ? 0 : within(node, banks.get(start)));
            }
            improve();
            if (cost < least) {
                least = cost;
                for (Node node : nodes) {
                    node.best = node.choice;
                }
            }
        }
        for (Node node : nodes) {
            set(node, node.best);
        }
        return least < 0;
    }

    private int indexOf(RegisterBank bank) {
        int index = banks.size() - 1;
        while (index >= 0 && banks.get(index) != bank) {
            index--;
        }
        return index;
    }

    /** The mapping of a node that lies in one bank, or else the one at home. */
    private static int within(Node node, RegisterBank bank) {
        for (int choice = 1; choice < node.mappings.size(); choice++) {
            boolean within = true;
            for (RegisterBank used : node.mappings.get(choice).banks()) {
                within &= used == bank;
            }
            if (within) {
                return choice;
            }
        }
        return 0;
    }

    private void improve() {
        for (int sweep = 0; sweep < SWEEPS; sweep++) {
            long before = cost;
            for (Node node : nodes) {
                int best = node.choice;
                long least = cost;
                for (int choice = 0; choice < node.mappings.size(); choice++) {
                    set(node, choice);
                    // Where it makes no difference, home is best: that is where patterns can fold.
                    if (cost < least || (cost == least && choice == 0)) {
                        best = choice;
                        least = cost;
                    }
                }
                set(node, best);
            }
            if (cost == before) {
                return;
            }
        }
    }

    private void set(Node node, int choice) {
        if (node.choice == choice) {
            return;
        }
        for (Use use : node.uses) {
            demand(use, -use.weight);
        }
        Value result = node.result;
        cost -= node.weight * node.mappings.get(node.choice).cost() + (result == null ? 0 : repairs(result));
        node.choice = choice;
        cost += node.weight * node.mappings.get(choice).cost() + (result == null ? 0 : repairs(result));
        for (Use use : node.uses) {
            demand(use, use.weight);
        }
    }

    private void demand(Use use, long weight) {
        cost -= repairs(use.value);
        use.value.demand[indexOf(use.bank())] += weight;
        cost += repairs(use.value);
    }

    /** A value is copied to a bank once after its definition, or in front of each use there, whichever runs less often. */
    private long repairs(Value value) {
        long sum = 0;
        for (int bank = 0; bank < banks.size(); bank++) {
            int copy = value.demand[bank] == 0 ? 0 : table.copyCost(banks.get(bank), value.bank());
            sum += copy < 0 ? IMPOSSIBLE : copy * Math.min(value.demand[bank], value.weight);
        }
        return sum;
    }

    /** Gives the values their banks, and inserts the repairs. */
    public void apply() {
        for (Value value : values) {
            MachineInstr definition = Objects.requireNonNull(value.register.definingInstr());
            MachineBasicBlock block = definition.parent();
            MachineIRBuilder builder = new MachineIRBuilder(block.function());
            @Nullable VReg[] shared = new VReg[banks.size()];
            value.register.setBank(value.bank());
            for (Use use : value.uses) {
                int bank = indexOf(use.bank());
                if (use.bank() == value.bank()) {
                    continue;
                }
                VReg copy = shared[bank];
                if (copy == null) {
                    boolean once = value.weight <= value.demand[bank];
                    builder.before(once ? definition : use.user);
                    if (once) {
                        builder.at(block, definition.isPhi() ? block.firstNonPhi() : definition.next());
                    } else if (use.user.isPhi()) {
                        builder.beforeBranch(use.user.block(use.operand + 1));
                    }
                    copy = builder.build(Opcode.COPY, value.register.type(), value.register);
                    copy.setBank(use.bank());
                    shared[bank] = once ? copy : null;
                }
                use.user.setOperand(use.operand, copy);
            }
        }
    }
}
