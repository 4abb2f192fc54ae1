package dev.jisel.aarch64;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.CompileOptions.FileType;
import dev.jisel.codegen.Jisel;
import dev.jisel.testkit.Workspace;
import dev.jisel.testkit.internal.CasePrograms;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Links generated code with gcc's and runs it under qemu. Each program exits with 0 only if its own checks hold. */
class ProgramsTest {
    @TempDir
    static Path shared;

    /** The five words that some of them expect in memory come back in registers here. */
    static List<Path> cases() throws IOException {
        return CasePrograms.unpack(shared).stream()
                .filter(folder -> !folder.toString().contains("sret-demotion"))
                .toList();
    }

    private static void check(String ir, String driver, List<CompileOptions> ways) throws CompileException {
        try (Workspace work = new Workspace()) {
            CasePrograms.writeHeader(work);
            Builds.gcc(work, "-w", "-O1", "-c", work.write("driver.c", driver));
            for (CompileOptions options : ways) {
                assertThat(Builds.run(work, Builds.compile(work, ir, options), "driver.o"))
                        .isEmpty();
            }
        }
    }

    @ParameterizedTest
    @MethodSource("cases")
    void runs(Path folder) throws Exception {
        Path driver = folder.resolve("driver.c");
        check(
                Files.readString(folder.resolve("case.ll")),
                Files.exists(driver) ? Files.readString(driver) : "",
                Builds.WAYS);
    }

    @Test
    void aResultThatFitsNoRegistersGoesThroughX8() throws CompileException {
        check("""
   declare [9 x i64] @make(i64, ...)
   define [9 x i64] @forward(i64 %x) {
     %r = tail call [9 x i64] (i64, ...) @make(i64 %x, double 2.0)
     %s = insertvalue [9 x i64] %r, i64 7, 0
     ret [9 x i64] %s
   }
   """, """
   #include <stdarg.h>
   struct nine { long v[9]; } forward(long);
   struct nine make(long x, ...) {
     va_list rest;
     va_start(rest, x);
     return (struct nine){{[4] = x, [8] = va_arg(rest, double)}};
   }
   int main(void) {
     struct nine r = forward(5);
     return r.v[0] != 7 || r.v[4] != 5 || r.v[8] != 2;
   }
   """, Builds.WAYS);
    }

    @Test
    void inlineAssemblyGetsItsOperands() throws CompileException {
        try (Workspace work = new Workspace()) {
            check(
                    Builds.clang(work, "-O1", Builds.resource("assembly.c")),
                    "",
                    Builds.WAYS.stream()
                            .map(way -> way.withFileType(FileType.ASSEMBLY))
                            .toList());
        }
    }

    /** Two shadows lie between a test of a bit and its target, and within a loop. */
    @ParameterizedTest
    @ValueSource(ints = {16_360, 16_384, 524_264, 524_288})
    void branchesReachAnyDistance(int shadow) throws CompileException {
        check("""
    define i32 @main(i32 %one) {
    entry:
      br label %loop
    loop:
      %i = phi i32 [ 0, %entry ], [ %next, %latch ]
      %sum = phi i32 [ 0, %entry ], [ %total, %latch ]
      %bit = and i32 %i, 1
      %skip = icmp eq i32 %bit, 0
      br i1 %skip, label %latch, label %body
    body:
      call void (i64, i32, ...) @llvm.experimental.stackmap(i64 1, i32 SHADOW)
      call void (i64, i32, ...) @llvm.experimental.stackmap(i64 2, i32 SHADOW)
      %added = add i32 %sum, %i
      br label %latch
    latch:
      %total = phi i32 [ %sum, %loop ], [ %added, %body ]
      %next = add i32 %i, %one
      %more = icmp ult i32 %next, 5
      br i1 %more, label %loop, label %exit
    exit:
      %wrong = xor i32 %total, 4
      ret i32 %wrong
    }
    """.replace("SHADOW", String.valueOf(shadow)), "", Builds.WAYS.subList(0, 2));
    }

    @Test
    void patchPointsCallTheirTargets() throws CompileException {
        check("""
    declare i32 @decrement(i32)
    declare void @keep_all()
    define i32 @main(i32 %one) {
      %real = sitofp i32 %one to double
      call anyregcc void (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.void(i64 8, i32 20, ptr @keep_all, i32 2, i32 %one, double %real)
      %same = fptosi double %real to i32
      %r = call i32 (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.i32(i64 9, i32 20, ptr @decrement, i32 1, i32 %same, i128 18446744073709551616)
      ret i32 %r
    }
    """, "int decrement(int x) { return x - 1; } void keep_all(void) {}", Builds.WAYS);
    }

    /** An assembler reads these as registers, shifts or conditions wherever one could stand. */
    @Test
    void symbolsMayBeNamedLikeOperands() throws CompileException {
        check("""
    @x1 = dso_local global i32 3
    @lsl = global i32 4
    @sp = thread_local global i32 5
    define i32 @w0() { ret i32 12 }
    define i32 @eq() {
      %r = tail call i32 @w0()
      ret i32 %r
    }
    define i32 @main() {
      %a = load i32, ptr @x1
      %b = load i32, ptr @lsl
      %place = call ptr @llvm.threadlocal.address(ptr @sp)
      %c = load i32, ptr %place
      %d = call i32 @eq()
      %ab = add i32 %a, %b
      %abc = add i32 %ab, %c
      %r = sub i32 %d, %abc
      ret i32 %r
    }
    """, "", Builds.WAYS);
    }

    @Test
    void protectedBranchesLandOnMarksAndReturnAddressesAreSigned() throws CompileException {
        try (Workspace work = new Workspace()) {
            String ir = Builds.clang(work, "-O2", "-mbranch-protection=standard", Builds.resource("protected.c"));
            String assembly = "";
            for (CompileOptions options : Builds.WAYS) {
                assembly = Builds.compile(work, ir, options.withFileType(FileType.ASSEMBLY));
                assertThat(Builds.run(work, "-static", "-nostdlib", assembly)).isEmpty();
            }
            for (String mark : List.of("hint\t#34", "hint\t#36")) {
                String unmarked = work.write("unmarked.s", new String(work.read(assembly), UTF_8).replace(mark, "nop"));
                assertThatThrownBy(() -> Builds.run(work, "-static", "-nostdlib", unmarked))
                        .hasMessageContaining("Illegal instruction");
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "arm64-apple-macosx, +neon, is for ELF",
        "aarch64-linux-gnu, -neon, without the features",
        "aarch64-linux-gnu, +reserve-x5, reserve-x5"
    })
    void refusesWhatItCannotHonour(String triple, String features, String reason) {
        assertThatThrownBy(() ->
                        new Jisel(Builds.OPTIONS.withTriple(triple).withFeatures(features)).compile("empty.ll", ""))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining(reason);
    }
}
