package dev.jisel.x86;

import static dev.jisel.x86.X86Instructions.CALL64R;
import static dev.jisel.x86.X86Instructions.JMP64TABLE;
import static dev.jisel.x86.X86Instructions.TAILJMP_R;
import static dev.jisel.x86.X86Instructions.TAILJMP_R10;

import dev.jisel.codegen.spi.LandingMarks;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.ir.Attributes;
import dev.jisel.ir.ModuleFlag;
import dev.jisel.isel.Selection;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * Indirect branch tracking, the half of {@code -fcf-protection} that changes code. The processor faults unless an indirect branch
 * lands on {@code endbr64} or has the prefix {@code notrack}.
 */
final class BranchTracking extends LandingMarks {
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
    protected boolean isProtected(MachineFunction function) {
        return function.origin().has(ModuleFlag.CF_PROTECTION_BRANCH);
    }

    @Override
    protected void mark(MachineIRBuilder builder, Arrival arrival) {
        if (arrival == Arrival.JUMP
                || (arrival == Arrival.CALL
                        && !builder.function().origin().attributes().has(Attributes.Flag.NOCF_CHECK))) {
            builder.emit(ENDBR64);
        }
    }

    @Override
    public void run(MachineFunction function, TargetMachine machine) {
        super.run(function, machine);
        for (MachineBasicBlock block : isProtected(function) ? function.blocks() : List.<MachineBasicBlock>of()) {
            MachineInstr last = block.last();
            if (last != null && last.desc() == JMP64TABLE) {
                last.setDesc(NOT_TRACKED.get(TRACKED.indexOf(JMP64TABLE)));
            }
        }
    }
}
