package dev.jisel.x86;

import static dev.jisel.x86.X86Registers.RCX;
import static dev.jisel.x86.X86Registers.RDX;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jisel.calllowering.ArgFlags;
import dev.jisel.calllowering.ArgValue;
import dev.jisel.calllowering.Breakdown;
import dev.jisel.calllowering.CCState;
import dev.jisel.calllowering.CallConv;
import dev.jisel.calllowering.CallPlan;
import dev.jisel.calllowering.CallPlan.Assignment;
import dev.jisel.calllowering.CallingConvention;
import dev.jisel.calllowering.Location;
import dev.jisel.calllowering.abi.Param;
import dev.jisel.calllowering.abi.Signature;
import dev.jisel.codegen.spi.Target;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.codegen.spi.TargetOptions;
import dev.jisel.ir.FloatType;
import dev.jisel.ir.IntType;
import dev.jisel.mir.ClobberSet;
import dev.jisel.mir.LLT;
import dev.jisel.mir.Opcode;
import dev.jisel.testkit.Tools;
import dev.jisel.testkit.Workspace;
import dev.jisel.testkit.abi.ConventionProperties;
import dev.jisel.testkit.abi.CrossCheck;
import dev.jisel.testkit.abi.Mismatch;
import dev.jisel.testkit.abi.Mismatch.Kind;
import dev.jisel.testkit.abi.Peer;
import dev.jisel.testkit.abi.Report;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Plants faults in a copy of the convention. The cross-check must find and shrink each of them. */
class PlantedFaultsTest {
    /** The real convention, until a method is overridden. */
    private static class Copy implements CallingConvention {
        private final CallingConvention real = new X86CallingConvention(Build.SUBTARGET);

        @Override
        public Breakdown breakDown(ArgValue value) {
            return real.breakDown(value);
        }

        @Override
        public void assignArgument(ArgValue value, Breakdown breakdown, CCState state) {
            real.assignArgument(value, breakdown, state);
        }

        @Override
        public boolean assignResult(LLT part, CCState state) {
            return real.assignResult(part, state);
        }
    }

    private static CallingConvention moving(UnaryOperator<Location> move) {
        return new Copy() {
            @Override
            public CallPlan planArguments(List<ArgValue> arguments, boolean variadic) {
                CallPlan plan = super.planArguments(arguments, variadic);
                List<Assignment> moved = plan.assignments().stream()
                        .map(old -> new Assignment(
                                old.value(),
                                old.breakdown(),
                                old.locations().stream().map(move).toList(),
                                old.byReference()))
                        .toList();
                return new CallPlan(moved, plan.stackBytes(), plan.stackAlignment());
            }
        };
    }

    private static final CallingConvention MISALIGNED = new Copy() {
        @Override
        public void assignArgument(ArgValue value, Breakdown breakdown, CCState state) {
            if (value.type() == LLT.F80) {
                state.assignStack(16, 8);
            } else {
                super.assignArgument(value, breakdown, state);
            }
        }
    };

    /** The real target, but for the answer of one method of its machine. */
    private static List<Target> target(String replaced, Object answer) {
        return List.of(new Target() {
            @Override
            public List<String> architectures() {
                return List.of("x86_64");
            }

            @Override
            public String description() {
                return "x86-64 with a fault";
            }

            @Override
            public TargetMachine createMachine(TargetOptions options) {
                TargetMachine real = new X86Target().createMachine(options);
                return (TargetMachine) Proxy.newProxyInstance(
                        getClass().getClassLoader(),
                        new Class<?>[] {TargetMachine.class},
                        (proxy, method, arguments) ->
                                method.getName().equals(replaced) ? answer : method.invoke(real, arguments));
            }
        });
    }

    private static List<Target> target(CallingConvention convention) {
        return target(
                "callLowering",
                new X86CallLowering(
                        Build.SUBTARGET, List.of(new CallConv(ClobberSet.ofC(X86Registers.INFO), convention))));
    }

    private static CrossCheck check(List<Target> targets, Peer peer) {
        CrossCheck check = new CrossCheck(Build.OPTIONS.withVerify(false), targets, Peer.JISEL, peer, true);
        Tools.require(check.missingTools().isEmpty(), String.join("; ", check.missingTools()));
        return check;
    }

    private static Mismatch smallest(CallingConvention convention, Peer peer, int count) {
        Report report = check(target(convention), peer).run(count, 1, new CrossCheck.Progress() {});
        assertThat(report.mismatches()).isNotEmpty();
        return Collections.min(
                report.mismatches(),
                Comparator.comparing(mismatch -> mismatch.signature().toString().length()));
    }

    @Test
    void twoRegistersSwapped() throws IOException {
        Mismatch found = smallest(
                moving(at ->
                        at.register() == RDX ? new Location(RCX, 0) : at.register() == RCX ? new Location(RDX, 0) : at),
                Peer.GCC,
                6);
        assertThat(found.signature().arguments()).hasSizeLessThanOrEqualTo(3);
        assertThat(found.placements().get(Peer.JISEL)).contains("rcx");
        assertThat(found.placements().get(Peer.GCC)).contains("rdx");
        assertReproduces(found);
    }

    @Test
    void anExtensionDropped() throws IOException {
        Mismatch found = smallest(
                new Copy() {
                    @Override
                    public CallPlan planArguments(List<ArgValue> arguments, boolean variadic) {
                        return super.planArguments(
                                arguments.stream()
                                        .map(value -> value.flags().extension() == Opcode.G_SEXT
                                                ? new ArgValue(value.type(), 0, ArgFlags.PLAIN)
                                                : value)
                                        .toList(),
                                variadic);
                    }
                },
                Peer.GCC,
                80);
        assertThat(found.kind()).isEqualTo(Kind.EXTENSION);
        assertThat(found.signature()).hasToString("void (signed char)");
        assertReproduces(found);
    }

    @Test
    void aStackSlotMisaligned() {
        Mismatch found = smallest(MISALIGNED, Peer.GCC, 400);
        assertThat(found.signature().arguments())
                .hasSizeLessThanOrEqualTo(8)
                .last()
                .hasToString("long double");
        assertThat(found.placements().get(Peer.JISEL))
                .isNotEqualTo(found.placements().get(Peer.GCC));
    }

    @Test
    void theDemotionThresholdOffByOne() {
        Mismatch found = smallest(
                new Copy() {
                    @Override
                    public boolean assignResult(LLT part, CCState state) {
                        return super.assignResult(part, state) && state.freeAmong(List.of(RCX)) == 1;
                    }
                },
                Peer.LLC,
                40);
        assertThat(found.signature().arguments()).isEmpty();
        assertThat(found.signature().result().toString()).isIn("{ i32, i32, i32 }", "i129");
    }

    @Test
    void aCalleeSavedRegisterForgotten() {
        CallConv forgetful = new CallConv(
                new ClobberSet("ccc", X86Registers.INFO, List.of(X86Registers.RBP)),
                X86Conventions.of(Build.SUBTARGET).get(0).rules());

        Signature<Param> many = Signature.of(Param.VOID, Collections.nCopies(2, Param.of(IntType.of(1024))));
        assertThat(check(target("callLowering", new X86CallLowering(Build.SUBTARGET, List.of(forgetful))), Peer.JISEL)
                        .checkIR(List.of(many))
                        .mismatches())
                .extracting(Mismatch::kind)
                .containsAnyOf(Kind.CALLEE_SAVED, Kind.CRASH);
    }

    @Test
    void thePropertiesNeedNoToolToFindAnUnsoundPlan() {
        Param word = Param.of(IntType.I64);
        List<Param> arguments = new ArrayList<>(Collections.nCopies(7, word));
        arguments.add(Param.of(FloatType.X86_FP80));
        Signature<Param> signature = Signature.of(Param.VOID, arguments);
        assertThatThrownBy(() -> new ConventionProperties(Build.OPTIONS, target(MISALIGNED)).check(signature))
                .hasMessageEndingWith("stack+8 is not aligned to 16 bytes");
        CallingConvention doubled = moving(at -> at.register() == RDX ? new Location(RCX, 0) : at);
        assertThatThrownBy(() -> new ConventionProperties(Build.OPTIONS, target(doubled)).check(signature))
                .hasMessageEndingWith("rcx overlaps another location");
    }

    private static void assertReproduces(Mismatch mismatch) throws IOException {
        try (Workspace work = new Workspace()) {
            mismatch.writeReproducer(work.path("."));
            Workspace.Outcome outcome = work.attempt(List.of(work.path("run.sh").toString()), Duration.ofMinutes(1));
            assertThat(outcome.status()).as(outcome.output()).isEqualTo(1);
            assertThat(outcome.output()).contains(mismatch.signature().toString());
            // A relative path counts from where the script is started, and the stored object outlasts a failed build.
            Path copy = Path.of(
                    work.path(".").getParent().getFileName().toString(),
                    work.write("compiler", "#!/bin/sh\necho compiling; : >jisel.o; exit 1"));
            work.path("compiler").toFile().setExecutable(true);
            outcome = work.attempt(
                    List.of("sh", "-c", "cd .. && JISEL=$0 ${0%/*}/run.sh", copy.toString()), Duration.ofMinutes(1));
            assertThat(outcome).isEqualTo(new Workspace.Outcome(true, 2, "compiling\n"));
            assertThat(work.path("jisel.stored.o")).isNotEmptyFile();

            // With the real convention in place of the stored object, the same script passes.
            work.write(
                    "jisel.stored.o",
                    work.read(Build.O2.compile(work, "fixed", Files.readString(work.path("jisel.ll")))));
            assertThat(work.attempt(List.of(work.path("run.sh").toString()), Duration.ofMinutes(1))
                            .succeeded())
                    .isTrue();
        }
    }
}
