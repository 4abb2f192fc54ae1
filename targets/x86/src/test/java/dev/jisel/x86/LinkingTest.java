package dev.jisel.x86;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions.FileType;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.StackMapReader;
import dev.jisel.testkit.Workspace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What linkers make of objects and of assembly. Each program exits with 0 only if its own checks hold. */
class LinkingTest {

    private static String object(Workspace work, String name, FileType type, String text) throws CompileException {
        byte[] output = new Jisel(Build.OPTIONS.withFileType(type))
                .compile(name + ".ll", text)
                .bytes();
        if (type == FileType.OBJECT) {
            return work.write(name + ".o", output);
        }
        work.run("gcc", "-c", "-Wa,--fatal-warnings", work.write(name + ".s", output));
        return name + ".o";
    }

    private static void runs(Workspace work, String driver, String... inputs) {
        List<String> arguments = new ArrayList<>(List.of(work.write("driver.c", driver)));
        Collections.addAll(arguments, inputs);
        assertThat(Build.O2.run(work, arguments.toArray(new String[0]))).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void equalLiteralsOfTwoObjectsAreMerged(FileType type) throws Exception {
        String text = """
            @other = private unnamed_addr constant [4 x i8] c"%1$s__\\00"
            @text = private unnamed_addr constant [6 x i8] c"hello\\00"
            @holed = private unnamed_addr constant [6 x i8] c"h\\00l\\00%1$s\\00"
            @wide = private unnamed_addr constant [3 x i32] [i32 256, i32 1, i32 0]
            @pair = private unnamed_addr constant [2 x i64] [i64 0, i64 7]
            @named = internal constant [6 x i8] c"hello\\00"
            @%1$s = constant [5 x ptr] [ptr getelementptr (i8, ptr @text, i64 6), ptr @wide, ptr @pair, ptr @named, ptr @holed]
            define ptr @%1$s_tail() { ret ptr getelementptr (i8, ptr @text, i64 1) }
            """;
        try (Workspace work = new Workspace()) {
            runs(work, """
                #include <string.h>
                extern char *a[], *b[], *a_tail(void), *b_tail(void);
                int main(void) {
                  return a[0] != b[0] || a[1] != b[1] || a[2] != b[2] || a[3] == b[3] || a_tail() != b_tail() || strcmp(b_tail(), "ello")
                      || b[0] != b_tail() + 5 || ((int *)b[1])[1] != 1 || ((long *)b[2])[1] != 7 || b[4][4] != 'b';
                }
                """, object(work, "a", type, text.formatted("a")), object(work, "b", type, text.formatted("b")));
        }
    }

    @ParameterizedTest
    @EnumSource
    void namesOfTheModuleDoNotClashWithLabels(FileType type) throws Exception {
        StringBuilder text = new StringBuilder("""
            define dso_local double @f(i32 %which, double %x) {
              call void (i64, i32, ...) @llvm.experimental.stackmap(i64 1, i32 0)
              switch i32 %which, label %e [i32 0, label %a  i32 1, label %b  i32 2, label %c  i32 3, label %d]
            a: %ra = fadd double %x, 1.5  ret double %ra
            b: %rb = load double, ptr @CPI0_0  ret double %rb
            c: %rc = load double, ptr @".LBB0_2"  ret double %rc
            d: %rd = fmul double %x, %x  ret double %rd
            e: ret double %x
            }
            @".LBB0_2" = internal global double 4.0
            """);
        for (String name :
                List.of("CPI0_0", "JTI0_0", "BB0_1", "BB0_2", "BB0_3", "site.0.0", "local.f", "renamed.BB0_1")) {
            text.append("@" + name + " = private global double 3.0\n");
        }
        text.append(type == FileType.OBJECT ? "@\".LJTI0_0\" = global i8 0\n" : "");
        try (Workspace work = new Workspace()) {
            runs(
                    work,
                    "double f(int, double); int main(void) { return f(0, 1) != 2.5 || f(1, 1) != 3 || f(2, 1) != 4; }",
                    object(work, "a", type, text.toString()));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aSharedObjectBindsAsItsModuleAsks(FileType type) throws Exception {
        String text = """
            @counter = dso_local global i32 1
            @other = dso_local alias i32, ptr @counter
            @own = thread_local global i32 4
            @secret = external hidden global i32
            @table = constant ptr @secret
            declare i32 @atoi(ptr) nonlazybind
            define i32 @sum(ptr %text, double %x) {
              %a = load i32, ptr @counter
              %b = load i32, ptr @other
              %c = load i32, ptr @own
              %d = call i32 @atoi(ptr %text)
              %rest = frem double %x, 8.0
              %e = fptosi double %rest to i32
              %ab = add i32 %a, %b
              %cd = add i32 %c, %d
              %four = add i32 %ab, %cd
              %r = add i32 %four, %e
              ret i32 %r
            }
            define i32 @jumped(ptr %text) { %r = tail call i32 @atoi(ptr %text)  ret i32 %r }
            !llvm.module.flags = !{!0}
            !0 = !{i32 7, !"RtLibUseGOT", i32 1}
            """;
        try (Workspace work = new Workspace()) {
            work.run(
                    "gcc",
                    "-shared",
                    "-nostartfiles",
                    object(work, "a", type, text),
                    work.write("secret.c", "int secret;"),
                    "-lm",
                    "-o",
                    "liba.so");
            assertThat(work.run("llvm-readelf-22", "-r", "--dyn-syms", "liba.so"))
                    .contains("fmod", "__tls_get_addr")
                    .doesNotContain("JUMP_SLOT", "secret");
            runs(
                    work,
                    "int sum(char *, double), jumped(char *); int main(void) { return sum(\"10\", 11) != 19 || jumped(\"7\") != 7; }",
                    "./liba.so");
        }
    }

    @ParameterizedTest
    @EnumSource
    void theMediumModelReachesMoreThanTwoGibibytes(FileType type) throws Exception {
        String text = """
            @first = private global [1200000000 x i8] zeroinitializer
            @second = dso_local global [1200000000 x i8] zeroinitializer
            @third = private global i8 0, code_model "large"
            @small = dso_local global i8 0
            define dso_local i8 @all() {
              store volatile i8 1, ptr getelementptr (i8, ptr @second, i64 1199999999)
              store volatile i8 2, ptr @small
              store volatile i8 3, ptr @third
              store volatile i8 4, ptr @first
              %r = load volatile i8, ptr @third
              ret i8 %r
            }
            !llvm.module.flags = !{!0}
            !0 = !{i32 1, !"Code Model", i32 3}
            """;
        try (Workspace work = new Workspace()) {
            runs(
                    work,
                    "extern char small; char all(void); int main(void) { return all() != 3 || small != 2; }",
                    object(work, "a", type, text));
        }
    }

    @ParameterizedTest
    @EnumSource
    void collectingSectionsKeepsWhatBelongsTogether(FileType type) throws Exception {
        String text = """
            $pair = comdat nodeduplicate
            @used = global i32 1, comdat($pair)
            @partner = global i32 2, section "partners", comdat($pair)
            @follower = global i32 3, section "followers", !associated !0
            @unused = global i32 4, section ".lonely"
            @orphan = global i32 5, section "followers", !associated !1
            @kept = global i32 6, section ".lonely"
            @zeros = global [100000 x i8] zeroinitializer, section ".sbss"
            @llvm.used = appending global [1 x ptr] [ptr @kept], section "llvm.metadata"
            !0 = !{ptr @used}
            !1 = !{ptr @unused}
            """;
        try (Workspace work = new Workspace()) {
            runs(
                    work,
                    "extern int used; int main(void) { return used != 1; }",
                    object(work, "a", type, text),
                    "-Wl,--gc-sections");
            assertThat(work.run("llvm-nm-22", "program"))
                    .contains(" partner\n", " follower\n", " kept\n")
                    .doesNotContain(" unused\n", " orphan\n");
            assertThat(work.read("a.o").length).isLessThan(10_000);
        }
    }

    @ParameterizedTest
    @EnumSource
    void theObjectNamesItsLibrariesAndHasOnlyTheUnwindRulesThatItNeeds(FileType type) throws Exception {
        String text = """
            declare i32 @watcher(...)
            define void @none() nounwind { ret void }
            define void @asked() nounwind uwtable { ret void }
            define void @watched() personality ptr @watcher { ret void }
            !llvm.dependent-libraries = !{!0, !1}
            !0 = !{!"one"}
            !1 = !{!"two"}
            """;
        try (Workspace work = new Workspace()) {
            String object = object(work, "a", type, text);
            assertThat(work.run("llvm-readobj-22", "--dependent-libraries", object))
                    .containsSubsequence("one", "two");
            String frames = work.run("llvm-dwarfdump-22", "--eh-frame", object);
            assertThat(frames.lines().filter(line -> line.contains(" FDE "))).hasSize(2);
            assertThat(frames).containsOnlyOnce("zPLR");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aModuleFindsItsStackMapsAndTrueIsOne(FileType type) throws Exception {
        String text = """
            @__LLVM_StackMaps = external global i8
            define ptr @maps() {
              call void (i64, i32, ...) @llvm.experimental.stackmap(i64 77, i32 0, i1 true, i8 -1)
              ret ptr @__LLVM_StackMaps
            }
            """;
        try (Workspace work = new Workspace()) {
            runs(
                    work,
                    "int *maps(void); int main(void) { int *m = maps(); return m[0] != 3 || m[10] != 77 || m[16] != 1 || m[19] != -1; }",
                    object(work, "a", type, text));
            object(work, "b", type, text.replace("@maps", "@more"));
            work.run("ld", "-r", "a.o", "b.o", "-o", "both.o");
            assertThat(StackMapReader.read(work.read("both.o")))
                    .extracting(StackMapReader.Entry::function)
                    .containsExactly("maps", "more");
        }
    }
}
