package dev.jisel.jit;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.invoke.MethodType.methodType;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jisel.codegen.CompileException;
import dev.jisel.testkit.Workspace;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Calls in both directions, and where symbols come from. */
class JitTest extends WithJit {
    @Test
    void eachTypeCrossesWithItsExtension() throws Throwable {
        JitModule module = load("""
                define i64 @sum(i1 zeroext %a, i1 signext %b, i8 zeroext %c, i8 signext %d, i16 zeroext %e, i16 %f, i32 %g, float %h, double %i, ptr %j) {
                  %a1 = zext i1 %a to i64   %b1 = sext i1 %b to i64   %c1 = zext i8 %c to i64   %d1 = sext i8 %d to i64
                  %e1 = zext i16 %e to i64  %f1 = sext i16 %f to i64  %g1 = sext i32 %g to i64
                  %h1 = fptosi float %h to i64  %i1 = fptosi double %i to i64  %j1 = load i64, ptr %j
                  %1 = add i64 %a1, %b1  %2 = add i64 %1, %c1  %3 = add i64 %2, %d1  %4 = add i64 %3, %e1  %5 = add i64 %4, %f1
                  %6 = add i64 %5, %g1   %7 = add i64 %6, %h1  %8 = add i64 %7, %i1  %9 = add i64 %8, %j1
                  ret i64 %9
                }
                @"größe" = alias i1 (i32), ptr @odd
                define i1 @odd(i32 %a) { %odd = trunc i32 %a to i1  ret i1 %odd }
                """);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment cell = arena.allocateFrom(JAVA_LONG, 1L << 40);
            assertThat((long) module.function("sum")
                            .invokeExact(true, true, (byte) -1, (byte) -2, (short) -1, (short) -3, -4, 5f, 6d, cell))
                    .isEqualTo(255 - 2 + 65535 - 3 - 4 + 5 + 6 + (1L << 40));
        }
        assertThat((boolean) module.function("größe").invokeExact(6)).isFalse();
        assertThat((boolean) module.function("größe").invokeExact(7)).isTrue();
    }

    @Test
    void whatJavaCannotCallIsRefused() throws CompileException {
        JitModule module = load("""
                @v = global i32 0
                define i128 @wide() { ret i128 0 }
                define void @many(...) { ret void }
                define fastcc void @fast() { ret void }
                define void @copied(ptr byval(i64) %p) { ret void }
                """);
        assertThatThrownBy(() -> module.function("wide"))
                .hasMessage("@wide cannot be called from Java: Java has no type for i128");
        assertThatThrownBy(() -> module.function("many")).hasMessageEndingWith("it is variadic");
        assertThatThrownBy(() -> module.function("fast")).hasMessageEndingWith("it is fastcc");
        assertThatThrownBy(() -> module.function("copied")).hasMessageEndingWith("byval");
        assertThatThrownBy(() -> module.function("v")).hasMessageEndingWith("it is no function");
        assertThatThrownBy(() -> module.function("none")).hasMessageContaining("@none");
        assertThatThrownBy(() -> load("target triple = \"avr\"")).isInstanceOf(CompileException.class);
    }

    @Test
    void symbolsComeFromModulesJavaLibrariesAndC() throws Throwable {
        try (Workspace work = new Workspace()) {
            work.run("gcc", "-shared", "-fPIC", work.write("a.c", "long from_library = 300;"), "-o", "a.so");
            jit.addLibrary(work.path("a.so").toString());
        }
        jit.define(
                "from_java",
                MethodHandles.lookup().findStatic(Math.class, "negateExact", methodType(long.class, long.class)));
        load("define i64 @from_module() { ret i64 0 }");
        load("define i64 @from_module() { ret i64 1 }");
        JitModule user = load("""
                @from_library = external dso_local global i64
                declare i64 @from_module()  declare i64 @from_java(i64)  declare dso_local i64 @labs(i64)  declare extern_weak void @absent()
                @table = constant ptr @labs
                define i64 @f() {
                  %a = call i64 @from_module()
                  %b = call i64 @from_java(i64 -20)
                  %c = load i64, ptr @from_library
                  %labs = load volatile ptr, ptr @table
                  %d = call i64 %labs(i64 -4000)
                  %same = icmp eq ptr %labs, @labs
                  %e = select i1 %same, i64 ptrtoint (ptr @absent to i64), i64 -1
                  %1 = add i64 %a, %b  %2 = add i64 %1, %c  %3 = add i64 %2, %d  %4 = add i64 %3, %e
                  ret i64 %4
                }
                """);
        assertThat((long) user.function("f").invokeExact()).isEqualTo(4321);
    }

    @Test
    void whatIsMissingOrUnfitIsNamed() {
        assertThatThrownBy(() -> load(
                        "declare void @gone() @lost = external global i8 @t = global [2 x ptr] [ptr @gone, ptr @lost]"))
                .isInstanceOf(LinkException.class)
                .hasMessage("undefined symbols 'gone', 'lost'");
        assertThatThrownBy(() -> jit.addLibrary("libnone.so"))
                .isInstanceOf(LinkException.class)
                .hasMessageContaining("libnone.so");
        jit.define("seven", MethodHandles.constant(int.class, 7));
        assertThatThrownBy(() -> load("declare i64 @seven() @t = global ptr @seven"))
                .hasMessage("the Java method 'seven' cannot be called: the module declares it as ()long, not as ()int");
        assertThatThrownBy(() -> load("@t = thread_local(localexec) global i8 0 define ptr @f() { ret ptr @t }"))
                .hasMessageContaining("'t' needs the general-dynamic model");
    }

    @Test
    void anExceptionOfAJavaMethodComesOutOfTheCall() throws Throwable {
        jit.define(
                "fail",
                MethodHandles.throwException(int.class, IOException.class).bindTo(new IOException("thrown")));
        jit.define("nothing", MethodHandles.constant(MemorySegment.class, null));
        JitModule module = load("""
                declare i32 @fail()  declare ptr @nothing()
                define i32 @f(i1 %fails) { br i1 %fails, label %a, label %b  a: %r = call i32 @fail()  ret i32 %r  b: ret i32 5 }
                define ptr @g() { %r = call ptr @nothing()  ret ptr %r }
                """);
        assertThatThrownBy(() -> module.function("f").invoke(true)).isInstanceOf(IOException.class);
        assertThatThrownBy(() -> module.function("g").invoke()).isInstanceOf(NullPointerException.class);
        assertThat((int) module.function("f").invokeExact(false)).isEqualTo(5);
    }

    @Test
    void dataOfEveryKindIsLaidOut() throws Throwable {
        load("@once = linkonce_odr dso_local global i32 1");
        JitModule module = load("""
                @once = linkonce_odr dso_local global i32 2
                @aligned = global i32 3, align 65536
                @tentative = common global [9 x i32] zeroinitializer
                @fixed = constant i32 4
                @a = global i32 10, section "list"
                @b = global i32 20, section "list"
                @__start_list = external hidden global i32
                @__stop_list = external hidden global i32
                @chosen = ifunc i32 (), ptr @choose
                define internal ptr @choose() { ret ptr @length }
                define private i32 @length() { ret i32 trunc (i64 sub (i64 ptrtoint (ptr @__stop_list to i64), i64 ptrtoint (ptr @__start_list to i64)) to i32) }
                define i32 @f() { %a = load i32, ptr @once  %b = call i32 @chosen()  %c = add i32 %a, %b  ret i32 %c }
                """);
        assertThat((int) module.function("f").invokeExact()).isEqualTo(1 + 8);
        assertThat(module.address("aligned").address() % 65536).isZero();
        assertThat(module.address("tentative").fill((byte) 1).toArray(JAVA_INT)).hasSize(9);
        assertThat(module.address("aligned").get(JAVA_INT, 0)).isEqualTo(3);
        assertThat(module.address("fixed").isReadOnly()).isTrue();
    }

    @Test
    void eachThreadHasItsOwnThreadLocalVariables() throws Throwable {
        load("@zero = thread_local global i64 0, align 256  @pad = thread_local global i8 1");
        MethodHandle next = load("""
                @other = private thread_local global i64 7
                @start = private thread_local global i64 40
                @zero = external thread_local global i64
                define i64 @next() {
                  %a = atomicrmw add ptr @start, i64 1 monotonic
                  %b = atomicrmw add ptr @zero, i64 100 monotonic
                  %low = and i64 ptrtoint (ptr @zero to i64), 255
                  %c = add i64 %a, %b  %d = add i64 %c, %low
                  ret i64 %d
                }
                """).function("next");
        assertThat(call(next)).isEqualTo(40L);
        assertThat(CompletableFuture.supplyAsync(() -> call(next)).get()).isEqualTo(40L);
        assertThat(call(next)).isEqualTo(141L);
    }

    @Test
    void constructorsExceptionsAndDestructorsOfCxxWorkAcrossModules() throws Throwable {
        define("note", methodType(void.class, long.class), arguments -> events.add(arguments[0]));
        String head = "#include <stdexcept>\n#include <cstdlib>\nextern \"C\" void note(long); void raise(long);\n";
        JitModule thrower = jit.load("a", cxx(head + """
                struct Noted { long n; ~Noted() { note(n); } };
                void raise(long n) { Noted local{n}; throw std::out_of_range("7"); }
                """));
        JitModule catcher = jit.load("b", cxx(head + """
                struct Global { Global() { note(2); atexit([] { note(9); }); } ~Global() { note(8); } } global;
                __attribute__((constructor(200))) void early() { note(1); }
                __attribute__((destructor)) void late() { note(10); }
                extern "C" long attempt() { try { raise(3); } catch (std::exception &e) { return atol(e.what()); } return 0; }
                """));
        events.add(call(catcher.function("attempt")));
        thrower.close();
        catcher.close();
        assertThat(events).containsExactly(1L, 2L, 3L, 7L, 8L, 9L, 10L);
    }
}
