package dev.jisel.x86;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.calllowering.ArgFlags;
import dev.jisel.calllowering.ArgValue;
import dev.jisel.calllowering.CallPlan;
import dev.jisel.mir.LLT;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class X86CallingConventionTest {
    private final X86CallLowering lowering = new X86CallLowering(Build.SUBTARGET);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            s32 f64 s8 f32                  | rdi xmm0 rsi xmm1
            s64 s64 s64 s64 s64 s128 s64    | rdi rsi rdx rcx r8 stack+0 stack+8 r9
            s256 s128 s8 s128               | rdi rsi rdx rcx r8 r9 stack+0 stack+16 stack+24
            f80 f128 f80                    | stack+0 xmm0 stack+16
            2xs8 3xs32 5xs16 9xs8 3xf16     | xmm0 xmm1 xmm2 xmm3 xmm4
            3xs8 3xs16                      | rdi rsi rdx rcx r8 r9
            8xs32 3xf64                     | xmm0 xmm1 xmm2 xmm3 xmm4
            2xs129                          | rdi rsi rdx rcx r8 r9 stack+0 stack+8
            """)
    void arguments(String types, String locations) {
        CallPlan plan = lowering.convention().planArguments(values(types), false);
        assertThat(plan.assignments().stream()
                        .flatMap(value -> value.locations().stream())
                        .map(Object::toString))
                .containsExactly(locations.split(" "));
    }

    @ParameterizedTest
    @CsvSource({
        "s192, true",
        "s193, false",
        "s8 s8 s8 s8, false",
        "s128 f64 f64, true",
        "f80 f80, true",
        "f80 f80 f80, false",
        "f128 f128 f128, false",
        "16xs32, true",
        "32xs32, false"
    })
    void resultsThatFitTheRegisters(String types, boolean fit) {
        assertThat(lowering.canLowerReturn(lowering.getReturnInfo(values(types))))
                .isEqualTo(fit);
    }

    private static List<ArgValue> values(String types) {
        return Stream.of(types.split(" "))
                .map(name -> new ArgValue(type(name), 0, ArgFlags.PLAIN))
                .toList();
    }

    private static LLT type(String name) {
        int times = name.indexOf('x');
        if (times >= 0) {
            return LLT.vector(Integer.parseInt(name.substring(0, times)), type(name.substring(times + 1)));
        }
        return Stream.of(LLT.F16, LLT.F32, LLT.F64, LLT.F80, LLT.F128)
                .filter(real -> real.toString().equals(name))
                .findFirst()
                .orElseGet(() -> LLT.scalar(Integer.parseInt(name.substring(1))));
    }
}
