package dev.jisel.ir.internal;

import dev.jisel.ir.Attributes.Flag;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The attributes and calling conventions that LLVM knows. An unknown word may matter, so it is never skipped. */
final class AttributeNames {
    /** How an attribute is read. */
    enum Form {
        FLAG,
        TYPED,
        ALIGN,
        ALIGN_STACK,
        UNSUPPORTED
    }

    /** An attribute's form, and its bit in {@link Attributes#flags}, which is 0 for one that is dropped. */
    record Meaning(Form form, long flag) {}

    /** These only inform optimizers, or ask for work that is done before code generation. */
    private static final String DROPPED = """
        allocalign allockind allocptr allocsize alwaysinline argmemonly builtin captures convergent \
        coro_elide_safe coro_only_destroy_when_complete dead_on_return dead_on_unwind denormal_fpenv \
        dereferenceable dereferenceable_or_null disable_sanitizer_instrumentation hot immarg \
        inaccessiblemem_or_argmemonly inaccessiblememonly initializes inlinehint jumptable memory mustprogress \
        noalias nobuiltin nocallback nocapture nocf_check nocreateundeforpoison nodivergencesource noduplicate \
        noext nofpclass nofree noimplicitfloat noinline nomerge nonnull nooutline noprofile norecurse \
        nosanitize_bounds nosanitize_coverage nosync noundef null_pointer_is_valid optdebug optforfuzzing \
        presplitcoroutine range readnone readonly returned sanitize_address sanitize_alloc_token \
        sanitize_hwaddress sanitize_memory sanitize_numerical_stability sanitize_realtime \
        sanitize_realtime_blocking sanitize_thread sanitize_type skipprofile speculatable vscale_range \
        willreturn writable writeonly""";

    private static final Set<Flag> TYPED =
            EnumSet.of(Flag.BYVAL, Flag.SRET, Flag.BYREF, Flag.INALLOCA, Flag.PREALLOCATED);
    private static final Map<String, Meaning> MEANINGS = new HashMap<>(256);

    static {
        Meaning dropped = new Meaning(Form.FLAG, 0);
        for (String name : DROPPED.split(" ", -1)) {
            MEANINGS.put(name, dropped);
        }
        for (Flag flag : Flag.values()) {
            MEANINGS.put(
                    flag.name().toLowerCase(Locale.ROOT),
                    new Meaning(isTyped(flag) ? Form.TYPED : Form.FLAG, flag.bit()));
        }
        MEANINGS.put("elementtype", new Meaning(Form.TYPED, 0));
        MEANINGS.put("align", new Meaning(Form.ALIGN, 0));
        MEANINGS.put("alignstack", new Meaning(Form.ALIGN_STACK, 0));
        for (String name :
                List.of("fn_ret_thunk_extern", "hybrid_patchable", "sanitize_memtag", "speculative_load_hardening")) {
            MEANINGS.put(name, new Meaning(Form.UNSUPPORTED, 0));
        }
    }

    private AttributeNames() {}

    static @Nullable Meaning meaning(String word) {
        return MEANINGS.get(word);
    }

    static boolean isTyped(Flag flag) {
        return TYPED.contains(flag);
    }

    static boolean isConvention(String word) {
        return word.endsWith("cc")
                || Word.numberAfter("cc", word) >= 0
                || word.endsWith("_pcs")
                || word.startsWith("aarch64_")
                || word.startsWith("amdgpu_")
                || word.startsWith("ptx_")
                || word.startsWith("spir_");
    }
}
