package dev.jisel.irtranslator;

import dev.jisel.ir.AtomicOrdering;
import dev.jisel.ir.Attributes;
import dev.jisel.ir.InputError;
import dev.jisel.ir.ModuleFlag;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.VReg;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** The parts of IR whose meaning depends on a target's runtime. What a target leaves out is refused by name. */
public interface TargetLowering {
    /** Where a frame pointer finds the caller's frame pointer and the return address. */
    record FrameRecord(PhysReg framePointer, int callerOffset, int returnAddressOffset) {}

    /**
     * An intrinsic of the target, with a result for each member if it returns a struct. Its translation is given
     * arguments of the right types.
     */
    record Intrinsic(List<LLT> results, List<LLT> parameters, BiFunction<CodeBuilder, VReg[], List<VReg>> translation) {
        public static Intrinsic value(
                LLT result, List<LLT> parameters, BiFunction<CodeBuilder, VReg[], VReg> translation) {
            return new Intrinsic(List.of(result), parameters, translation.andThen(List::of));
        }

        public static Intrinsic effect(List<LLT> parameters, BiConsumer<CodeBuilder, VReg[]> translation) {
            return new Intrinsic(List.of(), parameters, (builder, arguments) -> {
                translation.accept(builder, arguments);
                return List.of();
            });
        }
    }

    /** Code that nothing interrupts. Volatile accesses stay within it. */
    interface CriticalSection {
        /** Returns the state that {@link #leave} brings back. */
        VReg enter(CodeBuilder builder);

        void leave(CodeBuilder builder, VReg state);
    }

    /** Atomic access to an aligned integer, for which no generic operation is legal. Exchanges and updates are sequentially consistent. */
    interface AtomicAccess {
        /** Returns what the memory held. */
        VReg compareExchange(CodeBuilder builder, VReg address, VReg expected, VReg replacement);

        /** Null, with nothing built, if only an exchange can read the value. */
        @Nullable
        VReg load(CodeBuilder builder, LLT type, VReg address, AtomicOrdering ordering);

        /** False, with nothing built, if only an exchange can write the value. */
        default boolean store(CodeBuilder builder, VReg value, VReg address, AtomicOrdering ordering) {
            return false;
        }

        /** Does a {@code G_ATOMICRMW} operation and returns the old value; null, with nothing built, if that takes a loop of exchanges. */
        default @Nullable VReg update(CodeBuilder builder, Opcode operation, VReg address, VReg operand) {
            return null;
        }
    }

    /** Null if an integer of this width is left to the generic operations, or to a library. */
    default @Nullable AtomicAccess atomicAccess(int bits) {
        return null;
    }

    /** The target's intrinsic with this full name, if it has one. */
    default @Nullable Intrinsic intrinsic(String name) {
        return null;
    }

    /**
     * Builds the address of a thread-local variable.
     *
     * @param dynamic whether its module may be loaded after the program has started
     */
    default VReg threadLocalAddress(CodeBuilder builder, Symbol variable, boolean dynamic) {
        throw new InputError("thread-local variables are not supported on this target");
    }

    /** Refuses the attributes of a function that only some targets honour. */
    default void checkAttributes(Attributes function) {
        if (function.has(Attributes.Flag.FN_RET_THUNK_EXTERN)) {
            throw new InputError("the attribute fn_ret_thunk_extern is not supported on this target");
        }
        if (!Objects.requireNonNullElse(function.get(Attributes.Key.ZERO_CALL_USED_REGS), "skip")
                .equals("skip")) {
            throw new InputError("the attribute \"zero-call-used-regs\" is not supported on this target");
        }
        if (function.has(Attributes.Key.FENTRY_CALL)) {
            throw new InputError("the attribute \"fentry-call\" is not supported on this target");
        }
    }

    /** Whether {@code mcount} takes the function's return address as an argument, since it cannot find it in the frame. */
    default boolean passesCallerToProfiler() {
        return false;
    }

    /** Whether the target honours what {@code -mbranch-protection} asks for. If not, that is refused. */
    default boolean hasBranchProtection() {
        return false;
    }

    /** The address that a return address in a frame stands for, where it may carry a signature. */
    default VReg plainReturnAddress(CodeBuilder builder, VReg stored) {
        return stored;
    }

    /** Loads the lanes whose booleans are true, with zeros for the others; null, with nothing built, if the target has no instruction for that. */
    default @Nullable VReg maskedLoad(CodeBuilder builder, LLT type, VReg address, VReg mask) {
        return null;
    }

    /** Stores the lanes whose booleans are true; false, with nothing built, if the target has no instruction for that. */
    default boolean maskedStore(CodeBuilder builder, VReg value, VReg address, VReg mask) {
        return false;
    }

    /**
     * Builds the distances between two vectors of 16 unsigned bytes, summed within each half, as {@code <2 x s64>}. Null if the
     * target has no instruction for that.
     */
    default @Nullable BinaryOperator<VReg> sumOfDistances(CodeBuilder builder) {
        return null;
    }

    /** Wraps the address of a callee that {@code nocf_check} exempts from the checks of control flow. */
    default VReg uncheckedCallee(CodeBuilder builder, VReg address) {
        return address;
    }

    /** If not, each switch becomes a tree of comparisons. */
    default boolean usesJumpTables() {
        return true;
    }

    /** Loads the value that guards a protected frame. By default that is a global variable. */
    default VReg stackGuard(CodeBuilder builder) {
        if ("tls".equals(builder.function().origin().get(ModuleFlag.STACK_PROTECTOR_GUARD))) {
            throw new InputError("a thread-local stack guard is not supported on this target");
        }

        LLT pointer = builder.function().pointerType();
        return builder.loadValue(
                pointer, builder.symbolAddress(Symbol.external("__stack_chk_guard")), pointer.bytes(), true);
    }

    /** Whether loads, stores, calls and casts may use an address space. The legalizer's rules say how. */
    default boolean hasAddressSpace(int addressSpace) {
        return addressSpace == 0;
    }

    /**
     * Whether the address spaces below 256 that the target does not have are other names for space 0, as a collector's
     * heap is. That holds only for those whose pointers are as wide.
     */
    default boolean hasFlatAddressSpaces() {
        return false;
    }

    /** Builds an {@code addrspacecast} between two such spaces. By default the number is kept, cut or zero-extended. */
    default VReg castAddress(CodeBuilder builder, LLT type, VReg address) {
        LLT from = address.type();
        VReg number = builder.reinterpret(from.withElement(from.element().asScalar()), address);
        return builder.reinterpret(
                type,
                builder.resize(Opcode.G_ZEXT, type.withElement(type.element().asScalar()), number));
    }

    /**
     * The modifier on the symbols of functions and blocks, for a target whose code has another kind of address than
     * data.
     */
    default String codeModifier() {
        return "";
    }

    /** If not, a variable that needs more alignment than the stack has is placed within a larger one. */
    default boolean realignsFrames() {
        return true;
    }

    default FrameRecord frameRecord() {
        throw new InputError("frame and return addresses are not supported on this target");
    }

    /** Whether a sequentially consistent load needs a fence in front, besides the one behind each such store. */
    default boolean fencesBeforeLoads() {
        return true;
    }

    /**
     * Whether aligned loads and stores of up to a pointer's size are atomic although no update is, and the runtime's
     * {@code __sync} functions do the updates without a lock.
     */
    default boolean hasSyncFunctions() {
        return false;
    }

    /** On a machine with one core, how to keep interrupts out of an atomic access. Null on any other. */
    default @Nullable CriticalSection criticalSection() {
        return null;
    }

    /** How inline assembly is spelled, in the usual syntax or in Intel's. */
    default AssemblyDialect assemblyDialect(boolean intel) {
        throw new InputError("inline assembly is not supported on this target");
    }
}
