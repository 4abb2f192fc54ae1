package dev.jisel.calllowering;

import dev.jisel.calllowering.CallPlan.Assignment;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.InputError;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MemoryAccess;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Moves values to and from the locations that a plan gives them. */
final class Marshaller {
    private final CallLowering calls;

    Marshaller(CallLowering calls) {
        this.calls = calls;
    }

    /**
     * Splits values and stores the parts that go to the stack. Returns the parts that go to registers; they are copied
     * last, since anything before may turn into a call. A tail call's arguments start {@code shift} bytes above the caller's own.
     */
    List<VReg> prepare(
            CodeBuilder builder, CallPlan plan, List<VReg> given, @Nullable FunctionLoweringInfo tailOf, long shift) {
        List<VReg> inRegisters = new ArrayList<>();
        StackObject.Kind area = tailOf == null ? StackObject.Kind.OUTGOING : StackObject.Kind.INCOMING;
        // A tail call overwrites the caller's own arguments, so whatever is in memory is first set aside.
        VReg[] values = new VReg[given.size()];
        for (int i = 0; i < values.length; i++) {
            Assignment assignment = plan.assignments().get(i);
            values[i] = assignment.byReference()
                            || (tailOf != null && assignment.value().flags().byval() != null)
                    ? copyToFrame(builder, assignment, given.get(i))
                    : given.get(i);
        }
        for (int i = 0; i < values.length; i++) {
            Assignment assignment = plan.assignments().get(i);
            ArgFlags.ByValue byval = assignment.value().flags().byval();
            if (tailOf != null && assignment.byReference()) {
                VReg own = tailOf.references().get(i);
                if (own == null) {
                    throw new InputError("a musttail call must take its arguments as its caller does");
                }
                int part = assignment.breakdown().part().bytes();
                copyByValue(
                        builder,
                        own,
                        values[i],
                        byval != null
                                ? byval
                                : new ArgFlags.ByValue(
                                        (long) part * assignment.breakdown().partCount(), part));
                values[i] = own;
            }
            if (byval != null && !assignment.byReference()) {
                copyByValue(
                        builder,
                        slot(builder, area, shifted(assignment.locations().get(0), shift), byval.size()),
                        values[i],
                        byval);
                continue;
            }
            VReg[] parts = assignment.byReference()
                    ? addressParts(builder, assignment, values[i])
                    : assignment
                            .breakdown()
                            .split(
                                    builder,
                                    values[i],
                                    assignment.value().flags().extension());
            for (int j = 0; j < parts.length; j++) {
                Location location = assignment.locations().get(j);
                if (location.register() != null) {
                    inRegisters.add(parts[j]);
                } else {
                    builder.storeValue(
                            parts[j],
                            slot(
                                    builder,
                                    area,
                                    shifted(location, shift),
                                    parts[j].type().bytes()),
                            alignment(location),
                            false);
                }
            }
        }
        return inRegisters;
    }

    private static VReg[] addressParts(CodeBuilder builder, Assignment assignment, VReg address) {
        LLT part = assignment.addressPart(address.type());
        return part == address.type() ? new VReg[] {address} : builder.toParts(part, address);
    }

    private static VReg address(CodeBuilder builder, VReg[] parts) {
        return parts.length == 1
                ? parts[0]
                : builder.fromParts(builder.function().pointerType(), parts);
    }

    private void copyByValue(CodeBuilder builder, VReg to, VReg from, ArgFlags.ByValue byval) {
        VReg size = builder.constant(to.type().asScalar(), byval.size());
        calls.memory()
                .copy(
                        builder,
                        new MemoryIntrinsics.Pointer(to, byval.alignment()),
                        new MemoryIntrinsics.Pointer(from, byval.alignment()),
                        size,
                        false,
                        false,
                        false);
    }

    /** Makes a copy for the callee to keep, and returns its address. Parts lie one after the other. */
    private VReg copyToFrame(CodeBuilder builder, Assignment assignment, VReg value) {
        FrameInfo frame = builder.function().frame();
        ArgFlags.ByValue byval = assignment.value().flags().byval();
        if (byval != null) {
            StackObject copy = frame.addLocal(byval.size(), byval.alignment());
            copyByValue(builder, builder.frameIndex(copy), value, byval);
            return builder.frameIndex(copy);
        }
        VReg[] parts = assignment
                .breakdown()
                .split(builder, value, assignment.value().flags().extension());
        int size = parts[0].type().bytes();
        int alignment = Math.max(calls.stackAlignment(), parts[0].type().isVector() ? Integer.lowestOneBit(size) : 1);
        StackObject copy = frame.addLocal(DataLayout.alignTo((long) size * parts.length, alignment), alignment);
        for (int i = 0; i < parts.length; i++) {
            builder.storeValue(
                    parts[i],
                    builder.offset(builder.frameIndex(copy), (long) i * size),
                    Integer.lowestOneBit(size),
                    false);
        }
        return builder.frameIndex(copy);
    }

    /** The type of what lies in one of an assignment's locations. */
    private static LLT carried(CodeBuilder builder, Assignment assignment, int index) {
        return assignment.byReference()
                ? assignment.addressPart(builder.function().pointerType())
                : assignment.breakdown().part(index);
    }

    /** The parts of each value, of which those on the stack are still null. */
    VReg[][] readRegisters(CodeBuilder builder, CallPlan plan) {
        VReg[][] parts = new VReg[plan.assignments().size()][];
        for (int i = 0; i < parts.length; i++) {
            Assignment assignment = plan.assignments().get(i);
            parts[i] = new VReg[assignment.locations().size()];
            for (int j = 0; j < parts[i].length; j++) {
                PhysReg register = assignment.locations().get(j).register();
                if (register != null) {
                    parts[i][j] = calls.copyFromRegister(
                            builder,
                            assignment.byReference()
                                            || j < assignment.breakdown().wholeLanes()
                                    ? carried(builder, assignment, j)
                                    : calls.receivedAs(assignment),
                            register);
                }
            }
        }
        return parts;
    }

    /** Reads all registers first, since anything after may turn into a call, and then builds the values. */
    List<VReg> receive(CodeBuilder builder, CallPlan plan, Map<Integer, VReg> references) {
        VReg[][] parts = readRegisters(builder, plan);
        List<VReg> values = new ArrayList<>(parts.length);
        for (int i = 0; i < parts.length; i++) {
            values.add(assemble(builder, plan.assignments().get(i), parts[i]));
            if (plan.assignments().get(i).byReference()) {
                references.put(i, address(builder, parts[i]));
            }
        }
        return values;
    }

    private VReg assemble(CodeBuilder builder, Assignment assignment, VReg[] parts) {
        ArgFlags.ByValue byval = assignment.value().flags().byval();
        if (byval != null && !assignment.byReference()) {
            return slot(
                    builder, StackObject.Kind.INCOMING, assignment.locations().get(0), byval.size());
        }

        for (int i = 0; i < parts.length; i++) {
            Location location = assignment.locations().get(i);
            if (location.register() == null) {
                LLT part = carried(builder, assignment, i);
                parts[i] = builder.loadValue(
                        part,
                        slot(builder, StackObject.Kind.INCOMING, location, part.bytes()),
                        alignment(location),
                        false);
            }
        }
        if (byval != null) {
            return address(builder, parts);
        }
        Breakdown breakdown = assignment.breakdown();
        VReg[] pieces = assignment.byReference() ? new VReg[breakdown.partCount()] : parts;
        int size = breakdown.part().bytes();
        for (int i = 0; assignment.byReference() && i < pieces.length; i++) {
            pieces[i] = builder.loadValue(
                    breakdown.part(),
                    builder.offset(address(builder, parts), (long) i * size),
                    Integer.lowestOneBit(size),
                    false);
        }
        return breakdown.join(builder, assignment.value().type(), pieces);
    }

    private VReg slot(CodeBuilder builder, StackObject.Kind area, Location location, long size) {
        return builder.frameIndex(builder.function().frame().add(area, size, alignment(location), location.offset()));
    }

    private static Location shifted(Location location, long shift) {
        return shift == 0 ? location : new Location(null, location.offset() + shift);
    }

    private int alignment(Location location) {
        return MemoryAccess.alignmentAt(calls.stackAlignment(), location.offset());
    }
}
