package dev.jisel.ir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LimitsTest {
    private static final int MANY = 50_000;

    private static String lines(int count, IntFunction<String> line) {
        return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining("\n", "", "\n"));
    }

    private static List<String> nested(int depth) {
        return List.of(
                "@g = global " + "{".repeat(depth) + "i8" + "}".repeat(depth) + " zeroinitializer",
                "@g = global ptr " + "getelementptr (i8, ptr ".repeat(depth) + "@g" + ", i8 1)".repeat(depth),
                lines(depth, i -> "%t" + i + " = type { " + (i == 0 ? "i8" : "%t" + (i - 1)) + " }")
                        + "@g = external global %t0",
                lines(depth, i -> "%t" + i + " = type { " + (i == depth - 1 ? "i8" : "%t" + (i + 1)) + " }")
                        + "@g = external global %t0");
    }

    @Test
    void nestingIsReadUpToTheLimitAndRefusedPastIt() {
        assertThat(nested(Limits.NESTING))
                .allSatisfy(text -> assertThat(Samples.reprint(text)).contains("@g"));
        for (int depth : new int[] {Limits.NESTING + 1, MANY}) {
            for (String text : nested(depth)) {
                assertThatThrownBy(() -> Samples.parse(text))
                        .isInstanceOf(InputError.class)
                        .hasMessageContaining("limit of 512 levels");
            }
        }
    }

    @Test
    void sharedStructsAreMeasuredOnce() {
        String types = "%t0 = type {}\n" + lines(200, i -> "%t" + (i + 1) + " = type { %t" + i + ", %t" + i + " }");
        assertThat(Samples.reprint(types + "define void @f() { alloca %t200 ret void }"))
                .contains("alloca %t200");
        assertThatThrownBy(() -> Samples.reprint(types + "define void @f(%t200) { ret void }"))
                .hasMessageContaining("65536 scalars");
        String synonyms =
                "%t0 = type i8\n" + lines(200, i -> "%t" + (i + 1) + " = type [0 x { %t" + i + ", %t" + i + " }]");
        assertThatThrownBy(() -> Samples.parse(synonyms)).hasMessageContaining("limit of 1024 characters");
    }

    @Test
    void theWidestIntegerIsExactAndLongerNumbersAreRefused() {
        String largest = BigInteger.TWO
                .pow(Limits.INTEGER_BITS - 1)
                .subtract(BigInteger.ONE)
                .toString();
        assertThat(Samples.reprint("@g = global i65536 " + largest)).contains(largest);
        assertThatThrownBy(() -> Samples.parse("@g = global i128 " + "9".repeat(1_000_000)))
                .hasMessageContaining("digits");
    }

    @Test
    void largeNumbersInNamesNeedNoLargeTable() {
        assertThat(Samples.reprint("define i8 @f(i8 %2000000000) { ret i8 %2000000000 }"))
                .contains("2000000001:");
    }

    @Test
    void readsLongChainsOfBlocksAndAliases() {
        String text =
                "define i32 @f(i1 %c) {\n" + lines(MANY, i -> "b" + i + ": br i1 %c, label %end, label %b" + (i + 1))
                        + "b" + MANY + ": br label %end\nend: %r = phi i32 "
                        + lines(MANY, i -> "[" + i + ", %b" + i + "],") + "[0, %b" + MANY + "] ret i32 %r }\n"
                        + lines(MANY, i -> "@a" + i + " = alias i8, ptr @a" + (i + 1)) + "@a" + MANY + " = global i8 0";
        IRModule module = Samples.parse(text);
        assertThat(module.functions().get(0).readBody().blocks()).hasSize(MANY + 2);
        assertThat(module.aliases()).hasSize(MANY);
    }
}
