package dev.jisel.testkit.abi;

import static dev.jisel.testkit.abi.ConventionProperties.require;

import dev.jisel.calllowering.CallConv;
import dev.jisel.calllowering.CallPlan.Assignment;
import dev.jisel.calllowering.Location;
import dev.jisel.calllowering.abi.Param;
import dev.jisel.calllowering.abi.Signature;
import dev.jisel.calllowering.abi.SignaturePlan;
import dev.jisel.mir.CallEffects;
import dev.jisel.mir.ClobberSet;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.StackObject;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Checks selected MIR against a plan, whichever selector made it. A later part of a value may hold only padding and be
 * left out, so only the first must be there.
 */
final class SelectedCall {
    private SelectedCall() {}

    static void checkCaller(MachineFunction caller, Signature<Param> signature, SignaturePlan plan) {
        MachineInstr call = call(caller);
        List<PhysReg> passed = registers(call, call.defCount(), call.operandCount());
        require(
                signature.variadic()
                        ? passed.containsAll(plan.arguments().registers())
                        : passed.equals(plan.arguments().registers()),
                "the call passes " + passed + ", not " + plan.arguments().registers());
        List<PhysReg> returned = registers(call, 0, call.defCount());
        require(
                returned.equals(plan.results().registers()),
                "the call defines " + returned + ", not " + plan.results().registers());
        compare(
                "the caller",
                slots(caller, StackObject.Kind.OUTGOING),
                plan.arguments().assignments(),
                location -> location.register() == null,
                true);
    }

    /** Calls before the last one copy memory. */
    private static MachineInstr call(MachineFunction caller) {
        return instructions(caller)
                .filter(instr -> instr.is(InstrDesc.Trait.CALL))
                .reduce((first, last) -> last)
                .orElseThrow();
    }

    static void checkClobbers(MachineFunction caller, MachineFunction callee, CallConv convention) {
        CallEffects effects = call(caller).callEffects();
        ClobberSet carried = effects == null ? null : effects.clobbers();
        require(carried == convention.clobbers(), "the call clobbers as " + carried + " does");
        require(
                String.valueOf(Objects.requireNonNullElse(callee.convention(), "ccc"))
                        .equals(convention.name()),
                "the callee preserves as " + callee.convention() + " does");
    }

    static void checkCallee(MachineFunction callee, Signature<Param> signature, SignaturePlan plan) {
        Set<Location> read = slots(callee, StackObject.Kind.INCOMING);
        instructions(callee)
                .takeWhile(instr -> !instr.is(InstrDesc.Trait.CALL))
                .filter(instr -> instr.opcode() == Opcode.COPY)
                .forEach(copy -> registers(copy, 1, 2).stream()
                        .filter(register -> register.units() != 0)
                        .forEach(register -> read.add(new Location(register, 0))));
        compare(
                "the callee",
                read,
                plan.arguments().assignments().subList(0, plan.starts().get(signature.named())),
                location -> true,
                !signature.variadic());
        MachineInstr exit = instructions(callee)
                .filter(instr -> instr.is(InstrDesc.Trait.RETURN))
                .findFirst()
                .orElseThrow();
        List<PhysReg> returned = registers(exit, 0, exit.operandCount());
        require(
                returned.containsAll(plan.results().registers()),
                "the callee returns " + returned + ", not " + plan.results().registers());
    }

    private static void compare(
            String side,
            Set<Location> used,
            List<Assignment> assignments,
            Predicate<Location> relevant,
            boolean noOthers) {
        Set<Location> others = new HashSet<>(used);
        for (Assignment assignment : assignments) {
            Location first = assignment.locations().get(0);
            require(!relevant.test(first) || used.contains(first), side + " does not use " + first);
            assignment.locations().forEach(others::remove);
        }
        require(!noOthers || others.isEmpty(), side + " uses " + others + ", which the plan does not");
    }

    private static Set<Location> slots(MachineFunction function, StackObject.Kind kind) {
        return function.frame().objects().stream()
                .filter(object -> object.kind() == kind)
                .map(object -> new Location(null, object.offset()))
                .collect(Collectors.toCollection(HashSet::new));
    }

    private static List<PhysReg> registers(MachineInstr instr, int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(instr::operand)
                .filter(PhysReg.class::isInstance)
                .map(PhysReg.class::cast)
                .toList();
    }

    static Stream<MachineInstr> instructions(MachineFunction function) {
        List<MachineInstr> all = new ArrayList<>();
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                all.add(instr);
            }
        }
        return all.stream();
    }
}
