package dev.jisel.ir.internal;

import static dev.jisel.ir.internal.Subject.ATTACHMENT;
import static dev.jisel.ir.internal.Subject.BUNDLE;
import static dev.jisel.ir.internal.Subject.CALL;
import static dev.jisel.ir.internal.Subject.CALL_STRING;
import static dev.jisel.ir.internal.Subject.FUNCTION;
import static dev.jisel.ir.internal.Subject.LINKAGE;
import static dev.jisel.ir.internal.Subject.MODULE_FLAG;
import static dev.jisel.ir.internal.Subject.NAMED_METADATA;
import static dev.jisel.ir.internal.Subject.PARAMETER;
import static dev.jisel.ir.internal.Subject.PROPERTY;
import static dev.jisel.ir.internal.Subject.STRING;
import static dev.jisel.ir.internal.Subject.VALUE;
import static dev.jisel.ir.internal.Subject.VARIABLE_STRING;

import dev.jisel.ir.Support;
import java.util.ArrayList;
import java.util.List;

/**
 * The rows of the {@link SupportTable}, from which {@code docs/ir-support.md} is made. A row is a {@code name}, a {@code prefix*},
 * or {@code name=this|that} for some of its values, where {@code #} is any unsigned number. The first row that fits decides.
 *
 * <p>Code that honours a row reads it by its {@link Attributes.Flag}, {@link Attributes.Key} or {@link ModuleFlag}. A test holds that those
 * that are read are exactly those whose rows are honoured.
 */
final class SupportRows {
    private final List<SupportTable.Row> rows = new ArrayList<>(512);

    private SupportRows() {}

    static List<SupportTable.Row> all() {
        SupportRows table = new SupportRows();
        table.functionAttributes();
        table.parameterAttributes();
        table.stringAttributes();
        table.globals();
        table.moduleFlags();
        table.metadata();
        return table.rows;
    }

    private void functionAttributes() {
        honoured(FUNCTION, "alignstack", "The function realigns its stack, if the target has an aligned one.");
        honoured(FUNCTION, "align", "It aligns the entry.");
        honoured(FUNCTION, "noredzone", "Nothing is kept below the stack pointer.");
        honoured(FUNCTION, "ssp, sspreq, sspstrong", "The frame gets a guard that is checked on return.");
        honoured(FUNCTION, "nounwind, uwtable", "A function has unwind rules unless it is nounwind and not uwtable.");
        harmless(
                FUNCTION,
                "cold, hot, minsize, optdebug, optnone, optsize",
                "They state a preference, and the level on the command line decides.");
        harmless(
                FUNCTION,
                "alwaysinline, inlinehint, noinline, nooutline, builtin, jumptable",
                "jisel neither inlines nor outlines.");
        harmless(
                FUNCTION,
                "allockind, allocsize, argmemonly, inaccessiblemem_or_argmemonly, inaccessiblememonly, memory, "
                        + "mustprogress, nocallback, nocreateundeforpoison, nodivergencesource, nofree, norecurse, "
                        + "noreturn, nosync, readnone, readonly, speculatable, vscale_range, willreturn, writeonly",
                "They promise something that only an optimizer uses.");
        harmless(FUNCTION, "convergent, noduplicate", "No call is duplicated, and no target runs threads in lockstep.");
        harmless(FUNCTION, "null_pointer_is_valid", "Nothing is assumed about address 0.");
        harmless(FUNCTION, "denormal_fpenv", "It permits assumptions about denormals, and none is made.");
        harmless(FUNCTION, "strictfp", "The constrained intrinsics keep their order in any function.");
        harmless(
                FUNCTION,
                "coro_elide_safe, coro_only_destroy_when_complete, presplitcoroutine",
                "They are for the passes that split coroutines, whose intrinsics are refused.");
        harmless(
                FUNCTION,
                "disable_sanitizer_instrumentation, noprofile, nosanitize_bounds, nosanitize_coverage, "
                        + "optforfuzzing, sanitize_address, sanitize_alloc_token, sanitize_hwaddress, sanitize_memory, "
                        + "sanitize_numerical_stability, sanitize_realtime, sanitize_realtime_blocking, sanitize_thread, "
                        + "sanitize_type, skipprofile",
                "They steer instrumentation that is added before code generation.");
        honoured(FUNCTION, "noimplicitfloat", "Copies, fills and integers stay out of floating-point registers.");
        honoured(FUNCTION, "fn_ret_thunk_extern", "A return jumps to the thunk, or the target refuses it.");
        honoured(
                FUNCTION, "naked", "The function has no prologue and no epilogue. Code that needs a frame is refused.");
        refused(FUNCTION, "safestack, shadowcallstack", "It asks for a second stack.");
        refused(FUNCTION, "sanitize_memtag", "It asks for tags on stack objects.");
        refused(FUNCTION, "speculative_load_hardening", "It asks for loads that are masked under speculation.");
        refused(FUNCTION, "hybrid_patchable", "It belongs to Windows.");
        honoured(CALL, "returns_twice", "The caller keeps its stack slots apart, and makes no tail call.");
        honoured(CALL, "nonlazybind", "A function that is declared so is called through the GOT.");
        honoured(CALL, "nocf_check", "The function has no marker, or the call is not tracked.");
        honoured(CALL, "nobuiltin", "A call of `memcmp` or `bcmp` stays a call.");
        honoured(CALL, "nomerge", "The caller merges no blocks.");
        refused(CALL, "preallocated", "It belongs to 32-bit Windows.");
    }

    private void parameterAttributes() {
        honoured(VALUE, "signext, zeroext", "The value is extended as the convention says.");
        honoured(
                VALUE,
                "align, alignstack",
                "They align a `byval` copy, an array argument on the stack, and the accesses of an intrinsic.");
        honoured(PARAMETER, "byval, sret", "The convention places the copy or the pointer.");
        honoured(
                PARAMETER,
                "elementtype",
                "It gives the type of an indirect operand of inline assembly, or of the callee of a statepoint.");
        honoured(VALUE, "inreg", "It changes nothing, as with llc, or the convention refuses it.");
        honoured(
                PARAMETER,
                "nest, swiftasync, swifterror, swiftself",
                "The value gets a register of its own, or the convention refuses it.");
        refused(PARAMETER, "inalloca, preallocated", "It belongs to 32-bit Windows.");
        harmless(VALUE, "noext", "No extension is the default.");
        harmless(PARAMETER, "byref, immarg", "The argument is passed like any other.");
        harmless(
                VALUE,
                "dereferenceable, dereferenceable_or_null, noalias, nofpclass, nonnull, noundef, range",
                "They promise something that only an optimizer uses.");
        harmless(
                PARAMETER,
                "allocalign, allocptr, captures, dead_on_return, dead_on_unwind, initializes, nocapture, nofree, "
                        + "readnone, readonly, returned, writable, writeonly",
                "They promise something that only an optimizer uses.");
    }

    private void stringAttributes() {
        honoured(STRING, "target-cpu, target-features", "They choose the subtarget.");
        honoured(
                STRING,
                "frame-pointer=all|non-leaf|non-leaf-no-reserve|none|reserved",
                "The function keeps a frame pointer where it is asked to.");
        honoured(STRING, "stackrealign", "The function realigns its stack, if the target has an aligned one.");
        honoured(STRING, "probe-stack, stack-probe-size", "Each page of a frame is touched in turn, by inline code.");
        honoured(STRING, "disable-tail-calls", "Only `musttail` makes a tail call.");
        honoured(STRING, "no-jump-tables=|true|false", "A switch becomes a tree of comparisons.");
        honoured(
                STRING,
                "interrupt, signal",
                "The function is an interrupt handler, where LLVM gives the attribute that meaning.");
        harmless(STRING, "stack-protector-buffer-size", "Under `ssp`, an array of any size gets a guard.");
        honoured(STRING, "warn-stack-size=#", "A larger frame gives a warning.");
        harmless(
                STRING,
                "tune-cpu, prefer-vector-width, min-legal-vector-width, fp-contract",
                "They are advice on speed.");
        harmless(
                STRING,
                "approx-func-fp-math, less-precise-fpmad, no-infs-fp-math, no-nans-fp-math, "
                        + "no-signed-zeros-fp-math, no-trapping-math, unsafe-fp-math, reciprocal-estimates, "
                        + "denormal-fp-math, denormal-fp-math-f32, correctly-rounded-divide-sqrt-fp-math",
                "They permit results other than those of IEEE 754, which jisel does not give.");
        honoured(
                STRING,
                "no-builtins, no-builtin-bcmp, no-builtin-memcmp",
                "A call of `memcmp` or `bcmp` stays a call.");
        harmless(STRING, "no-builtin-*", "jisel recognizes no other library function, and turns no loop into a call.");
        harmless(
                STRING,
                "alloc-family, alloc-variant-zeroed, modular-format, nooutline, thunk, "
                        + "vector-function-abi-variant, llvm.assume, uniform-work-group-size, function-inline-*, "
                        + "call-inline-cost, call-threshold-bonus, inline-remark, "
                        + "inline-max-stacksize, profile-sample-accurate, use-sample-profile, "
                        + "sample-profile-suffix-elision-policy, cfi-canonical-jump-table, hwasan-abi, "
                        + "sanitize_thread_no_checking_at_run_time, no_sanitize_thread, no-sanitize-alloc-token, "
                        + "fmv-features, _ZGV*, coro.*, omp_*",
                "They are for passes that run before code generation.");
        harmless(STRING, "indirect-tls-seg-refs", "A thread-local address is always added to the thread pointer.");
        harmless(STRING, "no-realign-stack", "A realigned frame is never wrong.");
        harmless(STRING, "no-inline-line-tables", "Only the inliner reads it.");
        harmless(
                STRING,
                "no-stack-arg-probe, guard_nocf, loader-replaceable, wasm-import-module, wasm-import-name, "
                        + "wasm-export-name",
                "They have no meaning for ELF.");
        harmless(
                STRING,
                "function-instrument=xray-never, xray-ignore-loops, xray-log-args, xray-skip-entry, "
                        + "xray-skip-exit, no-frame-pointer-elim=false",
                "They ask for nothing, or only refine what another attribute asks for.");
        honoured(STRING, "use-soft-float", "It turns on the feature `soft-float`, where the target has one.");
        honoured(
                STRING,
                "zero-call-used-regs=skip|used-gpr-arg|used-gpr|used-arg|used|all-gpr-arg|all-gpr|all-arg|all",
                "Those registers are cleared on the way out, or the target refuses it.");
        refused(STRING, "no_caller_saved_registers", "It asks that all registers be preserved.");
        refused(STRING, "split-stack", "It asks for a stack that grows in segments.");
        honoured(
                STRING,
                "patchable-function-entry, patchable-function-prefix, patchable-function-entry-section",
                "No-operations surround the entry, and a section lists them.");
        honoured(
                STRING,
                "instrument-function-entry, instrument-function-exit, instrument-function-entry-inlined, "
                        + "instrument-function-exit-inlined",
                "The function calls that profiler.");
        honoured(STRING, "fentry-call", "The function starts with a call of `__fentry__`, or the target refuses it.");
        refused(STRING, "patchable-function", "It asks for a first instruction that a short jump can replace.");
        refused(STRING, "mnop-mcount, mrecord-mcount", "It asks for a form of `-pg` that LLVM has only for SystemZ.");
        refused(STRING, "function-instrument, xray-instruction-threshold", "It asks for XRay's sleds.");

        refused(
                STRING,
                "no-frame-pointer-elim, no-frame-pointer-elim-non-leaf",
                "It is an old spelling of `frame-pointer`.");
        refused(STRING, "implicit-section-name", "It asks for a section by pragma.");
        refused(
                STRING,
                "sign-return-address-key=b_key, branch-protection-pauth-lr, ptrauth-*, hw-shadow-stack, backchain",
                "It asks for a protection or a frame layout that no target has.");
        honoured(
                STRING,
                "branch-target-enforcement, sign-return-address=none|non-leaf|all, guarded-control-stack",
                "Indirect branches land on markers and return addresses are signed, or the target refuses it.");
        harmless(STRING, "sign-return-address-key=a_key", "Return addresses are signed with that key.");
        honoured(CALL_STRING, "dontcall-error, dontcall-warn", "A call that is left gives an error or a warning.");
        honoured(
                CALL_STRING,
                "statepoint-id, statepoint-num-patch-bytes",
                "They give these two to a call with a `deopt` bundle.");
        honoured(CALL_STRING, "trap-func-name", "A trap calls that function.");
        refused(CALL_STRING, "no_callee_saved_registers", "It asks that no register be preserved.");
        refused(
                VARIABLE_STRING,
                "bss-section, data-section, relro-section, rodata-section",
                "It asks for a section by pragma.");
    }

    private void globals() {
        honoured(
                LINKAGE,
                "external, extern_weak, available_externally, linkonce, linkonce_odr, weak, weak_odr, common, "
                        + "internal, private",
                "It gives the symbol's binding, and whether it is defined here.");
        honoured(LINKAGE, "appending", "LLVM's own arrays, such as `@llvm.global_ctors`, may have it.");
        honoured(PROPERTY, "align, comdat, section", "They place the global.");
        honoured(PROPERTY, "personality", "The unwind table names it.");
        honoured(
                PROPERTY,
                "code_model=small|large",
                "Where the target has large sections, a large variable goes there and is reached through the GOT.");
        harmless(PROPERTY, "code_model", "The others say nothing about a variable.");
        harmless(
                PROPERTY,
                "no_sanitize_address, no_sanitize_hwaddress, sanitize_address_dyninit",
                "They steer instrumentation that is added before code generation.");
        refused(PROPERTY, "prefix, prologue", "It asks for data around the entry of a function.");
        honoured(
                PROPERTY,
                "gc=statepoint-example|coreclr",
                "At a statepoint, the deopt values that point into address space 1 are also recorded for the collector.");
        refused(PROPERTY, "gc", "It asks for another way to find roots than statepoints.");
        refused(PROPERTY, "partition", "It asks for a loadable partition.");
        refused(PROPERTY, "sanitize_memtag", "It asks for tagged memory.");
        refused(PROPERTY, "dllexport, dllimport", "It belongs to Windows.");
    }

    private void moduleFlags() {
        honoured(MODULE_FLAG, "target-abi", "It chooses the ABI, unless the command line does.");
        honoured(MODULE_FLAG, "PIE Level", "Thread-local variables are reached as in an executable.");
        harmless(MODULE_FLAG, "PIC Level", "The command line gives the relocation model.");
        honoured(
                MODULE_FLAG,
                "Code Model=1|2|3, Large Data Threshold=#",
                "Code reaches data relative to itself; in the medium model, large data through the GOT.");
        refused(MODULE_FLAG, "Code Model=0", "It asks for the tiny code model.");

        refused(MODULE_FLAG, "Code Model=4", "It asks for the large code model.");
        honoured(MODULE_FLAG, "RtLibUseGOT", "Library calls go through the GOT.");
        harmless(
                MODULE_FLAG,
                "direct-access-external-data",
                "Each declaration says with `dso_local` how it can be reached.");
        harmless(
                MODULE_FLAG,
                "frame-pointer, uwtable, probe-stack, stack-probe-size, function_return_thunk_extern",
                "They are for functions that later passes add; the others have attributes.");
        harmless(MODULE_FLAG, "riscv-isa", "Each function states its features.");
        harmless(
                MODULE_FLAG,
                "SmallDataLimit, SkipRaxSetup, CG Profile, ProfileSummary, CSProfileSummary",
                "They are advice on speed.");
        harmless(
                MODULE_FLAG,
                "wchar_size, min_enum_size, short_enum, short_wchar",
                "The front end has laid out all data.");
        harmless(MODULE_FLAG, "SemanticInterposition", "A definition that is not `dso_local` may always be replaced.");
        honoured(
                MODULE_FLAG,
                "Debug Info Version, Dwarf Version, DWARF64, CodeView",
                "They choose the form of [debug info](debug-info.md). One that is not written gets a warning.");
        harmless(
                MODULE_FLAG,
                "CodeViewGHash, debug-info-assignment-tracking",
                "The one needs CodeView, and the other only announces records of debug info.");
        harmless(
                MODULE_FLAG,
                "EnableSplitLTOUnit, ThinLTO, UnifiedLTO, LTOPostLink, Virtual Function Elim, "
                        + "StrictVTablePointers, CFI Canonical Jump Tables, Cross-DSO CFI, cfi-normalize-integers, Unique "
                        + "Source File Identifier, EnableValueProfiling, MemProfProfileFilename, nosanitize_*, "
                        + "alloc-token-*, openmp, openmp-device",
                "They are for passes that run before code generation.");
        harmless(
                MODULE_FLAG,
                "cfguard, ehcontguard, ms-kernel, ms-hotpatch, winx64-eh-unwindv2, SDK Version, MaxTLSAlign, "
                        + "Objective-C *, Swift *",
                "They have no meaning for ELF.");
        harmless(
                MODULE_FLAG,
                "cf-protection-branch=0, cf-protection-return=0, sign-return-address-with-bkey=0, branch-protection-pauth-lr=0",
                "They ask for nothing.");
        honoured(
                MODULE_FLAG,
                "cf-protection-branch, cf-protection-return",
                "Indirect branches land on markers and the object says so, or the target refuses it.");
        honoured(
                MODULE_FLAG,
                "branch-target-enforcement, sign-return-address, sign-return-address-all, guarded-control-stack",
                "The object claims these protections, or the target refuses them.");
        refused(MODULE_FLAG, "cf-branch-label-scheme", "It asks for landing pads with labels.");
        honoured(MODULE_FLAG, "indirect_branch_cs_prefix", "Calls through a retpoline get the prefix.");
        honoured(
                MODULE_FLAG,
                "stack-protector-guard=global|tls, stack-protector-guard-offset, stack-protector-guard-reg=fs|gs|tp, stack-protector-guard-symbol",
                "The guard is read from there.");

        refused(MODULE_FLAG, "Objective-C Image Info Section", "It asks for a section that jisel does not write.");
        refused(MODULE_FLAG, "override-stack-alignment", "It changes the alignment of the stack.");
        refused(MODULE_FLAG, "kcfi, kcfi-arity, kcfi-hash, kcfi-offset", "It asks for type checks on indirect calls.");
    }

    private void metadata() {
        honoured(NAMED_METADATA, "llvm.module.flags", "Each flag has a row of its own.");
        honoured(NAMED_METADATA, "llvm.dbg.cu", "Each unit gets its [debug info](debug-info.md).");
        harmless(NAMED_METADATA, "llvm.debugify", "Only LLVM's own tests read it.");
        harmless(NAMED_METADATA, "llvm.named.register.*", "The intrinsics that reach the register name it themselves.");
        harmless(NAMED_METADATA, "llvm.ident", "It only names the front end.");
        harmless(
                NAMED_METADATA,
                "llvm.errno.tbaa, llvm.gcov, llvm.asan.globals, llvm.tysan.globals, llvm.embedded.objects, "
                        + "cfi.functions, aliases, symvers, omp_offload.info, opencl.*, swift.*",
                "They are for passes that run before code generation.");
        honoured(NAMED_METADATA, "llvm.dependent-libraries", "The object names the libraries for the linker.");
        refused(NAMED_METADATA, "llvm.linker.options", "It passes options to the linker.");
        refused(
                NAMED_METADATA,
                "llvm.commandline, llvm.pseudo_probe_desc, llvm.stats",
                "It asks for a section that jisel does not write.");
        honoured(ATTACHMENT, "prof", "Branch weights guide the layout of blocks and the choice of registers.");
        honoured(ATTACHMENT, "dbg, DIAssignID", "They go into the [debug info](debug-info.md).");
        harmless(ATTACHMENT, "heapallocsite", "Only CodeView has a use for it.");
        harmless(ATTACHMENT, "srcloc, annotation", "They only improve messages.");
        harmless(
                ATTACHMENT,
                "nontemporal, riscv-nontemporal-domain, unpredictable, section_prefix, irr_loop, llvm.loop, "
                        + "make.implicit",
                "They are advice on speed.");
        harmless(
                ATTACHMENT,
                "fpmath, mmra, stack-protector",
                "They permit less precision, ordering or protection than jisel gives.");
        harmless(
                ATTACHMENT,
                "alias.scope, align, callback, callees, captures, dereferenceable, dereferenceable_or_null, "
                        + "invariant.group, invariant.load, llvm.access.group, llvm.mem.parallel_loop_access, noalias, "
                        + "noalias.addrspace, nofree, nonnull, noundef, range, tbaa, tbaa.struct",
                "They promise something that only an optimizer uses.");
        harmless(
                ATTACHMENT,
                "alloc_token, callee_type, callsite, coro.outside.frame, guid, memprof, nosanitize, PGOFuncName, "
                        + "PGOName, thinlto_src_file, thinlto_src_module, type, vcall_visibility, kernel_arg_*",
                "They are for passes that run before code generation.");
        harmless(ATTACHMENT, "implicit.ref, llvm.preserve.access.index", "They have a meaning only for XCOFF or BPF.");
        refused(ATTACHMENT, "absolute_symbol", "It makes a symbol a number.");
        honoured(ATTACHMENT, "associated", "The linker keeps the section only with that of the other global.");
        refused(ATTACHMENT, "exclude", "It asks for a section that the linker leaves out.");
        honoured(ATTACHMENT, "func_sanitize", "Its two words lie in front of the function.");
        refused(ATTACHMENT, "kcfi_type", "It asks for a type in front of a function.");
        refused(ATTACHMENT, "pcsections", "It asks for a table of addresses.");
        harmless(
                BUNDLE,
                "align, cold, dereferenceable, dereferenceable_or_null, ignore, nonnull, noundef, "
                        + "separate_storage",
                "On `llvm.assume`, any bundle is only a promise.");
        honoured(BUNDLE, "deopt, gc-live", "The record of a statepoint has their values.");
        refused(BUNDLE, "gc-transition", "It asks for code around a call that leaves the collector's care.");
        refused(BUNDLE, "cfguardtarget, funclet, preallocated", "It belongs to Windows.");
        refused(BUNDLE, "kcfi, ptrauth, deactivation-symbol", "It asks for a check of the callee.");
        refused(BUNDLE, "clang.arc.attachedcall, convergencectrl", "It ties the call to another operation.");
    }

    private void honoured(Subject subject, String names, String reason) {
        add(subject, Support.HONOURED, names, reason);
    }

    private void harmless(Subject subject, String names, String reason) {
        add(subject, Support.HARMLESS, names, reason);
    }

    private void refused(Subject subject, String names, String reason) {
        add(subject, Support.REFUSED, names, reason);
    }

    private void add(Subject subject, Support support, String names, String reason) {
        for (String word : names.split(",", -1)) {
            String item = word.trim();
            int equals = item.indexOf('=');
            if (equals < 0) {
                rows.add(new SupportTable.Row(subject, item, null, support, reason));
                continue;
            }
            for (String value : item.substring(equals + 1).split("\\|", -1)) {
                rows.add(new SupportTable.Row(subject, item.substring(0, equals), value, support, reason));
            }
        }
    }
}
