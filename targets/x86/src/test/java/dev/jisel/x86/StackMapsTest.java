package dev.jisel.x86;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.CompileOptions.FileType;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.StackMapReader;
import dev.jisel.testkit.Tools;
import dev.jisel.testkit.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Stops generated code at its sites, and reads values back or patches calls in. */
class StackMapsTest {
    private static final Path EXAMPLE = Path.of("../../examples/deopt");
    private static final CompileOptions OBJECT = CompileOptions.DEFAULT
            .withTriple("x86_64-linux-gnu")
            .withVerify(true)
            .withFileType(FileType.OBJECT);

    /** A type without padding, and how many of its low bits carry the value. */
    record Live(String type, int bits) {}

    private static String run(String ir, String driver, CompileOptions options) throws Exception {
        Tools.require(System.getProperty("os.arch").equals("amd64"), "this is no x86-64 machine");
        try (Workspace work = new Workspace()) {
            work.write("stop.h", Files.readAllBytes(EXAMPLE.resolve("stop.h")));
            String script = work.write("stackmaps.ld", Files.readAllBytes(EXAMPLE.resolve("stackmaps.ld")));
            String code = work.write(
                    options.fileType() == FileType.OBJECT ? "code.o" : "code.s",
                    new Jisel(options).compile("code.ll", ir).bytes());
            return work.linkAndRun(
                    List.of("-pie", "-Wl,-z,text", "-Wl,-T," + script, code, work.write("driver.c", driver)));
        }
    }

    @Test
    void theExampleRebuildsItsValues() throws Exception {
        assertThat(run(
                        Files.readString(EXAMPLE.resolve("compiled.ll")),
                        Files.readString(EXAMPLE.resolve("runtime.c")),
                        OBJECT))
                .isEqualTo("i128   0x100000000120000000051\nstruct {7, 2.5}\nvector <1, 2, 3, 9>\n");
    }

    @Provide
    Arbitrary<List<Live>> crowds() {
        Arbitrary<Live> integers = Arbitraries.integers().between(1, 256).map(bits -> new Live("i" + bits, bits));
        Arbitrary<Live> others = Arbitraries.of(
                new Live("ptr", 64),
                new Live("ptr addrspace(270)", 32),
                new Live("half", 16),
                new Live("float", 32),
                new Live("double", 64),
                new Live("x86_fp80", 80),
                new Live("fp128", 128),
                new Live("<8 x i16>", 128),
                new Live("<3 x float>", 96),
                new Live("<4 x double>", 256),
                new Live("<8 x i1>", 8),
                new Live("[5 x i8]", 40),
                new Live("{ i32, float, i64 }", 128));
        return Arbitraries.oneOf(integers, others).list().ofMinSize(1).ofMaxSize(300);
    }

    @Property(tries = 16, seed = "1")
    void everyLiveValueReadsBack(
            @ForAll("crowds") List<Live> lives, @ForAll boolean optimize, @ForAll boolean call, @ForAll FileType type)
            throws Exception {
        StringBuilder ir = new StringBuilder("declare i32 @rand()\ndefine void @probe(ptr %0) {\n");
        StringBuilder operands = new StringBuilder();
        StringJoiner widths = new StringJoiner(", ");
        for (int i = 0; i < lives.size(); i++) {
            ir.append("%%p%d = getelementptr i8, ptr %%0, i64 %d\n%%v%1$d = load %3$s, ptr %%p%1$d, align 1\n"
                    .formatted(i, 32 * i, lives.get(i).type));
            operands.append(", %s %%v%d".formatted(lives.get(i).type, i));
            widths.add(Integer.toString(lives.get(i).bits));
        }
        ir.append(call ? "call i32 @rand()\n" : "")
                .append("call void (i64, i32, ...) @llvm.experimental.stackmap(i64 1, i32 2" + operands
                        + ")\nret void\n}\n");
        String driver = """
                #include "stop.h"
                void probe(void *);
                static const int widths[] = {WIDTHS};
                static unsigned char data[sizeof widths / sizeof *widths][32];
                static void check(int signal, siginfo_t *info, void *context) {
                  int right = 0;
                  for (int i = 0; i < first_record()->count; i++) {
                    unsigned char found[32];
                    int wrong = 0;
                    read_operand(context, i, found, (widths[i] + 7) / 8);
                    for (int bit = 0; bit < widths[i]; bit++) wrong |= (found[bit / 8] ^ data[i][bit / 8]) >> (bit & 7) & 1;
                    right += !wrong;
                  }
                  fputs(right == first_record()->count && right == sizeof data / 32 ? "all right" : "wrong", stdout);
                  exit(0);
                }
                int main(void) {
                  for (int i = 0; i < sizeof data; i++) data[i / 32][i & 31] = rand();
                  stop_at_site(check);
                  probe(data);
                  return 1;
                }
                """.replace("WIDTHS", widths.toString());
        assertThat(run(ir.toString(), driver, OBJECT.withOptimize(optimize).withFileType(type)))
                .isEqualTo("all right");
    }

    @ParameterizedTest
    @CsvSource({"null, OBJECT", "@subtract, OBJECT", "@subtract, ASSEMBLY"})
    void aPatchPointIsPatchedAndRun(String target, FileType type) throws Exception {
        String ir = """
                declare i64 @subtract(i64, i64)
                define i64 @site(i64 %a, i64 %b) {
                  %r = call i64 (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.i64(i64 5, i32 15, ptr TARGET, i32 2, i64 %b, i64 %a, i64 %a)
                  %s = add i64 %r, %a
                  ret i64 %s
                }
                """.replace("TARGET", target);
        String driver = """
                #include "stop.h"
                long site(long, long);
                long subtract(long x, long y) { return x - y; }
                long multiply(long x, long y) { return x * y; }
                int main(void) {
                  long before = site(3, 20);
                  char call[15] = "\\x49\\xbb........\\x41\\xff\\xd3\\x90\\x90";
                  void *target = multiply;
                  memcpy(call + 2, &target, 8);
                  patch(call, sizeof call);
                  printf("%ld %ld", before, site(3, 20));
                }
                """;
        assertThat(run(ir, driver, OBJECT.withFileType(type))).matches(target.equals("null") ? "-?\\d+ 63" : "20 63");
    }

    @Test
    void anyRegisterPatchPointsRecordTheirResultArgumentsAndLiveOuts() throws Exception {
        String ir = """
                define i64 @site(i64 %a, i64 %b) {
                  %r = call anyregcc i64 (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.i64(i64 5, i32 3, ptr null, i32 1, i64 %a, i64 -5000000000)
                  %s = sub i64 %r, %b
                  ret i64 %s
                }
                """;
        StackMapReader.Entry entry = StackMapReader.read(
                        new Jisel(OBJECT).compile("site.ll", ir).bytes())
                .get(0);
        assertThat(entry.function()).isEqualTo("site");
        assertThat(entry.places()).hasSize(3);
        assertThat(entry.places().get(2).offset()).isEqualTo(-5000000000L);
        assertThat(entry.liveOuts())
                .contains(entry.places().get(0).register())
                .extracting(StackMapReader.MachineRegister::name)
                .contains("rsi", "rsp");
        // Patches in a move from the argument's register to the result's.
        String driver = """
                #include "stop.h"
                long site(long, long);
                int main(void) {
                  static const int encodings[] = {0, 2, 1, 3, 6, 7, 5, 4, 8, 9, 10, 11, 12, 13, 14, 15};
                  int to = encodings[first_record()->locations[0].reg], from = encodings[first_record()->locations[1].reg];
                  patch((char[]){0x48 | from / 8 << 2 | to / 8, 0x89, 0xc0 | from % 8 << 3 | to % 8}, 3);
                  printf("%ld", site(50, 8));
                }
                """;
        assertThat(run(ir, driver, OBJECT)).isEqualTo("42");
    }

    @Test
    void shadowsNeverOverlap() throws Exception {
        String site = "call void (i64, i32, ...) @llvm.experimental.stackmap(i64 1, i32 11)\n";
        List<StackMapReader.Entry> entries = StackMapReader.read(new Jisel(OBJECT)
                .compile("two.ll", "define void @f(ptr %p) {\n" + site + "store i32 1, ptr %p\n" + site + "ret void\n}")
                .bytes());
        assertThat(entries.get(1).offset() - entries.get(0).offset()).isEqualTo(11);
    }

    @Test
    void anIdThatIsNoConstantIsAnErrorWithItsPosition() {
        String ir =
                "define void @f(i64 %id) {\n  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 %id, i32 0)\n  ret void\n}";
        assertThatThrownBy(() -> new Jisel(OBJECT).compile("id.ll", ir))
                .hasMessageStartingWith("id.ll:2:3: error: the id must be a constant");
    }
}
