package dev.jisel.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.calllowering.ArgFlags;
import dev.jisel.calllowering.ArgValue;
import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.Selector;
import dev.jisel.codegen.Stage;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.ir.Source;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.interpreter.Interpreter;
import dev.jisel.mir.interpreter.Memory;
import dev.jisel.mir.text.MirParser;
import dev.jisel.testkit.Workspace;
import dev.jisel.testkit.internal.RandomFunctions;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The two selectors against the interpreter, and what the SelectionDAG selector shows of its work. */
class SelectorsTest {
    private static final CompileOptions OPTIONS = CompileOptions.DEFAULT
            .withTriple("x86_64-linux-gnu")
            .withVerify(true)
            .withThreads(1);
    private static final int COUNT = 12;
    private static final int BYTES = 512;
    private static final int RESULT_BYTES = 4096;
    private static final String DRIVER = """
   #include <stdio.h>
   extern void (*const functions[])(unsigned char *, unsigned char *);
   unsigned char global[512];
   int main(void) {
     for (int f = 0; functions[f]; f++) {
       unsigned char memory[512], results[4096] = {0};
       for (int i = 0; i < 512; i++) memory[i] = global[i] = i * i * 31 + i * 7;
       functions[f](memory, results);
       for (int i = 0; i < 512; i++) printf("%02x%02x", memory[i], global[i]);
       for (int i = 0; i < 4096; i++) printf("%02x", results[i]);
       puts("");
     }
   }
   """;

    @Property(tries = 3, seed = "5", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void bothSelectorsComputeWhatTheInterpreterDoes(@ForAll long seed) throws Exception {
        String ir = RandomFunctions.module(seed, COUNT, List.of(32, 64))
                .replace("llvm.memcpy.", "llvm.memcpy.inline.")
                .replaceAll(
                        "declare i64 @opaque(.*)", "define i64 @opaque$1 {\n%sum = add i64 %0, %7\nret i64 %sum\n}");
        List<String> expected = interpret(ir);
        try (Workspace work = new Workspace()) {
            for (Selector selector : Selector.values()) {
                byte[] object = new Jisel(OPTIONS.withSelector(selector).withFileType(CompileOptions.FileType.OBJECT))
                        .compile("f.ll", ir)
                        .bytes();
                assertThat(work.linkAndRun(List.of(work.write("driver.c", DRIVER), work.write("f.o", object)))
                                .lines())
                        .as("%s", selector)
                        .containsExactlyElementsOf(expected);
            }
        }
    }

    private static List<String> interpret(String ir) throws CompileException {
        MirParser parser = new MirParser(new Source(
                "f.mir",
                new Jisel(OPTIONS.withStopAfter(Stage.IRTRANSLATOR))
                        .compile("f.ll", ir)
                        .bytes()));
        TargetMachine machine = new Jisel(OPTIONS).machine(parser.module());
        List<MachineFunction> functions = parser.functions(machine);
        ArgValue pointer = new ArgValue(functions.get(0).pointerType(), 0, ArgFlags.PLAIN);
        List<PhysReg> arguments = machine.callLowering()
                .convention()
                .planArguments(List.of(pointer, pointer), false)
                .registers();
        List<String> lines = new ArrayList<>();
        for (MachineFunction function : functions.subList(1, functions.size())) {
            Interpreter interpreter = new Interpreter(1);
            Memory heap = interpreter.memory();
            long memory = heap.allocate(BYTES, 64);
            long global = heap.allocate(BYTES, 64);
            long results = heap.allocate(RESULT_BYTES, 64);
            for (int i = 0; i < BYTES; i++) {
                BigInteger value = BigInteger.valueOf((i * i * 31 + i * 7) & 0xFF);
                heap.write(memory + i, 1, value);
                heap.write(global + i, 1, value);
            }
            heap.write(results, RESULT_BYTES, BigInteger.ZERO);
            interpreter.define(functions.get(0));
            interpreter.bind("global", global);
            interpreter.set(arguments.get(0), 64, BigInteger.valueOf(memory));
            interpreter.set(arguments.get(1), 64, BigInteger.valueOf(results));
            interpreter.run(function);
            StringBuilder line = new StringBuilder();
            HexFormat hex = HexFormat.of();
            for (int i = 0; i < BYTES; i++) {
                line.append(hex.toHexDigits(heap.read(memory + i, 1).byteValue()))
                        .append(hex.toHexDigits(heap.read(global + i, 1).byteValue()));
            }
            for (int i = 0; i < RESULT_BYTES; i++) {
                line.append(hex.toHexDigits(heap.read(results + i, 1).byteValue()));
            }
            lines.add(line.toString());
        }
        return lines;
    }

    private static String trace(String phases, String ir) {
        Run run = Run.of(ir, "compile - -mtriple=x86_64-linux-gnu -global-isel=0 -debug-only=" + phases);
        assertThat(run.status()).as(run.err()).isZero();
        return run.err();
    }

    @Test
    void aFoldThatWouldMakeACycleIsDeclined() {
        String ir = """
    define i32 @f(ptr %p, ptr %q, ptr %r) {
      %a = load i32, ptr %p
      store i32 0, ptr %q
      %b = load volatile i32, ptr %r
      %sum = sub i32 %b, %a
      ret i32 %sum
    }
    """;
        assertThat(trace("isel", ir)).contains("is declined: it may make a cycle through a chain", "SUB32rr");
        // Without the second load, the subtraction can rise above the store.
        assertThat(trace("isel", ir.replace("load volatile i32, ptr %r", "ptrtoint ptr %r to i32")))
                .contains("SUB32rm")
                .doesNotContain("declined");
    }

    @Test
    void aCallWithNoArgumentsIsASequenceLikeAnyOther() {
        assertThat(trace("build-dag,isel", "declare void @g()\ndefine void @f() {\ncall void @g()\nret void\n}"))
                .containsSubsequence(
                        "callseq_start",
                        "= call",
                        "callseq_end",
                        "ADJCALLSTACKDOWN",
                        "CALL64pcrel32",
                        "ADJCALLSTACKUP");
    }

    @Test
    void equalNodesAreOne() {
        assertThat(
                        trace(
                                "build-dag",
                                "define i32 @f(ptr %p) {\n%a = load i32, ptr %p\n%b = load i32, ptr %p\n%c = mul i32 %a, %b\nret i32 %c\n}"))
                .containsOnlyOnce("i32,ch = load");
    }

    @ParameterizedTest
    @CsvSource({"i7, add, promote", "i128, add, expand", "<8 x i32>, add, split", "<3 x i24>, add, scalarize"})
    void theTypeLegalizerNamesItsSteps(String type, String operation, String step) {
        assertThat(trace(
                        "legalize-types",
                        "define void @f(ptr %p) {\n%a = load T, ptr %p\n%b = OP T %a, %a\nstore T %b, ptr %p\nret void\n}"
                                .replace("T", type)
                                .replace("OP", operation)))
                .contains(step + " result 0", step + " operand 0");
    }
}
