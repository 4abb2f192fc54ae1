package dev.jisel.ir;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The attributes of a function, a result or a parameter. Those that no back end needs are dropped. */
public record Attributes(
        long flags,
        long alignment,
        long stackAlignment,
        @Nullable Type pointeeType,
        Map<String, String> strings) {
    public static final Attributes NONE = new Attributes(0, 0, 0, null, Map.of());

    /** The attributes that are kept. {@code BYVAL} and {@code SRET} come with a pointee type. */
    public enum Flag {
        SIGNEXT,
        ZEROEXT,
        INREG,
        BYVAL,
        SRET,
        BYREF,
        INALLOCA,
        PREALLOCATED,
        NEST,
        SWIFTSELF,
        SWIFTASYNC,
        SWIFTERROR,
        NORETURN,
        NOUNWIND,
        UWTABLE,
        COLD,
        NAKED,
        NOREDZONE,
        NONLAZYBIND,
        RETURNS_TWICE,
        OPTNONE,
        OPTSIZE,
        MINSIZE,
        SSP,
        SSPSTRONG,
        SSPREQ,
        SAFESTACK,
        SHADOWCALLSTACK,
        STRICTFP,
        NOIMPLICITFLOAT,
        NOCF_CHECK,
        NOMERGE,
        FN_RET_THUNK_EXTERN,
        /** Set besides {@code UWTABLE} for {@code uwtable(sync)}, whose rules need to be right only at calls. */
        UWTABLE_SYNC,
        NOBUILTIN;

        public long bit() {
            return 1L << ordinal();
        }
    }

    /** The string attributes that code generation may read. Each has a row in the support table. */
    public enum Key {
        BRANCH_TARGET_ENFORCEMENT("branch-target-enforcement"),
        DISABLE_TAIL_CALLS("disable-tail-calls"),
        DONTCALL_ERROR("dontcall-error"),
        DONTCALL_WARN("dontcall-warn"),
        FENTRY_CALL("fentry-call"),
        FRAME_POINTER("frame-pointer"),
        GUARDED_CONTROL_STACK("guarded-control-stack"),
        INSTRUMENT_FUNCTION_ENTRY("instrument-function-entry"),
        INSTRUMENT_FUNCTION_ENTRY_INLINED("instrument-function-entry-inlined"),
        INSTRUMENT_FUNCTION_EXIT("instrument-function-exit"),
        INSTRUMENT_FUNCTION_EXIT_INLINED("instrument-function-exit-inlined"),
        INTERRUPT("interrupt"),
        NO_BUILTIN_BCMP("no-builtin-bcmp"),
        NO_BUILTIN_MEMCMP("no-builtin-memcmp"),
        NO_BUILTINS("no-builtins"),
        NO_JUMP_TABLES("no-jump-tables"),
        PATCHABLE_FUNCTION_ENTRY("patchable-function-entry"),
        PATCHABLE_FUNCTION_ENTRY_SECTION("patchable-function-entry-section"),
        PATCHABLE_FUNCTION_PREFIX("patchable-function-prefix"),
        PROBE_STACK("probe-stack"),
        SIGN_RETURN_ADDRESS("sign-return-address"),
        SIGNAL("signal"),
        STACK_PROBE_SIZE("stack-probe-size"),
        STACKREALIGN("stackrealign"),
        STATEPOINT_ID("statepoint-id"),
        STATEPOINT_NUM_PATCH_BYTES("statepoint-num-patch-bytes"),
        TARGET_CPU("target-cpu"),
        TARGET_FEATURES("target-features"),
        TRAP_FUNC_NAME("trap-func-name"),
        USE_SOFT_FLOAT("use-soft-float"),
        WARN_STACK_SIZE("warn-stack-size"),
        ZERO_CALL_USED_REGS("zero-call-used-regs");
        private final String spelling;

        Key(String spelling) {
            this.spelling = spelling;
        }

        @Override
        public String toString() {
            return spelling;
        }
    }

    /** The value of a string attribute: empty if it has none, null if it is absent. */
    public @Nullable String get(Key key) {
        return strings.get(key.spelling);
    }

    /** Whether a string attribute is there, and is not {@code "false"}. */
    public boolean has(Key key) {
        String value = get(key);
        return value != null && !value.equals("false");
    }

    public boolean has(Flag flag) {
        return (flags & flag.bit()) != 0;
    }

    /** As {@link #get}, for any name: a plug-in may have attributes of its own. */
    public @Nullable String string(String key) {
        return strings.get(key);
    }
}
