package dev.jisel.calllowering;

import dev.jisel.calllowering.CallPlan.Assignment;
import dev.jisel.ir.InputError;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.RegisterInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a plan must be like for {@link Marshaller} to carry it out. Every plan is held against this before code is made
 * from it, since a convention is a target's own code and a wrong plan would overwrite something without a word.
 */
final class PlanRules {
    /** For call lowering that has not been told of its registers. */
    static final PlanRules WITHOUT_REGISTERS = new PlanRules(null, List.of(), type -> null);

    private final @Nullable RegisterInfo registers;
    private final List<PhysReg> scratch;
    private final Function<LLT, @Nullable RegisterClass> classes;
    private final Map<PhysReg, RegisterClass> widest = new HashMap<>();

    PlanRules(@Nullable RegisterInfo registers, List<PhysReg> scratch, Function<LLT, @Nullable RegisterClass> classes) {
        this.registers = registers;
        this.scratch = scratch;
        this.classes = classes;
        for (RegisterClass each : registers == null ? List.<RegisterClass>of() : registers.classes()) {
            for (PhysReg register : each.registers()) {
                RegisterClass known = widest.get(register);
                if (known == null || each.spillBytes() > known.spillBytes()) {
                    widest.put(register, each);
                }
            }
        }
    }

    /** The checks of one plan, which remember the places that have been given out. */
    private final class Walk {
        private final CallPlan plan;
        private final boolean results;
        private final LLT pointer;
        private final int stackAlignment;
        private final List<PhysReg> taken = new ArrayList<>();

        /** The end of each slot, by its start. */
        private @Nullable TreeMap<Long, Long> slots;

        Walk(CallPlan plan, boolean results, LLT pointer, int stackAlignment) {
            this.plan = plan;
            this.results = results;
            this.pointer = pointer;
            this.stackAlignment = stackAlignment;
        }

        @Nullable
        String fault(Assignment assignment) {
            List<Location> locations = assignment.locations();
            ArgFlags.ByValue byval = assignment.value().flags().byval();
            if (byval != null && !assignment.byReference()) {
                return locations.size() != 1 || locations.get(0).register() != null
                        ? "its copy needs one stack slot, but it has " + locations
                                + "; call assignStack with its size, or passByReference to pass the address of a copy"
                        : slotFault(
                                locations.get(0),
                                byval.size(),
                                Math.min(byval.alignment(), Math.max(stackAlignment, plan.stackAlignment())));
            }
            String fault = shapeFault(assignment);
            for (int i = 0; fault == null && i < locations.size(); i++) {
                LLT part = assignment.byReference()
                        ? assignment.addressPart(pointer)
                        : assignment.breakdown().part(i);
                PhysReg register = locations.get(i).register();
                // No access needs more than the alignment of a word, since its own is worked out from its offset.
                fault = register != null
                        ? registerFault(register, part)
                        : slotFault(
                                locations.get(i),
                                part.bytes(),
                                Math.min(
                                        Integer.lowestOneBit(part.bytes()), Math.min(pointer.bytes(), stackAlignment)));
            }
            return fault;
        }

        private @Nullable String shapeFault(Assignment assignment) {
            Breakdown breakdown = assignment.breakdown();
            int count = assignment.locations().size();
            if (breakdown.carrier().bits() < assignment.value().type().bits()
                    || breakdown.carrier().bits() % breakdown.part().bits() != 0) {
                return "it cannot grow into " + breakdown.carrier() + " and be cut into parts of type "
                        + breakdown.part();
            }
            if (!assignment.byReference()) {
                return count == breakdown.partCount()
                        ? null
                        : "it needs a location for each of its " + breakdown.partCount() + " parts, but has "
                                + assignment.locations();
            }
            if (results) {
                return "a result cannot go by reference; let canLowerReturn demote it";
            }
            return count > 0 && pointer.bytes() % count == 0
                    ? null
                    : "its address cannot be cut into equal parts for " + assignment.locations();
        }

        private @Nullable String slotFault(Location slot, long size, int alignment) {
            long start = slot.offset();
            if (results) {
                return "a result cannot lie on the stack; let canLowerReturn demote it";
            }
            if (start < 0 || start + size > plan.stackBytes()) {
                return "its " + size + " bytes at " + slot + " do not lie within the " + plan.stackBytes()
                        + " bytes of the argument area";
            }
            if (start % alignment != 0) {
                return slot + " is not aligned to " + alignment + " bytes";
            }
            if (size == 0) {
                return null;
            }
            slots = slots != null ? slots : new TreeMap<>();
            Map.Entry<Long, Long> below = slots.lowerEntry(start + size);
            slots.put(start, start + size);
            return below != null && below.getValue() > start
                    ? "its " + size + " bytes at " + slot + " overlap the " + (below.getValue() - below.getKey())
                            + " at stack+" + below.getKey()
                    : null;
        }

        private @Nullable String registerFault(PhysReg register, LLT part) {
            for (int i = 0; i < taken.size(); i++) {
                PhysReg other = taken.get(i);
                if (other == register || other.overlaps(register)) {
                    return register.name()
                            + (other == register
                                    ? " is given out twice"
                                    : " overlaps " + other.name() + ", which is given out too");
                }
            }
            taken.add(register);
            return fitFault(register, part);
        }
    }

    /**
     * A register outside the classes is for the target's own hooks to copy to, so nothing is known of its size. Of those
     * with no units, only a stack of float registers carries values.
     */
    private @Nullable String fitFault(PhysReg register, LLT part) {
        RegisterClass holder = widest.get(register);
        if (holder != null) {
            return part.bytes() <= holder.spillBytes()
                    ? null
                    : "a part of type " + part + " is wider than the " + holder.spillBytes() + " bytes of "
                            + register.name() + "; cut it into smaller parts in breakDown";
        }
        boolean reserved = registers != null
                && (register == registers.stackPointer()
                        || register.overlaps(registers.stackPointer())
                        || (register.units() == 0 && !part.isFloat()));
        return reserved ? register.name() + " is reserved, and cannot carry a value" : null;
    }

    /**
     * Checks a plain copy between a part and its register. A target's hooks may first have made the part fit, or have
     * given the frame another scratch register.
     *
     * @throws InputError if it would lose the value
     */
    void checkCopy(MachineFunction function, PhysReg register, LLT part) {
        RegisterClass holder = widest.get(register);
        RegisterClass home = holder == null ? null : classes.apply(part);
        if (holder != null
                && home != null
                && home.bank() != holder.bank()
                && !Objects.requireNonNull(registers).allows(home.bank(), register)) {
            throw new InputError("the target's convention has a faulty plan: " + register.name()
                    + " is not in the bank " + home.bank() + ", where a part of type " + part
                    + " lives; give the part another type in breakDown");
        }
        if (holder == null
                && scratch.contains(register)
                && function.frame().reserved().isEmpty()) {
            throw new InputError("the target's convention has a faulty plan: " + register.name()
                    + " is a scratch register, which frame code may overwrite");
        }
    }

    /** @throws InputError at the first value whose locations lowering cannot use */
    void check(CallConv convention, CallPlan plan, boolean results, LLT pointer, int stackAlignment) {
        Walk walk = new Walk(plan, results, pointer, stackAlignment);
        for (int i = 0; i < plan.assignments().size(); i++) {
            ArgValue value = plan.assignments().get(i).value();
            String fault = walk.fault(plan.assignments().get(i));
            if (fault != null) {
                throw new InputError(
                        "the target's convention '" + convention + "' has a faulty plan for value " + (i + 1)
                                + " of the " + (results ? "result" : "arguments") + " ("
                                + (value.flags().byval() != null ? "byval" : value.type()) + "): " + fault);
            }
        }
    }
}
