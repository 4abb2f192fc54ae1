package dev.jisel.testkit.abi;

import dev.jisel.calllowering.CallConv;
import dev.jisel.calllowering.abi.CType;
import dev.jisel.calllowering.abi.Param;
import dev.jisel.calllowering.abi.Signature;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.spi.Target;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.ir.InputError;
import java.util.List;

/**
 * Builds callers with one compiler and callees with another, runs them, and checks that every byte arrives and that the
 * registers and the stack are as the convention demands. If either compiler reads C the signatures are C's, which jisel
 * classifies itself; else they are IR's.
 *
 * <p>Its methods throw {@link InputError} if the target is not supported, and {@link ToolException} if a tool is
 * missing.
 */
public final class CrossCheck {
    /** Hears how far a run has come. */
    public interface Progress {
        default void tested(int signatures) {}

        default void shrinking(int failures) {}
    }

    private final Trial trial;
    private boolean ready;

    /** Calls from {@code caller} to {@code callee}, and if {@code bothWays} back, on one of the given targets. */
    public CrossCheck(CompileOptions options, List<Target> targets, Peer caller, Peer callee, boolean bothWays) {
        this(options, targets, Party.of(caller), Party.of(callee), bothWays);
    }

    /** The same for any compilers. */
    public CrossCheck(CompileOptions options, List<Target> targets, Party caller, Party callee, boolean bothWays) {
        this(new Trial(new Compilers(options, targets, "ccc"), caller, callee, bothWays, false));
    }

    /** The same check, in which known differences and compilers that are wrong against themselves are mismatches too. */
    public CrossCheck excusingNothing() {
        return new CrossCheck(new Trial(trial.compilers(), trial.caller(), trial.callee(), trial.bothWays(), true));
    }

    private CrossCheck(Trial trial) {
        this.trial = trial;
    }

    /** The same check in the convention that IR calls by this name. Outside C's, only the values are checked. */
    public CrossCheck inConvention(String name) {
        Compilers compilers = new Compilers(trial.compilers().options, trial.compilers().targets, name);
        if (compilers.convention.is(CallConv.Trait.HANDLER)) {
            throw new InputError("only the hardware calls a function of the convention '" + name + "'");
        }
        trial.peers().stream().filter(peer -> peer.kind().speaksC()).forEach(compilers::attribute);
        return new CrossCheck(new Trial(compilers, trial.caller(), trial.callee(), trial.bothWays(), trial.all()));
    }

    /** jisel against another compiler, in both directions. */
    public static CrossCheck against(Peer peer, CompileOptions options) {
        return new CrossCheck(options, Jisel.targets(), Peer.JISEL, peer, true);
    }

    /** A message for each tool that is needed and not installed. */
    public List<String> missingTools() {
        return trial.compilers().missing(trial.peers());
    }

    /** Tests random signatures: those that {@link Signatures} makes. */
    public Report run(int count, long seed, Progress progress) {
        TargetMachine machine = trial.compilers().machine;
        Language<?> language = readsC()
                ? new CLanguage(
                        machine,
                        trial.compilers().convention,
                        this::isKnown,
                        trial.peers().stream().anyMatch(peer -> peer.kind() == Peer.RUSTC)
                                ? null
                                : this::isKnownUnnamed)
                : new IRLanguage(machine, trial.compilers().convention);
        return campaign(language).run(count, seed, progress);
    }

    public Report checkC(List<Signature<CType>> signatures) {
        return campaign(new CLanguage(trial.compilers().machine))
                .run(signatures.size(), signatures::get, new Progress() {});
    }

    /** Tests IR signatures, whose variadic arguments must be of types that C has. */
    public Report checkIR(List<Signature<Param>> signatures) {
        if (readsC()) {
            throw new IllegalArgumentException("a C compiler cannot build IR signatures");
        }
        return campaign(new IRLanguage(trial.compilers().machine, trial.compilers().convention))
                .run(signatures.size(), signatures::get, new Progress() {});
    }

    private boolean isKnown(CType type) {
        return trial.peers().stream()
                .map(Party::kind)
                .allMatch(peer -> peer == Peer.RUSTC
                        ? RustText.canSpell(type)
                        : !peer.readsC() || trial.compilers().toolchain.knows(peer.toString(), type));
    }

    private boolean isKnownUnnamed(CType type) {
        return trial.peers().stream()
                .map(Party::kind)
                .filter(Peer::readsC)
                .allMatch(peer -> trial.compilers().toolchain.knowsUnnamed(peer.toString(), type));
    }

    private boolean readsC() {
        return trial.peers().stream().anyMatch(peer -> peer.kind().speaksC());
    }

    /** Without this first call, a broken tool would only make every signature count as not compiled. */
    private synchronized <T> Campaign<T> campaign(Language<T> language) {
        if (!ready) {
            if (!missingTools().isEmpty()) {
                throw new ToolException(String.join("\n", missingTools()));
            }
            if (trial.judge(List.of(language.call(Signature.of(language.nothing(), List.of()))))
                            .get(0)
                    instanceof Verdict.SetApart apart) {
                throw new ToolException(
                        "the simplest call does not work with " + apart.party() + ": " + apart.reason());
            }
            ready = true;
        }
        return new Campaign<>(language, trial);
    }
}
