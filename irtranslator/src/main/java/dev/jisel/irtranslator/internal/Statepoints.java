package dev.jisel.irtranslator.internal;

import dev.jisel.ir.BasicBlock;
import dev.jisel.ir.CallAttributes;
import dev.jisel.ir.Constant;
import dev.jisel.ir.Function;
import dev.jisel.ir.FunctionBody;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.Value;
import dev.jisel.ir.internal.AttributeRules;
import dev.jisel.ir.internal.SupportTable;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Site;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Translates statepoints, {@code gc.result} and {@code gc.relocate}. A runtime reads a statepoint's values while the
 * callee runs, so they are stored in the frame before the call, and the relocated pointers are loaded from there.
 */
final class Statepoints {
    private static final String RESULT = "llvm.experimental.gc.result";
    private static final String RELOCATE = "llvm.experimental.gc.relocate";
    private static final int MANAGED_SPACE = 1;

    /** Lowers a call that has the stack map {@code record}, and the patch point {@code patch} in its place if any. */
    interface Lowering {
        void lower(Instruction call, List<MachineOperand> patch, List<MachineOperand> record);
    }

    /** A statepoint that has been translated: the call that it makes, and the slots of its values. */
    private record Done(Instruction call, Map<Value, StackObject> slots) {}

    private final FunctionBody body;
    private final Values values;
    private final CodeBuilder builder;
    private final Lowering lowering;
    private final Map<Instruction, Done> done = new HashMap<>();

    /** By size and alignment. Calls share these, since each is followed at once by its loads. */
    private final Map<List<Long>, List<StackObject>> sharedSlots = new HashMap<>();

    /** For each landing pad of type {@code token} its invoke, and for each statepoint its relocations. */
    private final Map<Value, Instruction> invokes = new HashMap<>();

    private @Nullable Map<Value, List<Instruction>> relocations;

    Statepoints(FunctionBody body, Values values, Lowering lowering) {
        this.body = body;
        this.values = values;
        this.builder = values.builder();
        this.lowering = lowering;
    }

    /** Returns false for a call that has nothing to do with statepoints. */
    boolean translate(Instruction call) {
        Statepoint statepoint = Statepoint.of(call);
        if (statepoint != null) {
            stop(call, statepoint);
        } else if (calls(call, RESULT)) {
            result(call);
        } else if (calls(call, RELOCATE)) {
            relocateAfterInvoke(call);
        } else {
            return false;
        }
        return true;
    }

    private static boolean calls(Instruction instruction, String intrinsic) {
        return instruction.kind() == Instruction.Kind.CALL
                && instruction.operand(0) instanceof Function callee
                && callee.name().startsWith(intrinsic);
    }

    private void stop(Instruction instruction, Statepoint statepoint) {
        Instruction call = statepoint.call();
        if (call.operand(0) instanceof Function callee) {
            SupportTable.checkCall(callee.attributes());
        }
        List<Instruction> relocated = relocationsOf(instruction);
        List<Value> live = new ArrayList<>(statepoint.deopt());
        addPointers(instruction, statepoint, relocated, live);
        StackMaps.checkCount(Statepoint.HEADER + live.size());

        List<MachineOperand> record = StackMaps.header(builder, statepoint.id(), 0);
        record.set(Site.TARGET, MachineOperand.Imm.of(1));
        CallAttributes attributes = call.detail(Instruction.Call.class).attributes();
        StackMaps.addConstant(record, AttributeRules.conventionNumber(attributes.convention()));
        StackMaps.addConstant(record, statepoint.flags());
        StackMaps.addConstant(record, statepoint.deopt().size());
        boolean invoked = instruction.kind() == Instruction.Kind.INVOKE;
        Map<Value, StackObject> slots = store(live, record, !invoked);

        long bytes = statepoint.patchBytes();
        lowering.lower(call, bytes == 0 ? List.of() : StackMaps.header(builder, statepoint.id(), bytes), record);
        done.put(instruction, new Done(call, slots));
        if (call.type() != SpecialType.VOID && instruction.type() != SpecialType.TOKEN) {
            values.define(instruction, values.leaves(call));
        }
        if (!invoked) {
            relocated.forEach(relocation -> load(relocation, instruction, slots));
        }
    }

    /** Adds a base and a derived pointer for each that may move, and then the stack objects that hold others. */
    private void addPointers(
            Instruction instruction, Statepoint statepoint, List<Instruction> relocated, List<Value> live) {
        Map<Value, Value> bases = new LinkedHashMap<>();
        for (Instruction relocation : relocated) {
            bases.putIfAbsent(pointer(relocation, instruction, 2), pointer(relocation, instruction, 1));
        }
        for (Value value : body.function().collector() == null ? List.<Value>of() : statepoint.deopt()) {
            if (value.type().scalar() instanceof PointerType pointer && pointer.addressSpace() == MANAGED_SPACE) {
                bases.putIfAbsent(value, value);
            }
        }
        bases.forEach((derived, base) -> live.addAll(List.of(base, derived)));
        for (Value root : Statepoint.roots(instruction)) {
            if (values.stackObject(root) == null) {
                throw new InputError("a gc-live alloca must have a constant size and lie in the entry block");
            }
            live.add(root);
        }
    }

    /** The gc-live value that an argument of {@code gc.relocate} numbers. */
    private static Value pointer(Instruction relocation, Instruction statepoint, int argument) {
        long index = StackMaps.immediate(relocation, argument, "the index of a gc-live value");
        int start = 1 + statepoint.argumentCount();
        for (Instruction.Bundle bundle :
                statepoint.detail(Instruction.Call.class).bundles()) {
            if (bundle.tag().equals("gc-live") && index >= 0 && index < bundle.size()) {
                Value value = statepoint.operand(start + (int) index);
                if (value.type().scalar() instanceof PointerType
                        && (argument == 1 || value.type().equals(relocation.type()))) {
                    return value;
                }
            }
            start += bundle.size();
        }
        throw new InputError(
                relocation.position(),
                "the statepoint has no gc-live value " + index + " of type " + relocation.type());
    }

    /** Adds an entry for each value, and returns the slots of those that need one. */
    private Map<Value, StackObject> store(List<Value> live, List<MachineOperand> record, boolean shared) {
        Map<Value, StackObject> slots = new HashMap<>();
        Map<List<Long>, Integer> taken = new HashMap<>();
        for (Value value : live) {
            long size = StackMaps.sizeOf(value, values.layout());
            StackObject slot = slots.get(value);
            if (slot == null) {
                if (!value.type().isAggregate() && StackMaps.addIfFixed(record, values.get(value), size)) {
                    continue;
                }
                int alignment = values.layout().alignment(value.type());
                List<Long> shape = List.of(size, (long) alignment);
                List<StackObject> pool =
                        shared ? sharedSlots.computeIfAbsent(shape, key -> new ArrayList<>()) : new ArrayList<>();
                int index = shared ? taken.merge(shape, 1, Integer::sum) - 1 : 0;
                if (index == pool.size()) {
                    pool.add(builder.function().frame().addLocal(size, alignment));
                }
                slot = pool.get(index);
                slots.put(value, slot);
                // Volatile, since no instruction shows that the runtime reads and writes the slot.
                values.store(value, builder.frameIndex(slot), alignment, true);
            }
            Site.addEntry(record, Site.Kind.INDIRECT, size, slot, 0);
        }
        return slots;
    }

    private void load(Instruction relocation, Instruction statepoint, Map<Value, StackObject> slots) {
        Value derived = pointer(relocation, statepoint, 2);
        StackObject slot = slots.get(derived);
        VReg value = slot == null
                ? values.get(derived)
                : builder.loadValue(values.typeOf(relocation), builder.frameIndex(slot), slot.alignment(), true);
        values.define(relocation, value);
    }

    private void relocateAfterInvoke(Instruction relocation) {
        Instruction statepoint = statepointOf(relocation, 3);
        if (statepoint != null && statepoint.kind() == Instruction.Kind.INVOKE) {
            load(relocation, statepoint, Objects.requireNonNull(done.get(statepoint)).slots);
        }
    }

    private void result(Instruction result) {
        Instruction statepoint = statepointOf(result, 1);
        if (statepoint == null) {
            return;
        }
        Instruction call = Objects.requireNonNull(done.get(statepoint)).call;
        if (statepoint != result.operand(1)
                || call.type() == SpecialType.VOID
                || !call.type().equals(result.type())) {
            throw new InputError("the statepoint gives no result of type " + result.type() + " here");
        }
        values.define(result, values.leaves(call));
    }

    /** Null if the token is undefined, as it is where the statepoint has proved dead; so is then the result. */
    private @Nullable Instruction statepointOf(Instruction user, int arguments) {
        Value token = user.argumentCount() == arguments ? user.operand(1) : user;
        if (token instanceof Constant.Undefined && !(user.type() instanceof SpecialType)) {
            values.define(user, values.leaves(new Constant.Undefined(user.type(), true)));
            return null;
        }
        Instruction statepoint = token instanceof Instruction given ? invokes.getOrDefault(given, given) : user;
        if (statepoint.type() != SpecialType.TOKEN || !done.containsKey(statepoint)) {
            throw new InputError(
                    "this intrinsic takes the token of a statepoint" + (arguments > 1 ? " and two indices" : ""));
        }
        return statepoint;
    }

    private List<Instruction> relocationsOf(Instruction statepoint) {
        if (relocations == null) {
            relocations = new HashMap<>();
            findInvokes();
            for (BasicBlock block : body.blocks()) {
                for (Instruction user : block.instructions()) {
                    if (calls(user, RELOCATE) && user.argumentCount() == 3) {
                        Value invoke = invokes.get(user.operand(1));
                        relocations
                                .computeIfAbsent(invoke != null ? invoke : user.operand(1), key -> new ArrayList<>())
                                .add(user);
                    }
                }
            }
        }
        return relocations.getOrDefault(statepoint, List.of());
    }

    /** A landing pad that several invokes share stands for none of them. */
    private void findInvokes() {
        Map<BasicBlock, List<Instruction>> unwinding = new HashMap<>();
        for (BasicBlock block : body.blocks()) {
            Instruction last = block.terminator();
            if (last.kind() == Instruction.Kind.INVOKE) {
                unwinding
                        .computeIfAbsent(last.block(last.operandCount() - 1), key -> new ArrayList<>())
                        .add(last);
            }
        }
        unwinding.forEach((pad, from) -> {
            for (Instruction instruction : pad.instructions()) {
                if (from.size() == 1 && instruction.kind() == Instruction.Kind.LANDINGPAD) {
                    invokes.put(instruction, from.get(0));
                }
            }
        });
    }
}
