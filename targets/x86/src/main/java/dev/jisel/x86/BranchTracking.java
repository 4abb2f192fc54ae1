package dev.jisel.x86;

import static dev.jisel.x86.X86Instructions.CALL64R;
import static dev.jisel.x86.X86Instructions.JMP64TABLE;
import static dev.jisel.x86.X86Instructions.TAILJMP_R;
import static dev.jisel.x86.X86Instructions.TAILJMP_R10;

import dev.jisel.codegen.spi.MachinePass;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.ir.Attributes;
import dev.jisel.ir.ModuleFlag;
import dev.jisel.isel.Selection;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * Indirect branch tracking, the half of {@code -fcf-protection} that changes code. The processor faults unless an indirect branch
 * lands on {@code endbr64} or has the prefix {@code notrack}. This pass comes last, so that nothing gets in front of a marker.
 */
final class BranchTracking implements MachinePass {
    static final X86Row ENDBR64 =
            X86Row.sequence("ENDBR64", "endbr64", "f30f1efa", Set.of(Trait.SIDE_EFFECTS), List.of());

    /** Copies the address of a callee, to tell selection that the call is not to be tracked. */
    static final X86Row UNTRACKED = X86Row.row(
            "UNTRACKED",
            "movq",
            X86Row.sized(64, 0x89),
            Set.of(),
            X86Row.out(X86Row.Role.RM, 64),
            X86Row.in(X86Row.Role.REG, 64));

    private static final int NOTRACK_PREFIX = 0x3E;
    private static final List<X86Row> TRACKED = List.of(CALL64R, TAILJMP_R, TAILJMP_R10, JMP64TABLE);
    private static final List<X86Row> NOT_TRACKED = withPrefix(TRACKED);

    private static List<X86Row> withPrefix(List<X86Row> rows) {
        List<X86Row> twins = new ArrayList<>();
        for (X86Row row : rows) {
            Set<Trait> traits = EnumSet.allOf(Trait.class);
            traits.removeIf(trait -> !row.is(trait));
            twins.add(X86Row.row(
                    row.name() + "_NT", "notrack " + row.mnemonic, row.code.after(NOTRACK_PREFIX), traits, row.fields));
        }
        return twins;
    }

    /** The row for the indirect call that is being selected. */
    static X86Row rowFor(X86Row tracked, Selection s) {
        Operation callee = s.root().use(0) instanceof VReg address ? address.definition() : null;
        return callee != null && callee.desc() == UNTRACKED ? NOT_TRACKED.get(TRACKED.indexOf(tracked)) : tracked;
    }

    @Override
    public String name() {
        return "x86-track-branches";
    }

    @Override
    public void run(MachineFunction function, TargetMachine machine) {
        if (!function.origin().has(ModuleFlag.CF_PROTECTION_BRANCH)) {
            return;
        }
        MachineIRBuilder builder = new MachineIRBuilder(function);
        boolean[] reached = new boolean[function.blockIdCount()];
        reached[function.entry().id()] = !function.origin().attributes().has(Attributes.Flag.NOCF_CHECK);
        for (MachineBasicBlock block : function.blocks()) {
            MachineBasicBlock pad = block.unwindSuccessor();
            if (pad != null) {
                reached[pad.id()] = true;
            }
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                if (instr.desc() == JMP64TABLE) {
                    instr.setDesc(NOT_TRACKED.get(TRACKED.indexOf(JMP64TABLE)));
                } else if (function.frame().has(FrameInfo.Flag.RETURNS_TWICE) && mayReturnTwice(instr)) {
                    builder.after(instr).emit(ENDBR64);
                }
            }
        }
        for (MachineBasicBlock block : function.blocks()) {
            if (reached[block.id()] || block.addressLabel() != null) {
                MachineInstr first = block.first();
                builder.at(block, first != null && first.opcode() == Opcode.CFI_RESTORE_STATE ? first.next() : first)
                        .emit(ENDBR64);
            }
        }
    }

    /** MIR does not say which call it is. That of a patch point is ruled out, since its bytes are counted. */
    private static boolean mayReturnTwice(MachineInstr instr) {
        if (!instr.is(Trait.CALL) || instr.is(Trait.SITE)) {
            return false;
        }
        MachineInstr before = instr.previous();
        if (before != null && before.desc() == X86Instructions.MOV64RI) {
            before = before.previous();
        }
        return before == null || before.opcode() == Opcode.STACKMAP || !before.is(Trait.SITE);
    }
}
