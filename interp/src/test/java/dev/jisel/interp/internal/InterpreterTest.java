package dev.jisel.interp.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.ir.DataLayout;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.IRParser;
import dev.jisel.ir.Source;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each row is the body of a function that returns {@code i8 %r}, and what a run gives. */
class InterpreterTest {
    private static String run(String body) {
        IRModule module =
                IRParser.parse(new Source("test.ll", """
            define i8 @f() {
              %a = alloca [4 x i8], align 4
              %b = alloca ptr
              BODY
              ret i8 %r
            }
            @text = constant [3 x i8] c"abc"
            @link = global ptr getelementptr (i8, ptr @text, i64 1)
            define i8 @spoil(ptr byval(i8) %p) { store i8 9, ptr %p  ret i8 1 }
            define ptr @dangling() { %p = alloca i8  ret ptr %p }
            declare i8 @outside(i8)
            define i8 @second(...) {
              %list = alloca [3 x ptr]  %copy = alloca [3 x ptr]
              call void @llvm.va_start.p0(ptr %list)  va_arg ptr %list, i32
              call void @llvm.va_copy.p0(ptr %copy, ptr %list)  va_arg ptr %list, i8
              %r = va_arg ptr %copy, i8  ret i8 %r
            }
            define i8 @peek(...) {
              %list = alloca ptr  call void @llvm.va_start.p0(ptr %list)
              %p = load ptr, ptr %list  %r = load i8, ptr %p  ret i8 %r
            }
            """.replace("BODY", body).getBytes(StandardCharsets.UTF_8)));
        Interpreter interpreter = new Interpreter(
                new DataLayout(""), (caller, callee, call, arguments) -> arguments.get(0), 1000, new HashMap<>());
        try {
            return interpreter.call(module.functions().get(0), List.of()).toString();
        } catch (Inconclusive end) {
            return end.kind() + ": " + end.getMessage();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        %r = add i8 127, 1                                                   | 0x80
        %r = add nsw i8 127, 1                                               | poison
        %r = shl nuw i8 3, 7                                                 | poison
        %r = ashr exact i8 -8, 2                                             | 0xfe
        %r = lshr i8 1, 8                                                    | poison
        %r = srem i8 -7, 2                                                   | 0xff
        %r = sdiv i8 -128, -1                                                | UNDEFINED: a signed division that overflows
        %r = and i8 undef, 15                                                | 0x0 (any bits in 0xf)
        %r = freeze i8 poison                                                | 0x0 (any bits in 0xff)
        %r = select i1 true, i8 1, i8 poison                                 | 0x1
        %r = fptosi float 128.0 to i8                                        | poison
        %r = bitcast <2 x i4> <i4 1, i4 2> to i8                             | 0x21
        %r = call i8 @llvm.fshl.i8(i8 1, i8 128, i8 9)                       | 0x3
        %r = call i8 @llvm.sadd.sat.i8(i8 100, i8 100)                       | 0x7f
        %r = call i8 @llvm.vector.reduce.smax.v2i8(<2 x i8> <i8 -1, i8 3>)   | 0x3
        %r = call i8 (...) @second(i32 1, i8 7)                              | 0x7
        %r = call i8 (...) @second(float 1.0, i8 7)                          | UNSPECIFIED: a va_arg of another type than was passed
        %r = call i8 (...) @peek(i8 7)                                       | UNSUPPORTED: a look into a va_list
        %r = call i8 asm "", "=r,0"(i8 4)                                    | 0x4
        %r = call i8 asm "", "=r,r"(i8 4)                                    | UNSUPPORTED: inline assembly
        %r = call i8 @llvm.abs.i8(i8 undef, i1 false)                        | 0x0 (any bits in 0xff)
        %r = call i8 @llvm.abs.i8(i8 undef, i1 true)                         | poison
        %r = call i8 @outside(i8 5)                                          | 0x5
        br i1 poison, label %x, label %x  x: %r = add i8 0, 0                | UNDEFINED: a branch on poison
        br label %x  x: br label %x  y: %r = add i8 0, 0                     | LIMIT: too many steps
        %p = load ptr, ptr @link  %r = load i8, ptr %p                       | 0x62
        store i8 1, ptr @text  %r = add i8 0, 0                              | UNDEFINED: a store to a constant
        store i1 true, ptr %a  %r = load i8, ptr %a                          | 0x1 (any bits in 0xfe)
        %p = getelementptr i8, ptr %a, i64 4  %r = load i8, ptr %p           | UNDEFINED: an access outside its object
        %p = call ptr @dangling()  %r = load i8, ptr %p                      | UNDEFINED: an access of an object outside its lifetime
        %r = ptrtoint ptr %a to i8                                           | 0x0 (any bits in 0xfc)
        %c = icmp eq ptr %a, %b  %r = zext i1 %c to i8                       | 0x0
        %c = icmp ult ptr %a, %b  %r = zext i1 %c to i8                      | 0x0 (any bits in 0x1)
        store i8 2, ptr %a  call i8 @spoil(ptr byval(i8) %a)  %r = load i8, ptr %a | 0x2
        store i8 2, ptr %a  atomicrmw nand ptr %a, i8 3 seq_cst  %r = load i8, ptr %a | 0xfd
        call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr @link, i64 8, i1 false)  %p = load ptr, ptr %b  %r = load i8, ptr %p | 0x62
        store ptr %a, ptr %b  store i8 0, ptr %b  %p = load ptr, ptr %b  %r = load i8, ptr %p | UNSPECIFIED: an access through a value that IR leaves open
        """)
    void gives(String body, String outcome) {
        assertThat(run(body)).isEqualTo(outcome);
    }
}
