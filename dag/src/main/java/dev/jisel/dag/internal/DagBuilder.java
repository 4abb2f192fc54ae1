package dev.jisel.dag.internal;

import dev.jisel.calllowering.Breakdown;
import dev.jisel.legalizer.LegalizerInfo;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MemoryAccess;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Builds the first DAGs from IR. A value that is used in another block is cut into legal parts, which its own block
 * copies to virtual registers and the other block copies back.
 */
public final class DagBuilder extends CodeBuilder {
    private final FunctionDAGs dags;
    private final LegalizerInfo legality;
    /** The registers that carry each value out of its block. */
    private final Map<VReg, VReg[]> carriers = new HashMap<>();
    /** What stands for each value of another block, in the block that has used it last. */
    private final Map<VReg, VReg> imported = new HashMap<>();

    private final Map<VReg, VReg[]> phis = new HashMap<>();
    /** A block's branches are added last, since later blocks and phis may still ask it for values. */
    private final List<SDNode> branches = new ArrayList<>();

    private @Nullable SelectionDAG dag;

    public DagBuilder(FunctionDAGs dags, LegalizerInfo legality) {
        super(dags.function());
        this.dags = dags;
        this.legality = legality;
    }

    private SelectionDAG dag() {
        return Objects.requireNonNull(dag, "no current block");
    }

    @Override
    public MachineBasicBlock block() {
        return dag().block();
    }

    @Override
    public CodeBuilder atEnd(MachineBasicBlock block) {
        dag = dags.of(block);
        return this;
    }

    @Override
    public CodeBuilder beforeBranch(MachineBasicBlock block) {
        return atEnd(block);
    }

    /** Zero, because all uses of a node must see the same value. That leaves {@code freeze} nothing to do. */
    @Override
    public VReg undefined(LLT type) {
        return constant(type, 0);
    }

    @Override
    public VReg unary(Opcode opcode, VReg value) {
        return opcode == Opcode.G_FREEZE ? value : super.unary(opcode, value);
    }

    @Override
    public Operation insert(InstrDesc desc, int defCount, @Nullable MemoryAccess memory, MachineOperand... operands) {
        for (int i = defCount; i < operands.length; i++) {
            if (operands[i] instanceof VReg value) {
                operands[i] = local(value.resolve());
            }
        }
        SDNode node = new SDNode(dag(), desc, defCount, operands);
        node.setMemory(memory);
        node.setPosition(position());
        if (desc.is(InstrDesc.Trait.TERMINATOR) && !desc.is(InstrDesc.Trait.RETURN)) {
            branches.add(node);
        } else {
            node.dag.add(node);
        }
        return node;
    }

    private void cross(SDNode.Crossing crossing, VReg to, VReg from) {
        SDNode node = new SDNode(dag(), Opcode.COPY.desc(), 1, to, from);
        node.crossing = crossing;
        node.setPosition(position());
        dag().add(node);
    }

    /** Ends the building. */
    public void finish() {
        for (SDNode branch : branches) {
            branch.dag.add(branch);
        }
    }

    private static SDNode node(VReg value) {
        return (SDNode) Objects.requireNonNull(value.definition());
    }

    /** The value as the current block has it. */
    private VReg local(VReg value) {
        SDNode source = node(value);
        if (source.dag == dag) {
            return value;
        }
        VReg known = imported.get(value);
        if (known != null && node(known).dag == dag) {
            return known;
        }
        VReg copy = isWorthRepeating(source)
                ? build(source.opcode(), value.type(), Arrays.copyOfRange(source.operands(), 1, source.operandCount()))
                : read(value.type(), carriers(value));
        imported.put(value, copy);
        return copy;
    }

    /** Constants, and the addresses of fields, are folded by their users if these can see them. */
    private static boolean isWorthRepeating(SDNode node) {
        return switch (node.opcode()) {
            case G_CONSTANT, G_FCONSTANT, G_FRAME_INDEX, G_GLOBAL_VALUE -> true;
            case G_PTR_ADD ->
                node.reg(2).definedBy(Opcode.G_CONSTANT) != null && node.reg(1).definedBy(Opcode.G_PTR_ADD) == null;
            default -> false;
        };
    }

    private VReg read(LLT type, VReg[] registers) {
        VReg[] parts = new VReg[registers.length];
        for (int i = 0; i < parts.length; i++) {
            parts[i] = function().newVReg(registers[i].type());
            cross(SDNode.Crossing.IMPORT, parts[i], registers[i]);
        }
        VReg value = legality.breakDown(type).join(this, type, parts);
        carriers.put(value, registers);
        return value;
    }

    private VReg[] newRegisters(LLT type) {
        Breakdown breakdown = legality.breakDown(type);
        VReg[] registers = new VReg[breakdown.partCount()];
        for (int i = 0; i < registers.length; i++) {
            registers[i] = function().newVReg(breakdown.part());
        }
        return registers;
    }

    private VReg[] carriers(VReg value) {
        VReg[] registers = carriers.get(value);
        if (registers != null) {
            return registers;
        }
        SelectionDAG user = dag;
        int position = position();
        dag = node(value).dag;
        setPosition(node(value).position());
        registers = newRegisters(value.type());
        VReg[] parts = legality.breakDown(value.type()).split(this, value, Opcode.G_ANYEXT);
        for (int i = 0; i < parts.length; i++) {
            cross(SDNode.Crossing.EXPORT, registers[i], parts[i]);
        }
        carriers.put(value, registers);
        dag = user;
        setPosition(position);
        return registers;
    }

    @Override
    public VReg phi(LLT type) {
        VReg[] registers = newRegisters(type);
        VReg value = read(type, registers);
        phis.put(value, registers);
        return value;
    }

    @Override
    public void completePhi(MachineBasicBlock block, VReg phi, List<VReg> inputs) {
        VReg[] results = Objects.requireNonNull(phis.get(phi));
        for (int part = 0; part < results.length; part++) {
            List<VReg> parts = new ArrayList<>(inputs.size());
            for (VReg input : inputs) {
                parts.add(carriers(input)[part]);
            }
            MachineInstr instr = MachineInstr.phi(Opcode.PHI, results[part], parts, block.predecessors());
            instr.setPosition(position());
            block.insert(instr, block.first());
        }
    }
}
