package dev.jisel.riscv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.Selector;
import dev.jisel.interp.internal.Interpreter;
import dev.jisel.interp.internal.Scalar;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.Function;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.IRParser;
import dev.jisel.ir.Source;
import dev.jisel.testkit.Workspace;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs each instruction of Zba, Zbb, Zbs, Zicond and Zfh, and holds its results against the IR interpreter's. */
class ExtensionsTest {
    private static final Path RESOURCES = Path.of("src/test/resources");
    private static final String ALL = "+zba,+zbb,+zbs,+zicond,+zfh";
    private static final long[] EDGES = {0, 1, -1, 31, Integer.MAX_VALUE, Integer.MIN_VALUE, 1L << 31, Long.MIN_VALUE};

    /** An i32 leaves sign-extended, at no cost on RV64, so a pattern that breaks the extension gives a wrong result. */
    private static final String FUNCTION = """
        define WORD @NAME(WORD %first, WORD %second) {
          %a = NARROW WORD %first to T
          %b = NARROW WORD %second to T
          %a16 = trunc T %a to i16
          %b16 = trunc T %b to i16
          %a15 = and i16 %a16, -16385
          %b15 = and i16 %b16, -16385
          %x = bitcast i16 %a15 to half
          %y = bitcast i16 %b15 to half
          BODY
          %result = WIDEN T %r to WORD
          ret WORD %result
        }
        """;

    /** Returns the number of the first row of the table whose function does not give its last word, or 0. */
    private static final String DRIVER = """
        @table = constant [COUNT x { ptr, WORD, WORD, WORD }] [ROWS]
        define i32 @test() {
        entry:
          br label %loop
        loop:
          %i = phi i32 [ 0, %entry ], [ %next, %more ]
          %next = add i32 %i, 1
          %at = getelementptr { ptr, WORD, WORD, WORD }, ptr @table, i32 %i
          %row = load { ptr, WORD, WORD, WORD }, ptr %at
          %f = extractvalue { ptr, WORD, WORD, WORD } %row, 0
          %a = extractvalue { ptr, WORD, WORD, WORD } %row, 1
          %b = extractvalue { ptr, WORD, WORD, WORD } %row, 2
          %wanted = extractvalue { ptr, WORD, WORD, WORD } %row, 3
          %got = call WORD %f(WORD %a, WORD %b)
          %right = icmp eq WORD %got, %wanted
          br i1 %right, label %more, label %wrong
        more:
          %done = icmp eq i32 %next, COUNT
          br i1 %done, label %end, label %loop
        wrong:
          %function = udiv i32 %i, CALLS
          %number = add i32 %function, 1
          ret i32 %number
        end:
          ret i32 0
        }
        """;

    private static final int CALLS = 24;

    /** qemu 7.2 lacks Zicond, so its two instructions run as the specification defines them. t6 is never allocated. */
    private static final String ZICOND = """
        .macro czero.eqz rd, value, test
          snez t6, \\test; neg t6, t6; and \\rd, \\value, t6
        .endm
        .macro czero.nez rd, value, test
          seqz t6, \\test; neg t6, t6; and \\rd, \\value, t6
        .endm
        """;

    private record Case(List<String> mnemonics, String name, String text) {}

    /** Puts the names in place of the instructions that are printed by their fields. */
    static String byName(String assembly) {
        return assembly.replaceAll("\\.insn\tr \\d+, \\d+, \\d+, (.*)\t# (\\S+)", "$2\t$1");
    }

    private static List<Case> cases(int xlen) throws IOException {
        List<Case> cases = new ArrayList<>();
        for (String line : Files.readAllLines(RESOURCES.resolve("extensions.txt"))) {
            for (int bits = 32; bits <= xlen && !line.startsWith(";"); bits *= 2) {
                String[] parts = line.split(" \\| ", 2);
                List<String> words = new ArrayList<>(
                        List.of(parts[0].replace("?", bits < xlen ? "w" : "").split(" ", -1)));
                if (words.get(0).matches("word|i\\d+")
                        && !words.remove(0).replace("word", "i" + xlen).equals("i" + bits)) {
                    continue;
                }
                String body = parts[1]
                        + (parts[1].contains("%h =")
                                ? "; %bits = bitcast half %h to i16; %r = zext i16 %bits to T"
                                : "");
                String name = "f" + (cases.size() + 1);
                cases.add(new Case(
                        words,
                        name,
                        FUNCTION.replace("BODY", body.replace("; ", "\n  "))
                                .replace("NAME", name)
                                .replace("NARROW", bits < xlen ? "trunc" : "bitcast")
                                .replace("WIDEN", bits < xlen ? "sext" : "bitcast")
                                .replace("LAST", String.valueOf(bits - 1))
                                .replace("WORD", "i" + xlen)
                                .replaceAll("\\bT\\b", "i" + bits)));
            }
        }
        return cases;
    }

    private static String program(List<Case> cases, int xlen) {
        String functions = cases.stream().map(Case::text).collect(Collectors.joining());
        IRModule module = IRParser.parse(new Source("cases.ll", functions.getBytes(StandardCharsets.UTF_8)));
        Interpreter interpreter = new Interpreter(
                new DataLayout("e-p:" + xlen + ":" + xlen),
                (caller, callee, call, arguments) -> {
                    throw new AssertionError(callee.name());
                },
                1_000_000,
                new HashMap<>());
        Random random = new Random(1);
        List<String> rows = new ArrayList<>();
        for (Function function : module.functions()) {
            for (int i = 0; i < CALLS && function.name().matches("f\\d+"); i++) {
                Scalar a = Scalar.of(xlen, i < EDGES.length ? EDGES[i] : random.nextLong() >> random.nextInt(64));
                Scalar b = i % 5 == 0 ? a : Scalar.of(xlen, random.nextLong());
                Scalar result = interpreter.call(function, List.of(a, b)).lane(0);
                assertThat(result.isKnown()).as(function.name()).isTrue();
                rows.add("{ ptr, WORD, WORD, WORD } { ptr @%s, WORD %s, WORD %s, WORD %s }"
                        .formatted(function.name(), a.bits(), b.bits(), result.bits()));
            }
        }
        return functions
                + DRIVER.replace("ROWS", String.join(", ", rows))
                        .replace("COUNT", String.valueOf(rows.size()))
                        .replace("CALLS", String.valueOf(CALLS))
                        .replace("WORD", "i" + xlen);
    }

    private static String assembly(String text, int xlen, String features, Selector selector) throws CompileException {
        CompileOptions options = CompileOptions.DEFAULT
                .withTriple("riscv" + xlen)
                .withFeatures(features)
                .withSelector(selector)
                .withVerify(true);
        return new String(new Jisel(options).compile("test.ll", text).bytes(), StandardCharsets.UTF_8);
    }

    /** The assembler gets no -march. The exit status is the number of the function that is wrong. */
    private static void run(String assembly, int xlen) throws IOException {
        try (Workspace work = new Workspace()) {
            String start = Files.readString(RESOURCES.resolve("start.s"));
            work.run(
                    "riscv64-linux-gnu-as",
                    "-mabi=" + (xlen == 64 ? "lp64d" : "ilp32d"),
                    work.write("code.s", assembly + ".text\n" + start),
                    "-o",
                    "code.o");
            work.run("ld.lld-22", "code.o", "-o", "program");
            assertThat(work.run("qemu-riscv" + xlen, "-cpu", "rv" + xlen + ",Zfh=true", "program"))
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {32, 64})
    void eachInstructionIsSelectedAndComputesWhatTheInterpreterDoes(int xlen) throws Exception {
        List<Case> cases = cases(xlen);
        String program = program(cases, xlen);
        for (Selector selector : Selector.values()) {
            String assembly = byName(assembly(program, xlen, ALL, selector));
            for (Case each : cases) {
                String code = assembly.substring(
                        assembly.indexOf("\n" + each.name() + ":"), assembly.indexOf(".size\t" + each.name() + ","));
                assertThat(code)
                        .as(each.text())
                        .contains(each.mnemonics().stream()
                                .map(name -> "\t" + name + "\t")
                                .toList());
            }
            run(ZICOND + assembly, xlen);
        }
        String converted = assembly(program, xlen, "+zfhmin", Selector.DAG);
        assertThat(converted).contains("fcvt.s.h").doesNotContain("fadd.h");
        run(converted, xlen);
    }

    @ParameterizedTest
    @CsvSource({"32, i32, 65537, 16711935", "64, i32, 16777217, -16776961", "64, i64, 1099511627778, 280375465083135"})
    void orcCombinesEachByte(int xlen, String type, long given, long wanted) throws Exception {
        run(assembly("""
            define i32 @test() {
              %%r = call %1$s @llvm.riscv.orc.b.%1$s(%1$s %2$d)
              %%wrong = icmp ne %1$s %%r, %3$d
              %%status = zext i1 %%wrong to i32
              ret i32 %%status
            }
            """.formatted(type, given, wanted), xlen, "+zbb", Selector.DAG), xlen);
    }

    @Test
    void anIntrinsicNeedsItsFeatureInTheVeryFunction() {
        String body = " { %r = call i32 @llvm.riscv.orc.b.i32(i32 %a) ret i32 %r }\n";
        String text =
                "define i32 @with(i32 %a) \"target-features\"=\"+zbb\"" + body + "define i32 @without(i32 %a)" + body;
        assertThatThrownBy(() -> assembly(text, 64, "", Selector.DAG))
                .hasMessageContaining("test.ll:2")
                .hasMessageContaining("needs the feature 'zbb'");
    }

    @Test
    void fixedVectorsCompileUnderVWithoutIt() throws Exception {
        String text = """
            @lanes = global [8 x i32] [i32 1, i32 2, i32 4, i32 8, i32 17, i32 32, i32 64, i32 128]
            define i32 @test() vscale_range(2, 1024) {
              %last = getelementptr i32, ptr @lanes, i64 7
              %v = call <4 x i32> @llvm.experimental.vp.strided.load.v4i32.p0.i32(ptr align 4 %last, i32 -8, <4 x i1> splat (i1 true), i32 4)
              %twice = add <4 x i32> %v, %v
              call void @llvm.experimental.vp.strided.store.v4i32.p0.i64(<4 x i32> %twice, ptr align 4 @lanes, i64 8, <4 x i1> <i1 1, i1 0, i1 1, i1 1>, i32 3)
              %all = load <8 x i32>, ptr @lanes, align 4
              %wrong = icmp ne <8 x i32> %all, <i32 256, i32 2, i32 4, i32 8, i32 16, i32 32, i32 64, i32 128>
              %any = call i1 @llvm.vector.reduce.or.v8i1(<8 x i1> %wrong)
              %status = zext i1 %any to i32
              ret i32 %status
            }
            """;
        for (Selector selector : Selector.values()) {
            run(assembly(text, 64, "+v", selector), 64);
        }
        assertThatThrownBy(() -> assembly(
                        "define void @f(ptr %p) { %v = load <vscale x 2 x i32>, ptr %p ret void }",
                        64, "+v", Selector.DAG))
                .hasMessageContaining("scalable");
    }
}
