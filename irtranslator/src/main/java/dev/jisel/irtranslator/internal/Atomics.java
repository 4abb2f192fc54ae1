package dev.jisel.irtranslator.internal;

import static dev.jisel.mir.Opcode.*;

import dev.jisel.ir.AtomicOrdering;
import dev.jisel.ir.Condition;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Instruction;
import dev.jisel.irtranslator.TargetLowering;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Translates atomic instructions: to the target's own where it has them, else to loops around a compare-and-exchange of
 * the same or a wider size, else to {@code __sync} functions or a critical section if the target has those, else to libatomic. Updates are always sequentially consistent.
 */
final class Atomics {
    private static final int WIDEST_SIZED_CALL = 16;
    private static final Set<String> SYNC_UPDATES =
            Set.of("xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin");

    private final Values values;
    private final CodeBuilder b;
    private final Instruction instruction;
    private final Instruction.Access access;
    private final VReg address;
    private final LLT type;
    private final LLT bits;
    /** The integer that the target exchanges to get at this one, or null if it has none. */
    private final @Nullable LLT unit;

    /** Whether {@code __sync} functions do the exchanging. */
    private final boolean synced;

    private final TargetLowering.@Nullable CriticalSection critical;
    private final TargetLowering.@Nullable AtomicAccess own;

    private Atomics(Values values, Instruction instruction, Instruction.Access access, VReg address, LLT type) {
        this.values = values;
        this.b = values.builder();
        this.instruction = instruction;
        this.access = access;
        this.address = values.flatten(address);
        this.type = type;
        this.bits = type.asScalar();
        if (this.address.type() != b.function().pointerType()) {
            throw new InputError(
                    "an atomic access in address space " + address.type().addressSpace() + " is not supported");
        }
        LLT found = null;
        for (int width = Long.SIZE; width >= bits.bits() && isAligned(); width /= 2) {
            found = has(G_ATOMIC_CMPXCHG, LLT.scalar(width)) ? LLT.scalar(width) : found;
        }
        TargetLowering target = values.environment().target();
        this.synced = found == null
                && target.hasSyncFunctions()
                && isAligned()
                && bits.bits() <= address.type().bits();
        this.own = found == null && isAligned() ? target.atomicAccess(bits.bits()) : null;
        this.unit = synced || own != null ? bits : found;
        this.critical = unit == null ? target.criticalSection() : null;
    }

    static void translate(Instruction instruction, Values values) {
        Instruction.Access access = instruction.detail() instanceof Instruction.Atomic atomic
                ? atomic.access()
                : instruction.detail(Instruction.Access.class);
        switch (instruction.kind()) {
            case FENCE -> {
                if (instruction.detail(Instruction.Atomic.class).singleThread()) {
                    values.builder().emit(MEMBARRIER);
                } else {
                    fence(values.builder(), access.ordering());
                }
            }
            case LOAD ->
                new Atomics(values, instruction, access, values.operand(instruction, 0), values.typeOf(instruction))
                        .load();
            case STORE ->
                new Atomics(
                                values,
                                instruction,
                                access,
                                values.operand(instruction, 1),
                                values.typeOf(instruction.operand(0)))
                        .store();
            case CMPXCHG ->
                new Atomics(
                                values,
                                instruction,
                                access,
                                values.operand(instruction, 0),
                                values.typeOf(instruction.operand(1)))
                        .compareExchange();
            default ->
                new Atomics(values, instruction, access, values.operand(instruction, 0), values.typeOf(instruction))
                        .update();
        }
    }

    private static void fence(CodeBuilder b, AtomicOrdering ordering) {
        b.emit(G_FENCE, MachineOperand.Imm.of(ordering.ordinal()));
    }

    private boolean has(Opcode opcode, LLT width) {
        return values.environment().isLegal().test(opcode, width);
    }

    private boolean isAligned() {
        return access.alignment() == 0 || access.alignment() >= bits.bytes();
    }

    private VReg operand(int index) {
        return b.reinterpret(bits, values.operand(instruction, index));
    }

    private void load() {
        VReg result;
        if (own != null) {
            VReg whole = own.load(b, bits, address, access.ordering());
            result = whole != null ? whole : exchangeIfEqual(address, b.constant(bits, 0), b.constant(bits, 0));
        } else if (unit != null) {
            if (access.ordering() == AtomicOrdering.SEQ_CST
                    && values.environment().target().fencesBeforeLoads()) {
                fence(b, AtomicOrdering.SEQ_CST);
            }
            result = b.loadValue(bits, address, bits.bytes(), true);
            if (access.ordering().compareTo(AtomicOrdering.ACQUIRE) >= 0) {
                fence(b, AtomicOrdering.ACQUIRE);
            }
        } else {
            result = critical != null ? uninterrupted(critical, true, null) : loadByLibrary();
        }
        values.define(instruction, b.reinterpret(type, result));
    }

    private VReg loadByLibrary() {
        if (isSized()) {
            return call("load", bits, address, order());
        }
        VReg buffer = buffer(b.constant(bits, 0));
        call("load", null, address, buffer, order());
        return read(buffer);
    }

    private void store() {
        VReg value = operand(0);
        if (critical != null) {
            uninterrupted(critical, false, old -> value);
            return;
        }
        if (own != null) {
            if (!own.store(b, value, address, access.ordering())) {
                loop(old -> value);
            }
            return;
        }
        if (unit == null) {
            call("store", null, address, isSized() ? value : buffer(value), order());
            return;
        }
        if (access.ordering().compareTo(AtomicOrdering.RELEASE) >= 0) {
            fence(b, AtomicOrdering.RELEASE);
        }
        b.storeValue(value, address, bits.bytes(), true);
        if (access.ordering() == AtomicOrdering.SEQ_CST) {
            fence(b, AtomicOrdering.SEQ_CST);
        }
    }

    private void compareExchange() {
        VReg expected = operand(1);
        VReg replacement = operand(2);
        VReg old = (unit == null && critical == null) || unit == bits
                ? exchangeIfEqual(address, expected, replacement)
                : loop(value -> b.select(b.compare(Condition.EQ, value, expected), replacement, value));
        values.define(instruction, List.of(b.reinterpret(type, old), b.compare(Condition.EQ, old, expected)));
    }

    /** Returns what the memory held. */
    private VReg exchangeIfEqual(VReg at, VReg expected, VReg replacement) {
        if (synced) {
            return sync("val_compare_and_swap", false, at, expected, replacement);
        }
        if (own != null) {
            return own.compareExchange(b, at, expected, replacement);
        }
        if (unit != null) {
            return b.build(G_ATOMIC_CMPXCHG, unit, at, expected, replacement);
        }
        VReg buffer = buffer(expected);
        call("compare_exchange", null, at, buffer, isSized() ? replacement : buffer(replacement), order(), order());
        return read(buffer);
    }

    private void update() {
        String operation = instruction.detail(Instruction.Atomic.class).operation();
        VReg operand = operand(1);
        if (synced && SYNC_UPDATES.contains(operation)) {
            String name = operation.equals("xchg") ? "lock_test_and_set" : "fetch_and_" + operation;
            values.define(instruction, b.reinterpret(type, sync(name, operation.startsWith("m"), address, operand)));
            return;
        }
        Opcode opcode = switch (operation) {
            case "xchg" -> G_ATOMICRMW_XCHG;
            case "add", "sub" -> G_ATOMICRMW_ADD;
            case "and" -> G_ATOMICRMW_AND;
            case "or" -> G_ATOMICRMW_OR;
            case "xor" -> G_ATOMICRMW_XOR;
            default -> null;
        };
        VReg old = opcode != null && (own != null || (unit == bits && has(opcode, bits)))
                ? inOneStep(opcode, operation.equals("sub") ? b.negate(operand) : operand)
                : null;
        if (old == null) {
            old = loop(value ->
                    b.reinterpret(bits, apply(operation, b.reinterpret(type, value), b.reinterpret(type, operand))));
        }
        values.define(instruction, b.reinterpret(type, old));
    }

    private @Nullable VReg inOneStep(Opcode opcode, VReg operand) {
        return own != null ? own.update(b, opcode, address, operand) : b.build(opcode, bits, address, operand);
    }

    private VReg apply(String operation, VReg old, VReg operand) {
        return switch (operation) {
            case "xchg" -> operand;
            case "add" -> b.add(old, operand);
            case "sub" -> b.sub(old, operand);
            case "and" -> b.and(old, operand);
            case "nand" -> b.not(b.and(old, operand));
            case "or" -> b.or(old, operand);
            case "xor" -> b.xor(old, operand);
            case "max" -> b.binary(G_SMAX, old, operand);
            case "min" -> b.binary(G_SMIN, old, operand);
            case "umax" -> b.binary(G_UMAX, old, operand);
            case "umin" -> b.binary(G_UMIN, old, operand);
            case "fadd" -> b.binary(G_FADD, old, operand);
            case "fsub" -> b.binary(G_FSUB, old, operand);
            case "fmax" -> b.binary(G_FMAXNUM, old, operand);
            case "fmin" -> b.binary(G_FMINNUM, old, operand);
            case "fmaximum" -> b.binary(G_FMAXIMUM, old, operand);
            case "fminimum" -> b.binary(G_FMINIMUM, old, operand);
            case "uinc_wrap" ->
                b.select(b.compare(Condition.UGE, old, operand), b.constant(bits, 0), b.binary(G_ADD, old, 1));
            case "udec_wrap" -> b.binary(G_UMIN, b.binary(G_ADD, old, -1), operand);
            case "usub_cond" -> b.select(b.compare(Condition.UGE, old, operand), b.sub(old, operand), old);
            case "usub_sat" -> b.binary(G_USUBSAT, old, operand);
            default -> throw new InputError("atomicrmw " + operation + " is not supported");
        };
    }

    /**
     * Changes the value until no other thread comes between, and returns the old one. It may be a part of a wider unit.
     */
    private VReg loop(UnaryOperator<VReg> change) {
        if (critical != null) {
            return uninterrupted(critical, true, change);
        }
        LLT whole = unit == null ? bits : unit;
        VReg at = address;
        VReg shift = b.constant(whole, 0);
        if (whole != bits) {
            VReg number = b.reinterpret(address.type().asScalar(), address);
            at = b.reinterpret(address.type(), b.binary(G_AND, number, -whole.bytes()));
            shift = b.shl(b.binary(G_AND, b.resize(G_ZEXT, whole, number), whole.bytes() - 1L), 3);
        }
        VReg first = unit == null ? loadByLibrary() : b.loadValue(whole, at, whole.bytes(), true);
        MachineBasicBlock loop = b.function().newBlock();
        MachineBasicBlock done = b.function().newBlock();
        b.branch(loop);
        b.enter(loop);
        VReg expected = b.phi(whole);
        VReg old = whole == bits ? expected : b.resize(G_TRUNC, bits, b.binary(G_LSHR, expected, shift));
        VReg changed = change.apply(old);
        VReg found = exchangeIfEqual(
                at,
                expected,
                whole == bits
                        ? changed
                        : b.xor(expected, b.binary(G_SHL, b.resize(G_ZEXT, whole, b.xor(old, changed)), shift)));
        b.branch(b.compare(Condition.EQ, found, expected), done, ControlFlow.LIKELY, loop, 1);
        b.completePhi(loop, expected, List.of(first, found));
        b.enter(done);
        return old;
    }

    /** Reads the value, writes it or both, and returns the old one. No interrupt can split the access of a lone byte. */
    private VReg uninterrupted(
            TargetLowering.CriticalSection section, boolean reads, @Nullable UnaryOperator<VReg> change) {
        b.emit(MEMBARRIER);
        VReg state = bits.bytes() > 1 || (reads && change != null) ? section.enter(b) : null;
        VReg old = reads ? b.loadValue(bits, address, 1, true) : b.undefined(bits);
        if (change != null) {
            b.storeValue(change.apply(old), address, 1, true);
        }
        if (state != null) {
            section.leave(b, state);
        }
        b.emit(MEMBARRIER);
        return old;
    }

    private VReg sync(String name, boolean signed, VReg... arguments) {
        return Objects.requireNonNull(values.environment()
                .calls()
                .lowerLibcall(b, "__sync_" + name + "_" + bits.bytes(), bits, signed, arguments));
    }

    /** Whether libatomic has functions for this size, which take values and not their addresses. */
    private boolean isSized() {
        return isAligned()
                && bits.bytes()
                        <= Math.min(
                                WIDEST_SIZED_CALL,
                                Math.max(Long.BYTES, 2 * address.type().bytes()));
    }

    /** C's {@code memory_order_seq_cst}. */
    private VReg order() {
        return b.constant(LLT.scalar(Math.min(Integer.SIZE, address.type().bits())), 5);
    }

    private VReg buffer(VReg contents) {
        StackObject slot = b.function().frame().addLocal(bits.bytes(), bufferAlignment());
        b.storeValue(contents, b.frameIndex(slot), bufferAlignment(), false);
        return b.frameIndex(slot);
    }

    private int bufferAlignment() {
        return Math.min(bits.bytes(), values.environment().calls().stackAlignment());
    }

    private VReg read(VReg buffer) {
        return b.loadValue(bits, buffer, bufferAlignment(), false);
    }

    /** Returns the result, or the address if there is none. */
    private VReg call(String name, @Nullable LLT result, VReg... arguments) {
        List<VReg> all = new ArrayList<>(List.of(arguments));
        if (!isSized()) {
            all.add(0, b.constant(address.type().asScalar(), bits.bytes()));
        }
        return Objects.requireNonNullElse(
                values.environment()
                        .calls()
                        .lowerLibcall(
                                b,
                                "__atomic_" + name + (isSized() ? "_" + bits.bytes() : ""),
                                result,
                                false,
                                all.toArray(new VReg[0])),
                address);
    }
}
