package dev.jisel.calllowering;

import dev.jisel.ir.InputError;
import dev.jisel.mir.CallEffects;
import dev.jisel.mir.ClobberSet;
import dev.jisel.mir.PhysReg;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A row in a target's table of calling conventions: where the values go, and what a call overwrites. */
public final class CallConv {
    /** How a convention differs from C's in other ways. */
    public enum Trait {
        /** No function may be variadic. */
        FIXED_ARGUMENTS,
        /** The callee pops its stack arguments. That lets every call in tail position be a jump, which is guaranteed. */
        CALLEE_POPS,
        /** No function may return a value. */
        RETURNS_NOTHING,
        /** Nothing may be kept below the stack pointer. */
        NO_RED_ZONE,
        /** The hardware enters the function. It takes and returns nothing, and ends in an instruction of its own. */
        HANDLER,
        /** A handler that does take arguments, which its target checks and finds. */
        HARDWARE_ARGUMENTS
    }

    private final String name;
    private final CallingConvention rules;
    private final @Nullable CallEffects plainCall;
    private final Set<Trait> traits;

    /** A convention that has the name of its clobber set, which is the one that IR spells. */
    public CallConv(ClobberSet clobbers, CallingConvention rules, Trait... traits) {
        this.name = clobbers.name();
        this.rules = rules;
        this.plainCall = new CallEffects(clobbers, 0);
        this.traits = Set.of(traits);
    }

    /** The C convention of a target that has no table. */
    CallConv(CallingConvention rules) {
        this.name = "ccc";
        this.rules = rules;
        this.plainCall = null;
        this.traits = Set.of();
    }

    public String name() {
        return name;
    }

    public CallingConvention rules() {
        return rules;
    }

    /** Null for a target that has no table of conventions; then the callee-saved registers of its description count. */
    public @Nullable ClobberSet clobbers() {
        return plainCall == null ? null : plainCall.clobbers();
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }

    @Nullable
    CallEffects effects(long popped) {
        return popped == 0 ? plainCall : new CallEffects(clobbers(), popped);
    }

    /** Whether a callee leaves a register as it found it. */
    public boolean preserves(PhysReg register) {
        ClobberSet clobbers = clobbers();
        return clobbers != null && register.overlapsAny(clobbers.preserved());
    }

    /** Whether a callee preserves all that one of another convention does. */
    boolean preservesAsMuchAs(CallConv other) {
        ClobberSet own = clobbers();
        ClobberSet theirs = other.clobbers();
        return own == null || theirs == null || theirs.clobbered().containsAll(own.clobbered());
    }

    /**
     * Checks that a function of this convention may have a signature.
     *
     * @throws InputError if it may not
     */
    public void check(List<ArgValue> arguments, List<ArgValue> results, boolean variadic) {
        if (variadic && (is(Trait.FIXED_ARGUMENTS) || is(Trait.CALLEE_POPS) || is(Trait.HANDLER))) {
            throw refusal("a variadic function");
        }
        if (!results.isEmpty() && (is(Trait.RETURNS_NOTHING) || is(Trait.HANDLER))) {
            throw refusal("a result");
        }
        if (!arguments.isEmpty() && is(Trait.HANDLER) && !is(Trait.HARDWARE_ARGUMENTS)) {
            throw refusal("an argument");
        }
        checkRoles(arguments);
        checkRoles(results);
    }

    private void checkRoles(List<ArgValue> values) {
        for (int i = 0; i < values.size(); i++) {
            ArgFlags.Role role = values.get(i).flags().role();
            if (role != ArgFlags.Role.NONE && !rules.knows(role)) {
                throw refusal("the attribute '" + role + "'");
            }
        }
    }

    InputError refusal(String what) {
        return new InputError(what + " is not supported in the calling convention '" + name + "'");
    }

    @Override
    public String toString() {
        return name;
    }
}
