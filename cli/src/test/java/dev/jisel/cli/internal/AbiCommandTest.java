package dev.jisel.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.jisel.calllowering.abi.CAbi;
import dev.jisel.calllowering.abi.CType;
import dev.jisel.calllowering.abi.Param;
import dev.jisel.calllowering.abi.Passing;
import dev.jisel.calllowering.abi.Signature;
import dev.jisel.calllowering.abi.SignaturePlan;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.ir.FloatType;
import dev.jisel.ir.IntType;
import dev.jisel.ir.PointerType;
import dev.jisel.testkit.Tools;
import dev.jisel.testkit.Workspace;
import dev.jisel.testkit.abi.CrossCheck;
import dev.jisel.testkit.abi.Mismatch;
import dev.jisel.testkit.abi.Peer;
import dev.jisel.testkit.abi.Signatures;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AbiCommandTest {
    @Test
    void explainsEachPartAndTheDemotion() {
        assertThat(Run.of(
                                "",
                                "abi explain -mtriple=x86_64-linux-gnu",
                                "{i64,i64,i64,i64} (i128, i8 signext, ptr byval([3 x i32]), ..., double)")
                        .out())
                .isEqualTo("""
            result: { i64, i64, i64, i64 }
              demoted: no return register is left for part 4 of 4 (s64) after rax, rdx, rcx
              the caller passes a hidden pointer to it in rdi
              the callee returns the result pointer in rax
            argument 1: i128
              rsi        part 1 of 2, as s64
              rdx        part 2 of 2, as s64
            argument 2: i8 signext
              rcx        as s32, sign-extended
            argument 3: ptr byval([3 x i32])
              stack+0    a copy of 12 bytes
            argument 4 (variadic): double
              xmm0       as f64
            stack: 16 bytes of arguments, aligned to 16
            """);
        assertThat(Run.of("", "abi explain -mtriple=riscv32", "i64 (...)").out())
                .contains("not demoted: its 2 parts fit");
    }

    @Test
    void explainsALineThatIsCopiedFromAModule() {
        Run bare = Run.of("", "abi explain -mtriple=x86_64", "i32 (<2 x float>, i8 signext)");
        assertThat(bare.out()).contains("xmm0       as <4 x f32>");
        assertThat(Run.of(
                        "",
                        "abi explain -mtriple=x86_64",
                        "define internal fastcc i32 @\"a b\"(<2 x float> %0, i8 signext %x) unnamed_addr #0 {"))
                .isEqualTo(bare);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        abi                                     |                  | 2 | 'explain' or 'test'
        abi explain                             | i32              | 1 | signature:1:4: error: expected a result and arguments
        abi explain                             | void (i32, flot) | 1 | signature:1:12: error:
        abi explain -mtriple=vax                | void ()          | 1 | no target for the triple 'vax'
        abi test                                |                  | 2 | either --against
        abi test --against gcc --caller llc     |                  | 2 | either --against
        abi test --against tcc                  |                  | 2 | one of jisel, dag, gcc, clang, llc, llc-gisel
        abi test --against gcc --count 0        |                  | 2 | -count takes a number
        abi test --against gcc --seed x         |                  | 2 | -seed takes a whole number
        abi test --against gcc --json=          |                  | 2 | the file name after -json is empty
        abi test --against gcc --count          |                  | 2 | -count needs a value
                abi test --peer gcc=cc --against gcc    |                  | 2 | the name 'gcc' is taken
        abi test --peer old --against old       |                  | 2 | takes NAME=COMMAND
        abi test --peer old=no-such-cc --against old |             | 1 | no-such-cc is not on the PATH
        abi test --against gcc --convention ghccc |                | 1 | gcc cannot spell the convention 'ghccc'
        abi explain                             | int (struct { int a })   | 1 | signature:1:21: error: expected ';'
        abi explain                             | void (struct { int a:40; }) | 1 | wider than its type
        abi explain --count 3                    | void ()          | 2 | Try 'jisel abi explain --help'
        abi explain                             | declare void @f(flot) #0 | 1 | signature:1:17: error:
        """)
    void namesWhatIsWrong(String command, String signature, int status, String message) {
        Run run = signature == null ? Run.of("", command) : Run.of("", command, signature);
        assertThat(run.status()).isEqualTo(status);
        assertThat(run.err()).contains(message);
    }

    @Test
    void explainsEachFieldOfC() {
        assertThat(Run.of(
                                "",
                                "abi explain -mtriple=x86_64",
                                "struct { long a; float b, c; } f(const char *s, struct { long x[3]; } v);")
                        .out())
                .startsWith("""
            C result: struct { long m0; float m1; float m2; }
              m0 at offset 0: integer, rax
              m1 at offset 8: float, xmm0
              m2 at offset 12: float, xmm0 from its byte 4
            C argument 1: void *
              integer, rdi
            C argument 2: struct { long m0[3]; }
              m0[0] at offset 0: memory, stack+0
              m0[1] at offset 8: memory, stack+8
            """);
    }

    @ParameterizedTest
    @CsvSource({"x86_64", "riscv32", "avr"})
    void explainsEveryCSignatureThatATestCanPrint(String triple) {
        TargetMachine machine = new Jisel(CompileOptions.DEFAULT.withTriple(triple)).machine();
        Random random = new Random(1);
        for (int i = 0; i < 300; i++) {
            Signature<CType> signature =
                    Signatures.c(machine).generator(1).next(random).value();
            assertThat(CSignatureParser.parse(signature.toString())).isEqualTo(signature);
            Signature<Passing> passing = CExplanation.classify(signature, machine.cAbi());
            SignaturePlan plan = SignaturePlan.of(CAbi.toIR(passing), machine.callLowering(), machine.dataLayout());
            assertThat(CExplanation.of(signature, passing, plan, machine.cAbi().layout()))
                    .doesNotContain("not passed");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        rustc    | --against=rustc                         | --convention=ccc
        gcc      | --against=gcc                           | --convention=win64cc
        clang-22 | --against=clang                         | --convention=preserve_allcc
        gcc      | --peer=gcc-2=gcc -O2                    | --against=gcc-2
        llc-22   | --ir-peer=fast=llc-22 -O0 -mtriple=x86_64 | --caller=fast
        """)
    void agreesWithFurtherPeers(String tool, String one, String other) {
        Tools.require(tool);
        Run run = Run.of("", "abi test -mtriple=x86_64-linux-gnu --count 12 --seed 1", one, other);
        assertThat(run.out()).as(run.err()).containsPattern("12 tested .* 1[012] agree.*no mismatch");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        x86_64  | 1 | bytes 4-7 in rax from its byte 4 | bytes 4-7 in xmm0 from its byte 4
        riscv64 | 0 | bytes 0-3 in a0, bytes 4-7 in fa0 | bytes 0-7 in a0
        """)
    void aKnownDifferenceIsAFindingWithTruePlaces(
            String triple, int width, String ofGcc, String ofClang, @TempDir Path folder) throws IOException {
        CType.Member padding = CType.Member.bitField(CType.Scalar.INT, width, false);
        List<CType.Member> members = width == 0
                ? List.of(padding, CType.Member.of(CType.Scalar.INT), CType.Member.of(CType.Scalar.FLOAT))
                : List.of(padding, CType.Member.of(CType.Scalar.FLOAT));
        List<Signature<CType>> one = List.of(Signature.of(new CType.Composite(false, members, false, 0), List.of()));
        CrossCheck check =
                new CrossCheck(CompileOptions.DEFAULT.withTriple(triple), Jisel.targets(), Peer.GCC, Peer.CLANG, false);
        Tools.require(check.missingTools().isEmpty(), check.missingTools().toString());
        assertThat(check.checkC(one).mismatches()).isEmpty();
        Mismatch found = check.excusingNothing().checkC(one).mismatches().get(0);
        assertThat(found.knownDifference()).contains("bit-field");
        assertThat(found.placements()).isEqualTo(Map.of(Peer.GCC, ofGcc, Peer.CLANG, ofClang));
        found.writeReproducer(folder);
        try (Workspace work = new Workspace()) {
            assertThat(work.attempt(List.of(folder.resolve("run.sh").toString()), Duration.ofMinutes(1))
                            .status())
                    .isEqualTo(1);
        }
    }

    @Test
    void reportsAsJson() throws IOException {
        Tools.require("gcc");
        Run run = Run.of("", "abi test --caller gcc --count 20 --seed -5 --json -");
        assertThat(run.status()).as(run.err()).isZero();
        assertThat(run.err()).contains("gcc calling jisel, seed -5: 20 tested");
        JsonNode report = new ObjectMapper().readTree(run.out());
        assertThat(report.get("agreed").asInt()).isEqualTo(20);
        assertThat(report.get("mismatches")).isEmpty();
    }

    @Test
    void shrinksTheSplitI128OfLlcsGlobalISel() {
        CrossCheck check = CrossCheck.against(Peer.LLC_GISEL, CompileOptions.DEFAULT.withTriple("x86_64"));
        Tools.require(check.missingTools().isEmpty(), String.join("; ", check.missingTools()));
        List<Param> arguments = new ArrayList<>(Collections.nCopies(5, Param.of(IntType.I64)));
        Collections.addAll(arguments, Param.of(FloatType.DOUBLE), Param.of(IntType.of(128)), Param.of(PointerType.PTR));
        assertThat(check.checkIR(List.of(Signature.of(Param.of(IntType.I32), arguments)))
                        .mismatches())
                .singleElement()
                .satisfies(mismatch -> {
                    assertThat(mismatch.signature()).hasToString("void (i32, i32, i32, i32, i32, i128)");
                    assertThat(mismatch.placements())
                            .containsEntry(Peer.JISEL, "bytes 0-15 at stack+0")
                            .containsEntry(Peer.LLC_GISEL, "bytes 0-7 in r9, bytes 8-15 at stack+0");
                });
    }
}
