package dev.jisel.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jisel.calllowering.CallConv;
import dev.jisel.calllowering.abi.CAbi;
import dev.jisel.calllowering.abi.CType;
import dev.jisel.calllowering.abi.Param;
import dev.jisel.calllowering.abi.Signature;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.Selector;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.testkit.Tools;
import dev.jisel.testkit.abi.ConventionProperties;
import dev.jisel.testkit.abi.CrossCheck;
import dev.jisel.testkit.abi.Peer;
import dev.jisel.testkit.abi.Report;
import dev.jisel.testkit.abi.Signatures;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tuple;
import net.jqwik.api.Tuple.Tuple2;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The properties of calling conventions, for every target on the class path. */
class ConventionsTest {
    /** Other values give other signatures. */
    private static final long SEED = Long.getLong("jisel.seed", 1);

    static List<String> architectures() {
        // Further names of a target are its other widths, or aliases with the same data layout.
        Map<String, String> byLayout = new LinkedHashMap<>();
        Jisel.targets()
                .forEach(target -> target.architectures()
                        .forEach(name -> byLayout.putIfAbsent(
                                new Jisel(options(name)).machine().dataLayout().toString(), name)));
        return List.copyOf(byLayout.values());
    }

    private static CompileOptions options(String triple) {
        return CompileOptions.DEFAULT.withTriple(triple);
    }

    /** Those besides C's that a call can have. */
    private static List<String> conventions(String architecture) {
        return new Jisel(options(architecture))
                .machine().callLowering().conventions().stream()
                        .skip(1)
                        .filter(convention -> !convention.is(CallConv.Trait.HANDLER))
                        .map(CallConv::name)
                        .toList();
    }

    @Provide
    Arbitrary<Tuple2<ConventionProperties, Signature<Param>>> signatures() {
        List<Arbitrary<Tuple2<ConventionProperties, Signature<Param>>>> all = new ArrayList<>();
        for (String architecture : architectures()) {
            for (Selector selector : Selector.values()) {
                for (String convention : conventions(architecture)) {
                    ConventionProperties other = new ConventionProperties(
                            options(architecture).withSelector(selector), Jisel.targets(), convention);
                    all.add(Signatures.ir(other.machine(), other.convention())
                            .map(signature -> Tuple.of(other, signature)));
                }
                ConventionProperties properties =
                        new ConventionProperties(options(architecture).withSelector(selector));
                TargetMachine machine = properties.machine();
                all.add(Signatures.ir(machine).map(signature -> Tuple.of(properties, signature)));
                all.add(Signatures.c(machine)
                        .map(signature ->
                                Tuple.of(properties, CAbi.toIR(machine.cAbi().classify(signature)))));
            }
        }
        return Arbitraries.oneOf(all);
    }

    @Property(tries = 700, seed = "1")
    void plansAreSoundAndTheCodeFollowsThem(
            @ForAll("signatures") Tuple2<ConventionProperties, Signature<Param>> sample) {
        Assume.that(sample.get1().check(sample.get2()));
    }

    @ParameterizedTest
    @MethodSource("architectures")
    void callsCrossToAndFromOtherCompilers(String architecture) {
        for (Peer peer : List.of(Peer.GCC, Peer.LLC, Peer.DAG)) {
            CrossCheck check = CrossCheck.against(peer, options(architecture).withOptimize(peer == Peer.GCC));
            Tools.require(check.missingTools().isEmpty(), String.join("; ", check.missingTools()));
            Report report = check.run(60, SEED, new CrossCheck.Progress() {});
            assertThat(report.mismatches()).as("against %s", peer).isEmpty();
            assertThat(report.agreed()).as("%s", report).isGreaterThan(35);
        }
    }

    /** llc's {@code coldcc} callee overwrites its own result, and its {@code ghccc} on RISC-V gives up on most signatures. */
    @ParameterizedTest
    @CsvSource({
        "x86_64, fastcc",
        "x86_64, tailcc",
        "x86_64, preserve_nonecc",
        "x86_64, swiftcc",
        "x86_64, win64cc",
        "riscv64, fastcc",
        "riscv32, fastcc"
    })
    void otherConventionsPutValuesWhereLlcDoes(String architecture, String convention) {
        CrossCheck check = CrossCheck.against(Peer.LLC, options(architecture)).inConvention(convention);
        Tools.require(check.missingTools().isEmpty(), String.join("; ", check.missingTools()));
        Report report = check.run(40, SEED, new CrossCheck.Progress() {});
        assertThat(report.mismatches()).isEmpty();
        assertThat(report.agreed()).as("%s", report).isGreaterThan(25);
    }

    @Test
    void explainTakesAConvention() {
        String command = "abi explain -mtriple=x86_64 --convention ";
        assertThat(Run.of("", command + "swiftcc", "[5 x i64] (i64)").out())
                .contains("part 5 of 5 (s64) after rax, rdx, rcx, r8", "hidden pointer to it in rax")
                .doesNotContain("returns the result pointer");
        assertThat(Run.of("", command + "win64cc", "void (i32, double)").out())
                .contains("rcx", "xmm1", "preserved: rbp", "32 bytes");
        assertThat(Run.of("", command + "nocc", "void ()").err()).contains("'nocc' is not supported");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        x86_64  | { double, i32 } (double, i32, ptr byval([24 x i8]) align 8, i8 zeroext, ..., double, i32)
        riscv64 | { double, i32 } (double, i32, ptr, i8 zeroext, ..., i64, i64)
        riscv32 | { double, i32 } (double, i32, ptr, i8 zeroext, ..., ptr)
        """)
    void aCSignatureBecomesOneInIR(String architecture, String expected) {
        CType mixed = CType.Composite.struct(CType.Scalar.DOUBLE, CType.Scalar.INT);
        CType small = architecture.equals("x86_64")
                ? new CType.Composite(false, ((CType.Composite) mixed).members(), true, 4)
                : mixed;
        CType large = CType.Composite.struct(new CType.Array(CType.Scalar.INT, 6));
        Signature<CType> signature = new Signature<>(
                small, List.of(small, large, CType.Composite.struct(), CType.Scalar.UNSIGNED_CHAR, small), 4, true);
        assertThat(CAbi.toIR(new Jisel(options(architecture)).machine().cAbi().classify(signature)))
                .hasToString(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        x86_64  | half (<2 x double>, double, <3 x half>, ptr byval([4 x i8]) align 8)
        riscv64 | half (i128, i64, i48, i32)
        """)
    void vectorsAndHalvesAreClassified(String architecture, String expected) {
        CType unaligned = new CType.Composite(
                false,
                CType.Composite.struct(CType.Scalar.INT, new CType.Array(CType.Scalar.DOUBLE, 0))
                        .members(),
                true,
                0);
        List<CType> arguments = List.of(
                new CType.Vector(CType.Scalar.INT, 16),
                CType.Composite.struct(new CType.Vector(CType.Scalar.FLOAT, 8)),
                CType.Composite.struct(new CType.Array(CType.Scalar.FLOAT16, 3)),
                unaligned);
        CAbi abi = new Jisel(options(architecture)).machine().cAbi();
        assertThat(CAbi.toIR(abi.classify(Signature.of(CType.Scalar.FLOAT16, arguments))))
                .hasToString(expected);
        assertThatThrownBy(() -> abi.classify(Signature.of(new CType.Vector(CType.Scalar.FLOAT, 32), List.of())))
                .hasMessageContaining("vector_size(32))) is not supported");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        riscv64 | lp64d  | void (<2 x half>, half)   | a0 a1 fa0
    riscv64 | lp64   | void (<3 x double>)       | a0 a1 a2
    riscv32 | ilp32f | void (i32, <4 x double>)  | a0 a1 a2 a3 a4 a5 a6 a7 stack+0
    riscv32 | ilp32d | void (<1 x i65>, i32)     | a0 a1
        riscv32 | ilp32  | {i32, double} ()          | a0 a1 a2
        aarch64 | aapcs  | void (<1 x i129>, i32)    | x0 x1 x2 x3 x4
        aarch64 | aapcs  | void ([9 x i64], [1 x <{i128}>]) | stack+0 stack+8 stack+16 stack+24 stack+32 stack+40 stack+48 stack+56 stack+64 stack+80 stack+88
    """)
    void typesThatCLacksGoWhereLlcPutsThem(String architecture, String abi, String signature, String places) {
        String text = Run.of("", "abi explain -mtriple=" + architecture + " -target-abi=" + abi, signature)
                .out();
        assertThat(Pattern.compile("(?m)^  (f?a\\d|x\\d|stack\\S+) ")
                        .matcher(text)
                        .results()
                        .map(match -> match.group(1)))
                .containsExactly(places.split(" "));
    }
}
