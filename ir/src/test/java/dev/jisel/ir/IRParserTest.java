package dev.jisel.ir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IRParserTest {
    private static final String CANONICAL = Samples.file("canonical.ll");
    private static final String LOOSE = Samples.file("loose.ll");

    @Test
    void printedTextReadsBackUnchanged() {
        assertThat(Samples.reprint(CANONICAL)).isEqualTo(CANONICAL);
    }

    @Test
    void readsOtherSpellingsAndDropsHints() {
        assertThat(Samples.reprint(LOOSE)).isEqualTo(Samples.file("loose.expected.ll"));
    }

    @Test
    void keepsDebugInfoInItsOldAndItsNewForm() {
        String expected = Samples.file("debug.expected.ll");
        assertThat(Samples.reprint(Samples.file("debug.ll"))).isEqualTo(expected);
        assertThat(Samples.reprint("\uFEFF" + Samples.file("debug.ll").replace("\n", "\r\n")))
                .isEqualTo(expected);
        assertThat(Samples.reprint(expected)).isEqualTo(expected);
    }

    @Test
    void aNodeOfDebugInfoIsReadOnlyWhenItIsAskedFor() {
        IRModule module = Samples.parse(Samples.file("debug.ll").replace("DW_ATE_signed", "DW_ATE_odd"));
        assertThat(module.functions().get(0).readBody().blocks()).hasSize(1);
        assertThatThrownBy(() -> IRPrinter.print(module))
                .isInstanceOf(InputError.class)
                .hasMessageContaining("'DW_ATE_odd'");
    }

    @Test
    void knowsDebugInfoAndBlockAddressesBeforeAnyBodyIsAskedFor() {
        IRModule module = Samples.parse(LOOSE);
        assertThat(Samples.source(LOOSE)
                        .diagnose(Diagnostic.Severity.WARNING, module.debugInfoPosition(), "")
                        .column())
                .isEqualTo(LOOSE.lines().toList().get(1).indexOf("!dbg") + 1);
        assertThat(module.functions())
                .singleElement()
                .satisfies(f -> assertThat(f.addressTakenBlocks()).containsExactly("9"));
        assertThat(Samples.parse(CANONICAL).debugInfoPosition()).isEqualTo(InputError.NO_POSITION);
    }

    @Test
    void aBadBodyFailsOnlyWhenItIsRead() {
        Function function =
                Samples.parse("define void @f() { nonsense }").functions().get(0);
        assertThatThrownBy(function::readBody).hasMessage("expected an instruction, found 'nonsense'");
    }

    @Test
    void bodiesCanBeReadConcurrently() {
        IRModule module = Samples.parse(CANONICAL);
        assertThat(IntStream.range(0, 100)
                        .parallel()
                        .mapToObj(i -> IRPrinter.print(module))
                        .toList())
                .containsOnly(CANONICAL);
    }

    @Test
    void printsOneInstruction() {
        FunctionBody body = Samples.parse("define i8 @f(i8 %x) { ret i8 %x }")
                .functions()
                .get(0)
                .readBody();
        assertThat(IRPrinter.print(body.blocks().get(0).terminator())).isEqualTo("ret i8 %v0");
    }

    @ParameterizedTest
    @CsvSource({
        "half 1.0, 3c00",
        "half 0x3E70000000000000, 1",
        "half 65504.0, 7bff",
        "bfloat -2.0, c000",
        "float 0x36A0000000000000, 1",
        "float 0xFFF0000000000000, ff800000",
        "float 0x7FF4000000000000, 7fa00000",
        "double 0.1, 3fb999999999999a",
        "double 4.9e-324, 1",
        "x86_fp80 1.5, 3fffc000000000000000",
        "x86_fp80 0x7FF0000000000000, 7fff8000000000000000",
        "fp128 0x1, 3bcd0000000000000000000000000000",
        "fp128 0xL00000000000000013FFF000000000000, 3fff0000000000000000000000000001"
    })
    void floatsBecomeTheBitsOfTheirOwnFormat(String literal, String bits) {
        assertThat(((Constant.Real) initializer(literal)).bits().toString(16)).isEqualTo(bits);
    }

    @Test
    void integersAreSignExtendedFromTheirWidth() {
        assertThat(initializer("i8 255")).isEqualTo(new Constant.Int(IntType.I8, -1));
        assertThat(initializer("i1 true")).isEqualTo(new Constant.Int(IntType.I1, -1));
        assertThat(initializer("i64 18446744073709551614")).isEqualTo(new Constant.Int(IntType.I64, -2));
        assertThat(initializer("i65 18446744073709551616"))
                .isEqualTo(new Constant.WideInt(
                        IntType.of(65), BigInteger.TWO.pow(64).negate()));
    }

    private static Constant initializer(String typed) {
        return Samples.parse("@g = global " + typed).variables().get(0).initializer();
    }

    @Test
    void filesAsPeopleSaveThemGiveTheSameModule() {
        String clean = Samples.reprint(LOOSE);
        assertThat(Samples.reprint("\uFEFF" + LOOSE.replace("\n", "\r\n").replace("  ", "\t")))
                .isEqualTo(clean);
        assertThat(Samples.reprint(LOOSE.replace('\n', '\r').strip())).isEqualTo(clean);
        byte[] stray = (";..\n" + LOOSE).getBytes(StandardCharsets.UTF_8);
        stray[1] = 0;
        stray[2] = (byte) 0xFF;
        assertThat(Samples.reprint(stray)).isEqualTo(clean);
    }

    @Test
    void namesTheCauseForFilesThatAreNotText() {
        for (String magic : List.of("4243C0DE35", "DEC0170B00")) {
            assertThatThrownBy(() -> Samples.reprint(HexFormat.of().parseHex(magic)))
                    .hasMessageContaining("the bitcode is damaged");
        }
        for (var charset : List.of(StandardCharsets.UTF_16, StandardCharsets.UTF_16LE, StandardCharsets.UTF_16BE)) {
            assertThatThrownBy(() -> Samples.reprint(LOOSE.getBytes(charset))).hasMessageContaining("UTF-16");
        }
    }
}
