package dev.jisel.codegen.internal;

import dev.jisel.codegen.spi.InstrInfo;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.VReg;
import dev.jisel.mir.internal.Edges;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Keeps a function's {@link FastPath} free of the registers that have to be saved, so that the frame can be built behind it. The
 * path gets returns of its own, and the rest of the function gets copies of the path's values. It works on selected SSA.
 */
final class ShrinkWrapping {
    private final MachineFunction function;
    private final FastPath path;
    private final MachineIRBuilder builder;

    private ShrinkWrapping(MachineFunction function, FastPath path) {
        this.function = function;
        this.path = path;
        this.builder = new MachineIRBuilder(function);
    }

    static void run(MachineFunction function, TargetMachine machine) {
        FastPath path = FastPath.find(function, machine, true);
        if (path != null) {
            ShrinkWrapping pass = new ShrinkWrapping(function, path);
            pass.separateReturns();
            pass.copyValues(pass.ownFramedBlock(machine.instrInfo()));
        }
    }

    private void separateReturns() {
        for (MachineBasicBlock block : List.copyOf(path.blocks)) {
            for (MachineBasicBlock successor : List.copyOf(block.successors())) {
                if (successor != path.framed() && !path.blocks.contains(successor)) {
                    separate(successor, block);
                }
            }
        }
    }

    /** The twin of the block that returns takes over all edges from the path. */
    private void separate(MachineBasicBlock shared, MachineBasicBlock after) {
        if (path.blocks.containsAll(shared.predecessors())) {
            path.blocks.add(shared);
            return;
        }
        MachineBasicBlock twin = function.newBlock();
        function.blocks().add(function.blocks().indexOf(after) + 1, twin);
        path.sourcesOf(shared).forEach(source -> Edges.retarget(source, shared, twin));
        path.blocks.add(twin);
        Map<MachineOperand, MachineOperand> twins = new HashMap<>();
        for (MachineInstr instr = shared.first(); instr != null; instr = instr.next()) {
            for (int i = 0; i < instr.defCount(); i++) {
                if (instr.operand(i) instanceof VReg result) {
                    twins.put(result, like(result));
                }
            }
            builder.before(instr);
            if (instr.isPhi()) {
                builder.insert(part(instr, instr.reg(0), false));
                MachineInstr phi = part(instr, (VReg) twins.getOrDefault(instr.reg(0), instr.reg(0)), true);
                if (phi.operandCount() == 3
                        && phi.reg(1).registerClass() == phi.reg(0).registerClass()) {
                    twins.put(instr.reg(0), phi.reg(1));
                } else {
                    builder.atEnd(twin).insert(phi);
                }
                instr.erase();
                continue;
            }
            MachineOperand[] operands = instr.operands();
            for (int i = 0; i < operands.length; i++) {
                operands[i] = operands[i] instanceof VReg value ? twins.getOrDefault(value, value) : operands[i];
            }
            builder.atEnd(twin)
                    .insert(instr.desc(), instr.defCount(), instr.memory(), operands)
                    .inheritCallEffects(instr);
        }
    }

    /** A phi with the inputs of another that come from the path, or with those that do not. */
    private MachineInstr part(MachineInstr phi, VReg result, boolean fromPath) {
        List<VReg> inputs = new ArrayList<>();
        List<MachineBasicBlock> sources = new ArrayList<>();
        for (int i = 1; i < phi.operandCount(); i += 2) {
            if (path.blocks.contains(phi.block(i + 1)) == fromPath) {
                inputs.add(phi.reg(i));
                sources.add(phi.block(i + 1));
            }
        }
        return MachineInstr.phi(Opcode.PHI, result, inputs, sources);
    }

    private VReg like(VReg value) {
        VReg twin = function.newVReg(value.type());
        twin.setRegisterClass(value.registerClass());
        return twin;
    }

    /** The frame cannot be built in the header of a loop. */
    private MachineBasicBlock ownFramedBlock(InstrInfo target) {
        MachineBasicBlock framed = path.framed();
        if (path.blocks.containsAll(framed.predecessors())) {
            return framed;
        }
        MachineBasicBlock middle = Edges.split(path.sourcesOf(framed).get(0), framed, target.jump(framed));
        function.blocks().add(function.blocks().indexOf(framed), middle);
        return middle;
    }

    /** The allocator drops each copy whose result need not survive a call. */
    private void copyValues(MachineBasicBlock framed) {
        boolean[] onPath = new boolean[function.blockIdCount()];
        path.blocks.forEach(block -> onPath[block.id()] = true);
        Map<VReg, MachineInstr> copies = new LinkedHashMap<>();
        for (MachineBasicBlock block : function.blocks()) {
            MachineInstr first = onPath[block.id()] ? null : block == framed ? block.firstNonPhi() : block.first();
            for (MachineInstr user = first; user != null; user = user.next()) {
                for (int i = user.defCount(); i < user.operandCount(); i++) {
                    MachineInstr source = user.operand(i) instanceof VReg value ? value.definingInstr() : null;
                    if (source != null
                            && (onPath[source.parent().id()] || (source.parent() == framed && source.isPhi()))) {
                        user.setOperand(
                                i,
                                copies.computeIfAbsent(user.reg(i), value -> copy(value, source))
                                        .reg(0));
                        if (source.is(Trait.REMATERIALIZABLE) && source.isDead()) {
                            source.erase();
                        }
                    }
                }
            }
        }
        MachineInstr body = framed.firstNonPhi();
        copies.values().forEach(copy -> framed.insert(copy, body));
    }

    /** A constant is computed again. */
    private MachineInstr copy(VReg value, MachineInstr source) {
        if (!source.is(Trait.REMATERIALIZABLE)) {
            return new MachineInstr(Opcode.COPY.desc(), 1, like(value), value);
        }
        MachineOperand[] operands = source.operands();
        operands[0] = like(value);
        return new MachineInstr(source.desc(), 1, operands);
    }
}
