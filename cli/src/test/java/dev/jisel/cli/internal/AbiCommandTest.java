package dev.jisel.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.jisel.calllowering.abi.Param;
import dev.jisel.calllowering.abi.Signature;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.ir.FloatType;
import dev.jisel.ir.IntType;
import dev.jisel.ir.PointerType;
import dev.jisel.testkit.Tools;
import dev.jisel.testkit.abi.CrossCheck;
import dev.jisel.testkit.abi.Peer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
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
        abi explain --count 3                   | void ()          | 2 | Try 'jisel abi explain --help'
        abi explain                             | declare void @f(flot) #0 | 1 | signature:1:17: error:
        """)
    void namesWhatIsWrong(String command, String signature, int status, String message) {
        Run run = signature == null ? Run.of("", command) : Run.of("", command, signature);
        assertThat(run.status()).isEqualTo(status);
        assertThat(run.err()).contains(message);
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
