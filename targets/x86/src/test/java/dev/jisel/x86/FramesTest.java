package dev.jisel.x86;

import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Variables that share stack, calls that return twice, and instructions that need the frame's registers. */
class FramesTest {
    private static final int VARIABLES = 8;
    private static final int BLOCKS = 12;

    /**
     * Walks random blocks that start and end random variables. The driver fills a variable where it starts, and checks all that are alive after each marker.
     */
    @ParameterizedTest
    @MethodSource("dev.jisel.x86.Build#all")
    void variablesShareOnlyWhileOneIsDead(Build build) {
        Random random = new Random(Build.all().indexOf(build));
        StringBuilder ir =
                new StringBuilder("declare void @born(i32, ptr, i32)\ndeclare void @dies(i32)\ndeclare i32 @next()\n");
        for (int function = 0; function < 20; function++) {
            ir.append("define void @f").append(function).append("() {\n");
            for (int i = 0; i < VARIABLES; i++) {
                ir.append("%%v%d = alloca [%d x i8], align %d\n".formatted(i, 8 * (i + 1), 1 << i));
            }
            ir.append("br label %b0\n");
            for (int block = 0; block < BLOCKS; block++) {
                ir.append("b").append(block).append(":\n");
                int variable = random.nextInt(VARIABLES);
                ir.append(
                        "call void @llvm.lifetime.start.p0(ptr %%v%1$d)\ncall void @born(i32 %1$d, ptr %%v%1$d, i32 %2$d)\n"
                                .formatted(variable, 1 << variable));
                int dying = random.nextInt(4) == 0 ? random.nextInt(VARIABLES) : variable;
                ir.append("call void @dies(i32 %1$d)\ncall void @llvm.lifetime.end.p0(ptr %%v%1$d)\n".formatted(dying));
                ir.append(
                        "%%n%1$d = call i32 @next()\nswitch i32 %%n%1$d, label %%done [i32 0, label %%b%2$d i32 1, label %%b%3$d]\n"
                                .formatted(block, random.nextInt(BLOCKS), (block + 1) % BLOCKS));
            }
            ir.append("done: ret void\n}\n");
        }
        String names = IntStream.range(0, 20).mapToObj(i -> "f" + i).collect(Collectors.joining(", "));
        build.passes(
                ir.toString(),
                "typedef void F(void); F " + names + ", *all[] = {" + names + "};\nenum { SHARES = "
                        + (build.optimize() ? 1 : 0) + " };\n" + """
            #include <stdlib.h>
            #include <string.h>
            static char *alive[8], *ever[8];
            static int steps, shared;
            void dies(int id) {
              for (int i = 0; i < 8; i++) for (int at = 0; alive[i] && at < 8 * (i + 1); at++) if (alive[i][at] != i) exit(1);
              alive[id] = 0;
            }
            void born(int id, char *p, int alignment) {
              if ((long)p % alignment) exit(2);
              for (int i = 0; i < 8; i++) shared |= i != id && ever[i] == p;
              memset(ever[id] = alive[id] = p, id, 8 * (id + 1));
            }
            int next(void) { return ++steps % 500 ? rand() & 1 : 2; }
            int main(void) {
              for (int i = 0; i < 20; i++) { memset(alive, 0, sizeof alive); memset(ever, 0, sizeof ever); all[i](); }
              return shared != SHARES;
            }
            """);
    }

    @ParameterizedTest
    @MethodSource("dev.jisel.x86.Build#all")
    void builtinJumpsKeepValuesAndAgreeWithGcc(Build build) {
        build.passes("""

            define i64 @catcher(i64 %a, double %b, ptr %how) {
              %buffer = alloca [5 x ptr]
              %frame = call ptr @llvm.frameaddress.p0(i32 0)
              store ptr %frame, ptr %buffer
              %stack = call ptr @llvm.stacksave.p0()
              %third = getelementptr ptr, ptr %buffer, i64 2
              store ptr %stack, ptr %third
              %again = call i32 @llvm.eh.sjlj.setjmp(ptr %buffer)
              %first = icmp eq i32 %again, 0
              br i1 %first, label %try, label %catch
            try:
              call void %how(ptr %buffer)
              ret i64 0
            catch:
              %whole = fptosi double %b to i64
              %sum = add i64 %a, %whole
              ret i64 %sum
            }
            define void @own(ptr %buffer) {

              call void @llvm.eh.sjlj.longjmp(ptr %buffer)
              unreachable
            }
            """, """
            long catcher(long, double, void (*)(void **));
            void own(void **);
            static void ours(void **buffer) { __asm__ volatile("xorl %%r12d, %%r12d" ::: "r12"); own(buffer); }
            static void theirs(void **buffer) { __builtin_longjmp(buffer, 1); }
            int main(void) {
              register long kept __asm__("r12") = 5;
              __asm__ volatile("" : "+r"(kept));
              long sum = catcher(3, 4, ours) + catcher(10, 20, theirs);
              __asm__ volatile("" : "+r"(kept));
              return sum != 37 || kept != 5;
            }
            """);
    }

    @ParameterizedTest
    @MethodSource("dev.jisel.x86.Build#all")
    void sixteenBytesAreAtomicWithoutALibrary(Build build) {
        build.passes("""
            define void @add(ptr %p, i128 %x) "target-features"="+cx16" { atomicrmw add ptr %p, i128 %x seq_cst  ret void }
            define i128 @get(ptr %p) "target-cpu"="x86-64-v2" { %v = load atomic i128, ptr %p acquire, align 16  ret i128 %v }
            define i128 @peek(ptr %p) "target-cpu"="x86-64-v3" { %v = load atomic i128, ptr %p acquire, align 16  ret i128 %v }
            define void @set(ptr %p, i128 %x) "target-features"="+cx16" { store atomic i128 %x, ptr %p release, align 16  ret void }
            define zeroext i1 @swap(ptr %p, i128 %old, i128 %new) "target-features"="+cx16" {
              %both = cmpxchg ptr %p, i128 %old, i128 %new seq_cst seq_cst
              %done = extractvalue { i128, i1 } %both, 1
              ret i1 %done
            }
            """, """
            #include <pthread.h>
            #include <stdlib.h>
            typedef unsigned __int128 W;
            void add(W *, W), set(W *, W);
            W get(W *), peek(const W *), sum;
            _Bool swap(W *, W, W);
            static const W both = (W)1 << 64 | 1;
            static void *count(void *unused) {
              for (int i = 0; i < 50000; i++) { add(&sum, both); W seen = get(&sum); if (seen >> 64 != (unsigned long)seen) exit(2); }
              return 0;
            }
            int main(void) {
              pthread_t other;
              set(&sum, 5 * both);
              pthread_create(&other, 0, count, 0);
              count(0);
              pthread_join(other, 0);
              return swap(&sum, 100005, 0) || !swap(&sum, 100005 * both, 7) || sum != 7 || peek(&both) != both;
            }
            """);
    }

    @ParameterizedTest
    @MethodSource("dev.jisel.x86.Build#all")
    void theBasePointerMakesWayForAnInstructionThatNeedsIt(Build build) {
        build.passes("""
            declare void @check(ptr, ptr)
            define void @f(i64 %n, i128 %x) "target-features"="+cx16" {
              %aligned = alloca i128, align 64
              %dynamic = alloca i8, i64 %n
              store atomic i128 %x, ptr %aligned seq_cst, align 16
              call void @check(ptr %aligned, ptr %dynamic)
              ret void
            }
            """, """
            void f(long, __int128);
            static int right;
            void check(__int128 *aligned, char *dynamic) { right = (long)aligned % 64 == 0 && *aligned == -77 && dynamic + 100 <= (char *)aligned; }
            int main(void) { f(100, -77); return !right; }
            """);
    }

    /** The driver steps through each instruction, unwinds from there, and notes whether the stack pointer has moved. */
    @ParameterizedTest
    @MethodSource("dev.jisel.x86.Build#all")
    void anEarlyReturnNeedsNoFrameAndUnwindsEverywhere(Build build) {
        build.passes("""
            define i64 @fibonacci(i64 %n) uwtable {
            entry:
              %small = icmp slt i64 %n, 2
              br i1 %small, label %out, label %loop
            loop:
              %left = phi i64 [ %n, %entry ], [ %next, %loop ]
              %sum = phi i64 [ 0, %entry ], [ %more, %loop ]
              %less = add i64 %left, -1
              %part = call i64 @fibonacci(i64 %less)
              %more = add i64 %sum, %part
              %next = add i64 %left, -2
              %again = icmp sgt i64 %next, 1
              br i1 %again, label %loop, label %out
            out:
              %first = phi i64 [ 0, %entry ], [ %more, %loop ]
              %second = phi i64 [ %n, %entry ], [ %next, %loop ]
              %result = add i64 %first, %second
              ret i64 %result
            }
            """, "enum { WRAPS = " + (build.optimize() ? 1 : 0) + " };\n" + """
            #define _GNU_SOURCE
            #include <execinfo.h>
            #include <signal.h>
            #include <stdlib.h>
            long fibonacci(long);
            static void *caller;
            static volatile int stopping;
            static greg_t atEntry, lowest;
            static void step(int signal, siginfo_t *info, void *context) {
              greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
              void *frames[32];
              if (stopping) registers[REG_EFL] &= ~0x100;
              int count = backtrace(frames, 32);
              while (count && frames[count - 1] != caller) count--;
              if (!count) exit(1);
              if (registers[REG_RIP] == (greg_t)fibonacci && !atEntry) lowest = atEntry = registers[REG_RSP];
              if (registers[REG_RSP] < lowest) lowest = registers[REG_RSP];
            }
            static __attribute__((noinline)) long stepped(long n) {
              caller = __builtin_return_address(0);
              atEntry = lowest = 0;
              __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() | 0x100);
              volatile long result = fibonacci(n);
              stopping = 1;
              stopping = 0;
              return result;
            }
            int main(void) {
              backtrace(&caller, 1);
              sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = step, .sa_flags = SA_SIGINFO}, 0);
              return stepped(6) != 8 || lowest == atEntry || stepped(1) != 1 || (WRAPS && lowest != atEntry);
            }
            """);
    }

    @Test
    void callsThatMustNotMergeKeepTheirOwnReturnAddresses() {
        Build.O2.passes("""
            declare void @report() nomerge
            define void @either(i1 %which) {
              br i1 %which, label %a, label %b
            a: call void @report()  ret void
            b: call void @report()  ret void
            }
            """, """
            void either(_Bool), *seen[2], **next = seen;
            void report(void) { *next++ = __builtin_return_address(0); }
            int main(void) { either(0); either(1); return seen[0] == seen[1]; }
            """);
    }
}
