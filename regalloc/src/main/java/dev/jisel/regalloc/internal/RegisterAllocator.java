package dev.jisel.regalloc.internal;

import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.RegisterSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Replaces the virtual registers of a selected function by physical ones and stack slots, and takes it out of SSA. */
public final class RegisterAllocator {
    private RegisterAllocator() {}

    /**
     * Allocates all but the reserved registers. With {@code check}, the result is proved right by the {@link AllocationChecker}.
     */
    public static void run(
            MachineFunction function, AllocationTarget target, RegisterSet reserved, boolean optimize, boolean check) {
        AllocationChecker checker = new AllocationChecker(target.registers(), check);
        ValueNotes notes = new ValueNotes(function);
        int onlyFile = optimize ? -1 : QuickAllocator.fileFor(function);
        if (onlyFile >= 0) {
            new QuickAllocator(function, target, checker, notes, onlyFile, reserved.units(onlyFile)).run();
        } else {
            allocateBundles(function, target, checker, notes, reserved);
        }
        checker.check();
        notes.finish();
        function.properties().remove(MachineFunction.Property.SSA);
        function.properties().add(MachineFunction.Property.NO_VREGS);
    }

    private static void allocateBundles(
            MachineFunction function,
            AllocationTarget target,
            AllocationChecker checker,
            ValueNotes notes,
            RegisterSet reserved) {
        Positions positions = new Positions(function);
        Occupancy[] files = new Occupancy[target.files()];
        for (int file = 0; file < files.length; file++) {
            files[file] = new Occupancy(positions.count());
        }

        Liveness liveness = new Liveness(function, target, positions, files);
        @Nullable Bundle[] bundles = liveness.compute();
        Coalescer.run(function, positions, liveness.moves, bundles);
        List<Bundle> roots = new ArrayList<>();
        for (Bundle bundle : bundles) {
            if (bundle != null && bundle.root() == bundle) {
                roots.add(bundle);
            }
        }
        Assignment assignment = new Assignment(positions, files, function.analyses(), reserved);
        assignment.run(roots);
        assignSlots(function.frame(), roots);
        new Rewriter(function, target, positions, files, assignment, bundles, checker, notes, reserved).run();
    }

    /** Gives each split bundle a home. Bundles share a slot if one ends before the other starts. */
    private static void assignSlots(FrameInfo frame, List<Bundle> bundles) {
        List<Bundle> homeless = new ArrayList<>();
        for (Bundle bundle : bundles) {
            if (bundle.isSplit() && bundle.constant == null) {
                homeless.add(bundle);
            }
        }
        homeless.sort((one, other) -> one.whole.start() - other.whole.start());
        Map<RegisterClass, PriorityQueue<Bundle>> tenants = new HashMap<>();
        for (Bundle bundle : homeless) {
            PriorityQueue<Bundle> byEnd = tenants.computeIfAbsent(
                    bundle.registerClass,
                    key -> new PriorityQueue<>((one, other) -> one.whole.end() - other.whole.end()));
            boolean reuse = !byEnd.isEmpty()
                    && byEnd.element().whole.end() <= bundle.whole.start()
                    && !frame.has(FrameInfo.Flag.RETURNS_TWICE);
            int bytes = bundle.registerClass.spillBytes();
            bundle.slot = reuse ? byEnd.remove().slot : frame.addSpill(bytes);
            byEnd.add(bundle);
        }
    }
}
