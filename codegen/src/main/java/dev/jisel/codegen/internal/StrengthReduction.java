package dev.jisel.codegen.internal;

import static dev.jisel.mir.Opcode.G_ADD;
import static dev.jisel.mir.Opcode.G_BRCOND;
import static dev.jisel.mir.Opcode.G_CONSTANT;
import static dev.jisel.mir.Opcode.G_FRAME_INDEX;
import static dev.jisel.mir.Opcode.G_GLOBAL_VALUE;
import static dev.jisel.mir.Opcode.G_ICMP;
import static dev.jisel.mir.Opcode.G_LOAD;
import static dev.jisel.mir.Opcode.G_MUL;
import static dev.jisel.mir.Opcode.G_PTR_ADD;
import static dev.jisel.mir.Opcode.G_SHL;
import static dev.jisel.mir.Opcode.G_STORE;

import dev.jisel.codegen.spi.InstrInfo;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import dev.jisel.mir.analysis.Analyses;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives the addresses that a {@link SimpleLoop} computes from a counter a pointer of their own, where that saves a
 * multiplication or a shift, and drops the counters that others can stand in for. It works on generic MIR.
 */
final class StrengthReduction {
    private static final int MOST_COUNTERS = 10;
    private static final int DEEPEST = 5;

    /** A pointer with no longer a stride than this meets every page before it comes round again. */
    private static final int PAGE = 4096;

    /** A phi of the header to which each round adds a constant. */
    private record Counter(MachineInstr phi, VReg start, VReg next, long step) {
        VReg value() {
            return phi.reg(0);
        }

        MachineInstr increment() {
            return Objects.requireNonNull(next.definingInstr());
        }
    }

    /** The value {@code (counter + offset) * scale * factor + addend * weight}, where the loop changes only the counter. */
    private record Linear(
            Counter counter,
            long offset,
            long scale,
            @Nullable VReg factor,
            @Nullable VReg addend,
            long weight) {
        boolean differsOnlyInOffset(Linear other) {
            return counter == other.counter
                    && scale == other.scale
                    && factor == other.factor
                    && addend == other.addend
                    && weight == other.weight;
        }
    }

    /** A phi that holds a base plus a distance. */
    private record Pointer(VReg base, Linear distance, VReg value) {}

    private final SimpleLoop loop;
    private final Analyses analyses;
    private final MachineBasicBlock header;
    private final MachineBasicBlock latch;
    private final MachineIRBuilder outside;
    private final MachineIRBuilder inside;
    private final List<Counter> counters = new ArrayList<>();
    private final List<Pointer> pointers = new ArrayList<>();

    private StrengthReduction(MachineFunction function, SimpleLoop loop) {
        this.loop = loop;
        this.analyses = function.analyses();
        this.header = loop.body().get(0);
        this.latch = header.predecessors().get(header.predecessors().get(0) == loop.entry() ? 1 : 0);
        this.outside = new MachineIRBuilder(function)
                .before(Objects.requireNonNull(loop.entry().firstTerminator()));
        this.inside = new MachineIRBuilder(function);
    }

    static void run(MachineFunction function, InstrInfo target) {

        for (SimpleLoop loop : SimpleLoop.withEntries(function, to -> new MachineInstr(Opcode.G_BR.desc(), 0, to))) {
            List<MachineBasicBlock> sources = loop.body().get(0).predecessors();
            if (sources.size() == 2 && sources.contains(loop.entry())) {
                new StrengthReduction(function, loop).reduce(target);
            }
        }
    }

    private void reduce(InstrInfo target) {
        for (MachineInstr phi = header.first(); phi != null && phi.isPhi(); phi = phi.next()) {
            int back = phi.block(2) == latch ? 1 : 3;
            Operation sum = phi.reg(back).definition();
            Imm step = sum == null ? null : Steps.constantAddend(sum);
            if (sum != null && step != null && sum.reg(1) == phi.reg(0) && counters.size() < MOST_COUNTERS) {
                addCounter(new Counter(phi, phi.reg(4 - back), phi.reg(back), step.value()));
            }
        }
        float often = analyses.frequencies().of(header) / 2;
        for (MachineBasicBlock block : counters.isEmpty() ? List.<MachineBasicBlock>of() : loop.body()) {
            for (MachineInstr instr = block.first();
                    instr != null && analyses.frequencies().of(block) >= often;
                    instr = instr.next()) {
                if (instr.opcode() == G_PTR_ADD && isInvariant(instr.reg(1))) {
                    reduceAddress(instr, target);
                }
            }
        }
        for (int i = pointers.isEmpty() ? -1 : loop.body().size() - 1; i >= 0; i--) {
            for (MachineInstr instr = loop.body().get(i).last(); instr != null; instr = instr.previous()) {
                if (instr.isDead()) {
                    instr.erase();
                }
            }
        }
        replaceExitTest();
        for (Counter counter : counters) {
            if (counter.value().useCount() == 1 && counter.next.useCount() == 1 && !counter.phi.isErased()) {
                counter.increment().erase();
                counter.phi.erase();
            }
        }
    }

    /** One that starts and steps like another is that one. */
    private void addCounter(Counter counter) {
        for (Counter twin : counters) {
            if (twin.step == counter.step
                    && twin.value().type() == counter.value().type()
                    && areEqual(twin.start, counter.start)
                    && twin.increment().parent() == counter.increment().parent()) {
                stepBefore(twin, counter.increment());
                counter.next.replaceWith(twin.next);
                counter.value().replaceWith(twin.value());
                counter.increment().erase();
                counter.phi.erase();
                return;
            }
        }
        counters.add(counter);
    }

    /** Moves a counter's step up if it comes behind an instruction of its block. */
    private void stepBefore(Counter counter, MachineInstr instr) {
        MachineInstr increment = counter.increment();
        for (MachineInstr later = instr; later != null; later = later.next()) {
            if (later == increment) {
                increment.erase();
                increment.setOperand(
                        2, inside.before(instr).constant(increment.reg(2).type(), counter.step));
                instr.parent().insert(increment, instr);
                return;
            }
        }
    }

    private static boolean isConstant(VReg value) {
        return value.definedBy(G_CONSTANT) != null
                || value.definedBy(G_GLOBAL_VALUE) != null
                || value.definedBy(G_FRAME_INDEX) != null;
    }

    private static boolean areEqual(VReg one, VReg other) {
        return one == other
                || (isConstant(one)
                        && Objects.requireNonNull(one.definition())
                                .hasSameUses(Objects.requireNonNull(other.definition())));
    }

    private boolean isInvariant(VReg value) {
        return isConstant(value)
                || analyses.loops()
                                .loop(Objects.requireNonNull(value.definingInstr())
                                        .parent())
                        != loop.loop();
    }

    /** An invariant value, for use in front of the loop. */
    private VReg hoisted(VReg value) {
        Operation definition = Objects.requireNonNull(value.definition());
        return isConstant(value) ? outside.build(definition.opcode(), value.type(), definition.operand(1)) : value;
    }

    private @Nullable Linear linear(VReg value, int depth) {
        for (Counter counter : counters) {
            if (counter.value() == value) {
                return new Linear(counter, 0, 1, null, null, 0);
            }
        }
        Operation operation = Objects.requireNonNull(value.definition());
        Opcode opcode = operation.opcode();
        if (depth == DEEPEST || isInvariant(value) || (opcode != G_ADD && opcode != G_MUL && opcode != G_SHL)) {
            return null;
        }
        int varying = opcode != G_SHL && isInvariant(operation.reg(1)) ? 2 : 1;
        VReg other = operation.reg(3 - varying);
        Linear x = isInvariant(other) ? linear(operation.reg(varying), depth + 1) : null;
        Imm constant = Steps.constant(other);
        if (x == null) {
            return null;
        }
        if (opcode == G_ADD && constant != null && x.scale == 1 && x.factor == null) {
            return new Linear(x.counter, x.offset + constant.value(), 1, null, x.addend, x.weight);
        }
        if (opcode == G_ADD) {
            return x.addend == null ? new Linear(x.counter, x.offset, x.scale, x.factor, other, 1) : null;
        }
        if (constant != null
                && (opcode == G_MUL
                        || Long.compareUnsigned(constant.value(), value.type().bits()) < 0)) {
            long by = opcode == G_MUL ? constant.value() : 1L << constant.value();
            return new Linear(x.counter, x.offset, x.scale * by, x.factor, x.addend, x.weight * by);
        }
        return opcode == G_MUL && x.factor == null && x.addend == null
                ? new Linear(x.counter, x.offset, x.scale, other, null, 0)
                : null;
    }

    private void reduceAddress(MachineInstr address, InstrInfo target) {
        Linear distance = address.reg(2).type().isScalar() ? linear(address.reg(2), 0) : null;
        if (distance == null
                || (distance.factor == null && distance.addend == null && target.scalesIndexBy(distance.scale))) {
            return;
        }
        Pointer pointer = pointerFor(address.reg(1), distance);
        if (pointer != null) {
            long ahead = distance.offset - pointer.distance.offset;
            address.reg(0).replaceWith(ahead == 0 ? pointer.value : advance(pointer, ahead, address));
            address.erase();
        }
    }

    /** Builds, in front of an instruction, what a pointer would be if its counter were greater by an amount. */
    private VReg advance(Pointer pointer, long amount, MachineInstr before) {
        Linear distance = pointer.distance;
        inside.before(before);
        VReg bytes = distance.factor == null
                ? inside.constant(distance.counter.value().type(), amount * distance.scale)
                : outside.binary(G_MUL, hoisted(distance.factor), amount * distance.scale);
        return inside.build(G_PTR_ADD, pointer.value.type(), pointer.value, bytes);
    }

    private @Nullable Pointer pointerFor(VReg base, Linear distance) {
        for (Pointer known : pointers) {
            if (areEqual(known.base, base) && known.distance.differsOnlyInOffset(distance)) {
                return known;
            }
        }
        if (counters.size() + pointers.size() >= MOST_COUNTERS) {
            return null;
        }
        Counter counter = distance.counter;
        VReg bytes =
                outside.binary(G_MUL, outside.binary(G_ADD, hoisted(counter.start), distance.offset), distance.scale);
        bytes = distance.factor == null ? bytes : outside.mul(bytes, hoisted(distance.factor));
        if (distance.addend != null) {
            bytes = outside.add(bytes, outside.binary(G_MUL, hoisted(distance.addend), distance.weight));
        }
        VReg start = outside.build(G_PTR_ADD, base.type(), hoisted(base), bytes);
        Pointer pointer = new Pointer(base, distance, inside.phi(base.type()));
        VReg next = advance(pointer, counter.step, Objects.requireNonNull(latch.firstTerminator()));
        inside.completePhi(
                header,
                pointer.value,
                header.predecessors().get(0) == latch ? List.of(next, start) : List.of(start, next));
        pointers.add(pointer);
        return pointer;
    }

    /** Lets another counter end the loop, if the one that does has no other use. */
    private void replaceExitTest() {
        MachineInstr branch = Objects.requireNonNull(latch.firstTerminator());
        MachineInstr test = branch.opcode() == G_BRCOND ? branch.reg(0).definingInstr() : null;
        if (test == null
                || test.opcode() != G_ICMP
                || test.parent() != latch
                || !test.condition(1).isEquality()) {
            return;
        }
        int side = isInvariant(test.reg(2)) ? 3 : 2;
        for (Counter old : counters) {
            if (test.reg(side) == old.next
                    && isInvariant(test.reg(5 - side))
                    && old.value().type().isScalar()
                    && old.value().useCount() == 1
                    && old.next.useCount() == 2) {
                Counter heir = heirOf(old);
                if (heir != null) {
                    VReg way = outside.sub(hoisted(test.reg(5 - side)), hoisted(old.start));
                    LLT type = heir.start.type();
                    stepBefore(heir, test);
                    test.setOperand(side, heir.next);
                    test.setOperand(
                            5 - side,
                            outside.build(
                                    type.isPointer() ? G_PTR_ADD : G_ADD,
                                    type,
                                    hoisted(heir.start),
                                    outside.binary(G_MUL, way, heir.step / old.step)));
                }
                return;
            }
        }
    }

    /** A counter that reaches its last value in the same round as another, and in no earlier one. */
    private @Nullable Counter heirOf(Counter old) {
        List<Counter> candidates = new ArrayList<>(counters);
        for (Pointer pointer : pointers) {
            MachineInstr phi = Objects.requireNonNull(pointer.value.definingInstr());
            int back = phi.block(2) == latch ? 1 : 3;
            Imm step = Steps.constantAddend(Objects.requireNonNull(phi.reg(back).definition()));
            if (step != null) {
                candidates.add(new Counter(phi, phi.reg(4 - back), phi.reg(back), step.value()));
            }
        }
        for (Counter heir : candidates) {
            if (heir != old
                    && old.step != 0
                    && !heir.phi.isErased()
                    && heir.value().useCount() > 1
                    && heir.increment().parent() == latch
                    && heir.increment().reg(2).type() == old.value().type()
                    && heir.step % old.step == 0
                    && (Math.abs(heir.step / old.step) == 1 || cannotComeRound(heir))) {
                return heir;
            }
        }
        return null;
    }

    /** Whether a loop with no other exit would fault long before a pointer has a value for the second time. */
    private boolean cannotComeRound(Counter pointer) {
        if (header != latch
                || pointer.value().type().bits() != Long.SIZE
                || pointer.step == 0
                || Math.abs(pointer.step) > PAGE) {
            return false;
        }
        for (MachineInstr instr = header.first(); instr != null; instr = instr.next()) {
            if (instr.opcode() == G_LOAD || instr.opcode() == G_STORE) {
                Operation sum = instr.reg(1).definedBy(G_PTR_ADD);
                if ((sum != null && Steps.constantAddend(sum) != null ? sum : instr).reg(1) == pointer.value()) {
                    return true;
                }
            }
        }
        return false;
    }
}
