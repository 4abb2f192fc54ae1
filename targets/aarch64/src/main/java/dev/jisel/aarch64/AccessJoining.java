package dev.jisel.aarch64;

import static dev.jisel.aarch64.AArch64Instructions.ADD;
import static dev.jisel.aarch64.AArch64Instructions.ADDS;
import static dev.jisel.aarch64.AArch64Instructions.CMN;
import static dev.jisel.aarch64.AArch64Instructions.CMP;
import static dev.jisel.aarch64.AArch64Instructions.SUB;
import static dev.jisel.aarch64.AArch64Instructions.SUBS;
import static dev.jisel.aarch64.AArch64Registers.IP0;
import static dev.jisel.aarch64.AArch64Registers.IP1;
import static dev.jisel.aarch64.AArch64Registers.SP;

import dev.jisel.codegen.spi.MachinePass;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Joins neighbouring loads or stores into pairs, and an access with the step of its base; and drops a comparison whose flags are still
 * there. It runs once frames are laid out, when all registers and offsets are known.
 */
final class AccessJoining implements MachinePass {
    private static final int FARTHEST = 8;
    /** What a sequence may overwrite besides its results. */
    private static final long SCRATCH = IP0.units() | IP1.units();

    @Override
    public String name() {
        return "aarch64-join-accesses";
    }

    @Override
    public boolean isOptimization() {
        return true;
    }

    @Override
    public void run(MachineFunction function, TargetMachine machine) {
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                if (isPlain(instr) && (Access.withOffset(instr.desc()) != null || step(instr) != 0)) {
                    instr = join(instr);
                } else if (instr.is(Trait.WRITES_FLAGS) && !instr.is(Trait.READS_FLAGS) && isPlain(instr)) {
                    dropRepeats(instr);
                }
            }
        }
    }

    /** Whether an instruction does no more than its operands and traits show. */
    private static boolean isPlain(MachineInstr instr) {
        return instr.opcode() == Opcode.TARGET
                && !instr.is(Trait.SIDE_EFFECTS)
                && !instr.is(Trait.TERMINATOR)
                && instr.desc().clobberedUnits() == 0;
    }

    private static long units(MachineInstr instr, int from, int to) {
        long units = 0;
        for (int i = from; i < to; i++) {
            units |= instr.operand(i) instanceof PhysReg register ? register.units() : 0;
        }
        return units;
    }

    private static long written(MachineInstr instr) {
        return units(instr, 0, instr.defCount()) | (instr.desc() instanceof Sequence ? SCRATCH : 0);
    }

    private static long read(MachineInstr instr) {
        return units(instr, instr.defCount(), instr.operandCount());
    }

    private static Size size(MachineInstr instr) {
        return ((AArch64Row) instr.desc()).size;
    }

    private static MachineOperand base(MachineInstr access) {
        return access.operand(access.operandCount() - 2);
    }

    private static long offset(MachineInstr access) {
        return access.imm(access.operandCount() - 1);
    }

    private static long end(MachineInstr access) {
        return offset(access) + (access.operandCount() - 2L) * size(access).bits / 8;
    }

    private static void dropRepeats(MachineInstr first) {
        AArch64Row row = (AArch64Row) first.desc();
        Family comparison = row.family == ADDS ? CMN.register() : row.family == SUBS ? CMP.register() : row.family;
        long changed = written(first);
        MachineInstr later = first.next();
        for (int i = 0;
                i < FARTHEST && later != null && isPlain(later) && (changed & read(first)) == 0;
                i++, later = later.next()) {
            if (later.defCount() == 0
                    && later.desc() == comparison.at(row.size)
                    && List.of(later.operands())
                            .equals(List.of(first.operands()).subList(first.defCount(), first.operandCount()))) {
                later.erase();
            } else if (later.is(Trait.WRITES_FLAGS)) {
                return;
            }
            changed |= written(later);
        }
    }

    /** Returns the instruction behind which to go on. */
    private static MachineInstr join(MachineInstr first) {
        Access forms = Access.withOffset(first.desc());
        MachineInstr later = first.next();
        for (int i = 0; i < FARTHEST && later != null && isPlain(later); i++, later = later.next()) {
            MachineInstr joined = forms == null
                    ? stepped(later, first, true)
                    : Access.withOffset(later.desc()) == forms
                            ? pair(first, later, forms)
                            : stepped(first, later, false);
            MachineInstr place = joined == null
                    ? null
                    : mayCross(later, first, later) ? first : mayCross(first, first, later) ? later : null;
            if (joined != null && place != null) {
                new MachineIRBuilder(first.parent().function()).before(place).insert(joined);
                first.giveWayTo(joined);
                later.giveWayTo(joined);
                return place == first && Access.withOffset(joined.desc()) != null
                        ? join(joined)
                        : place == first ? joined : first;
            }
        }
        return first;
    }

    private static @Nullable MachineInstr pair(MachineInstr first, MachineInstr second, Access forms) {
        Size size = size(first);
        MachineInstr low = offset(first) < offset(second) ? first : second;
        MachineInstr high = low == first ? second : first;
        boolean joins = forms.pair != null
                && forms.pair.has(size)
                && size(second) == size
                && first.operandCount() == 3
                && second.operandCount() == 3
                && base(first) == base(second)
                && end(low) == offset(high)
                && Immediate.PAIRED.fits(offset(low), size)
                && (written(first) & (read(second) | written(second))) == 0;
        return joins ? forms.staying(size, List.of(low.operand(0), high.operand(0)), base(first), offset(low)) : null;
    }

    /** What an instruction adds to a register in place; else 0. The unwind table describes each step of the stack pointer, so those stay. */
    private static long step(MachineInstr sum) {
        int sign = sum.desc() == ADD.immediate().at(Size.D)
                ? 1
                : sum.desc() == SUB.immediate().at(Size.D) ? -1 : 0;
        return sign == 0 || sum.operand(0) != sum.operand(1) || sum.operand(0) == SP ? 0 : sign * sum.imm(2);
    }

    private static @Nullable MachineInstr stepped(MachineInstr access, MachineInstr sum, boolean sumFirst) {
        Access forms = Access.withOffset(access.desc());
        long step = step(sum);
        if (forms == null || step == 0 || sum.operand(0) != base(access)) {
            return null;
        }
        long offset = offset(access) + (sumFirst ? step : 0);
        List<MachineOperand> values = List.of(access.operands()).subList(0, access.operandCount() - 2);
        boolean joins = (offset == 0 || offset == step)
                && !values.contains(base(access))
                && (values.size() == 1 ? Immediate.UNSCALED : Immediate.PAIRED).fits(step, size(access));
        return joins ? forms.moving(size(access), values, base(access), step, offset != 0) : null;
    }

    /** Whether one of two instructions can change places with all that lies between them. */
    private static boolean mayCross(MachineInstr moved, MachineInstr first, MachineInstr last) {
        for (MachineInstr other = first.next(); other != null && other != last; other = other.next()) {
            if ((written(moved) & (read(other) | written(other))) != 0
                    || (read(moved) & written(other)) != 0
                    || mayOverlap(moved, other)) {
                return false;
            }
        }
        return true;
    }

    private static boolean mayOverlap(MachineInstr one, MachineInstr other) {
        boolean ordered = (one.is(Trait.STORES) && (other.is(Trait.LOADS) || other.is(Trait.STORES)))
                || (one.is(Trait.LOADS) && other.is(Trait.STORES));
        return ordered
                && (Access.withOffset(other.desc()) == null
                        || base(one) != base(other)
                        || (offset(one) < end(other) && offset(other) < end(one)));
    }
}
