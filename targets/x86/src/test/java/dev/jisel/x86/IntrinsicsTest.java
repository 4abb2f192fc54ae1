package dev.jisel.x86;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Selector;
import dev.jisel.codegen.spi.TargetOptions;
import dev.jisel.ir.InputError;
import dev.jisel.irtranslator.TargetLowering.Intrinsic;
import dev.jisel.mir.LLT;
import dev.jisel.testkit.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each intrinsic that computes a value gives the bits that it does with llc, without VEX and with it. */
class IntrinsicsTest {
    /** Those that this machine lacks are left out. */
    private static final List<String> OPTIONAL =
            List.of("aes", "pclmul", "sha", "crc32", "vaes", "vpclmulqdq", "rdrnd", "rdseed");

    private static final List<Integer> IMMEDIATES = List.of(0, 1, 2, 3, 4, 5, 6, 7, 12, 17, 29, 0x4D, 0x71, 0xB2);

    private final StringBuilder ir = new StringBuilder("@global = external global i8\n");
    private final List<String> functions = new ArrayList<>();

    private static List<String> names() {
        List<String> names = new ArrayList<>(X86Intrinsics.names());
        for (String relation : List.of("eq", "lt", "le", "gt", "ge", "neq")) {
            Stream.of("sse.comi%.ss", "sse.ucomi%.ss", "sse2.comi%.sd", "sse2.ucomi%.sd")
                    .forEach(name -> names.add(name.replace("%", relation)));
        }
        for (String lane : List.of("d", "q", "ps", "pd")) {
            Stream.of("d.%", "q.%", "d.%.256", "q.%.256")
                    .forEach(name -> names.add("avx2.gather." + name.replace("%", lane)));
        }
        return names;
    }

    private static X86Subtarget subtarget(String features) {
        return X86Subtarget.of(new TargetOptions(Build.TRIPLE, "", features, "", true));
    }

    @ParameterizedTest
    @ValueSource(strings = {Build.V2, Build.V3})
    void eachGivesWhatItDoesWithLlc(String level) {
        String features = level
                + OPTIONAL.stream()
                        .filter(each -> Build.hostHas(each.replace("crc32", "sse4.2"))
                                && (level.equals(Build.V3) || !each.startsWith("v")))
                        .map(each -> ",+" + each)
                        .collect(Collectors.joining());
        int tested = 0;
        for (String name : names()) {
            Intrinsic intrinsic = available(name, features);
            if (intrinsic != null
                    && !name.startsWith("rd")
                    && (!intrinsic.results().isEmpty() || name.contains("mask"))) {
                add(name, intrinsic, features);
                tested++;
            }
        }
        assertThat(tested).isGreaterThan(level.equals(Build.V3) ? 250 : 120);
        ir.append("@functions = constant [" + (functions.size() + 1) + " x ptr] [ptr "
                + String.join(", ptr ", functions) + ", ptr null]\n");
        try (Workspace work = new Workspace()) {
            String driver = Build.driver(work, Build.RESOURCES.resolve("random/functions.c"));
            List<String> expected = Build.O2
                    .with(level)
                    .run(work, driver, Build.reference(work, "all", ir.toString()))
                    .lines()
                    .toList();
            assertThat(expected).hasSameSizeAs(functions);
            for (Build build : List.of(
                    Build.O0,
                    Build.DAG,
                    new Build(true, CompileOptions.FileType.ASSEMBLY, true, Selector.GLOBAL_ISEL))) {
                List<String> actual = build.run(work, driver, build.compile(work, "all", ir.toString()))
                        .lines()
                        .toList();
                assertThat(IntStream.range(0, functions.size())
                                .filter(i -> !actual.get(i).equals(expected.get(i)))
                                .mapToObj(functions::get))
                        .as("%s", build)
                        .isEmpty();
            }
        }
    }

    private static Intrinsic available(String name, String features) {
        try {
            Intrinsic found = new X86TargetLowering(subtarget(features)).intrinsic("llvm.x86." + name);
            assertThat(found).as(name).isNotNull();
            return found;
        } catch (InputError lacking) {
            assertThat(lacking).hasMessageContaining("needs the feature");
            return null;
        }
    }

    /** Calls the intrinsic on whole random words, and on those with few random bits, which serve as amounts, lengths and indices. */
    private void add(String name, Intrinsic intrinsic, String features) {
        List<LLT> parameters = intrinsic.parameters();
        int last = parameters.size() - 1;
        boolean gathers = name.contains("gather");
        boolean immediate =
                (parameters.get(last) == LLT.S8 && !name.contains("crc32")) || name.matches(".*(round|ps2ph).*");
        List<Integer> values = gathers
                ? List.of(1, 8)
                : !immediate
                        ? List.of(0, 0)
                        : IMMEDIATES.stream()
                                .filter(value -> value
                                        < (name.matches(".*(round|ps2ph).*")
                                                ? 16
                                                : !name.contains(".cmp.") ? 256 : features.contains("avx") ? 32 : 8))
                                .toList();
        functions.add("@" + name);
        ir.append("define void @" + name + "(ptr %memory, ptr %results) \"target-features\"=\"" + features + "\" {\n");
        for (int round = 0; round < values.size(); round++) {
            List<String> arguments = new ArrayList<>();
            ir.append("%out" + round + " = getelementptr i256, ptr %results, i32 " + round + "\n");
            for (LLT type : parameters) {
                int place = arguments.size();
                String value = "%a" + round + "." + place;
                boolean small = gathers ? place == 2 : round % 2 == 1 && place > 0 && !(immediate && type.isVector());
                ir.append(
                        type.isPointer()
                                ? ""
                                : """
      V.at = getelementptr i256, ptr %memory, i32 PLACE
      V.bits = load INT, ptr V.at, align 1
      V.kept = and INT V.bits, MASK
      V = bitcast INT V.kept to TYPE
      """.replace("V", value)
                                        .replace("PLACE", String.valueOf(place))
                                        .replace("INT", "i" + type.bits())
                                        .replace(
                                                "MASK",
                                                !small
                                                        ? "-1"
                                                        : gathers
                                                                ? "u0x" + "000000000000000f".repeat(type.bits() / 64)
                                                                : "63")
                                        .replace("TYPE", spell(type)));
                arguments.add(spell(type) + " "
                        + (type.isPointer()
                                ? (intrinsic.results().isEmpty() ? "%out" + round : "%memory")
                                : immediate && place == last ? values.get(round) : value));
            }
            String result = intrinsic.results().isEmpty()
                    ? "void"
                    : spell(intrinsic.results().get(0));
            String call = "call " + result + " @llvm.x86." + name + "(" + String.join(", ", arguments) + ")\n";
            ir.append(
                    result.equals("void")
                            ? call
                            : "%r" + round + " = " + call + "store " + result + " %r" + round + ", ptr %out" + round
                                    + ", align 1\n");
        }
        ir.append("ret void\n}\n");
    }

    private static String spell(LLT type) {
        return type.isPointer()
                ? "ptr"
                : type.toString().replace("s", "i").replace("f32", "float").replace("f64", "double");
    }

    @ParameterizedTest
    @CsvSource({
        "sse42.crc32.32.32, +sse4.2, crc32",
        "avx2.pshuf.b, +avx, avx2",
        "bmi.pdep.64, +bmi, bmi2",
        "aesni.aesenc.256, +aes, vaes",
        "sse2.pavg.b, -sse2, sse2"
    })
    void oneThatLacksItsFeatureNamesIt(String name, String features, String missing) {
        assertThatThrownBy(() -> new X86TargetLowering(subtarget(features)).intrinsic("llvm.x86." + name))
                .hasMessageContaining("needs the feature '" + missing + "'");
    }

    @Test
    void theProcessorsStateAndItsRandomNumbersCanBeRead() {
        String module = """
    define i64 @state() {
      %r = call i64 @llvm.x86.xgetbv(i32 0)
      call void @llvm.x86.avx.vzeroall()
      ret i64 %r
    }
    define i32 @draw(ptr %to) {
      %both = call {i64, i32} @llvm.x86.rdrand.64()
      %value = extractvalue {i64, i32} %both, 0
      store i64 %value, ptr %to
      %valid = extractvalue {i64, i32} %both, 1
      ret i32 %valid
    }
    """;
        for (Build build : List.of(Build.O0, Build.DAG)) {
            build.with("+avx,+rdrnd").passes(module, """
     long state(void);
     int draw(long *);
     int main(void) {
       long first, second;
       while (draw(&first) != 1 || draw(&second) != 1) {}
       return (state() & 7) != 7 || first == second;
     }
     """);
        }
    }
}
