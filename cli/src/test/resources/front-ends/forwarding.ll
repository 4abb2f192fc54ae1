; What only IR can say: va_arg, and musttail calls with variadic, byval and indirect arguments and a demoted result.
@format = private constant [32 x i8] c"%ld %ld %ld %g %ld %ld %ld %ld\0A\00"
declare i32 @printf(ptr, ...)

define i64 @total(i32 %count, ...) {
entry:
  %list = alloca [4 x i64]
  call void @llvm.va_start(ptr %list)
  br label %loop
loop:
  %left = phi i32 [%count, %entry], [%fewer, %loop]
  %sum = phi i64 [0, %entry], [%more, %loop]
  %narrow = va_arg ptr %list, i32
  %real = va_arg ptr %list, double
  %wide = va_arg ptr %list, i128
  %a = sext i32 %narrow to i64
  %b = fptosi double %real to i64
  %high = lshr i128 %wide, 60
  %c = trunc i128 %high to i64
  %ab = mul i64 %a, %b
  %abc = add i64 %ab, %c
  %scaled = mul i64 %sum, 100
  %more = add i64 %scaled, %abc
  %fewer = sub i32 %left, 1
  %again = icmp ne i32 %fewer, 0
  br i1 %again, label %loop, label %done
done:
  ret i64 %more
}

define i64 @thunk(i32 %count, ...) {
  call i32 (ptr, ...) @printf(ptr @format, i64 1, i64 2, i64 3, double 4.5, i64 5, i64 6, i64 7, i64 8)
  %more = add i32 %count, 1
  %result = musttail call i64 (i32, ...) @total(i32 %more, ...)
  ret i64 %result
}

define [5 x i64] @swap(i64 %n, ptr byval([3 x i64]) %a, ptr byval([3 x i64]) %b, i256 %c, i256 %d) {
  %stop = icmp eq i64 %n, 0
  br i1 %stop, label %done, label %again
again:
  %fewer = sub i64 %n, 1
  %result = musttail call [5 x i64] @swap(i64 %fewer, ptr byval([3 x i64]) %b, ptr byval([3 x i64]) %a, i256 %d, i256 %c)
  ret [5 x i64] %result
done:
  %last = getelementptr i64, ptr %a, i64 2
  %x = load i64, ptr %last
  %y = load i64, ptr %b
  %top = lshr i256 %c, 192
  %z = trunc i256 %top to i64
  %r0 = insertvalue [5 x i64] zeroinitializer, i64 %x, 0
  %r1 = insertvalue [5 x i64] %r0, i64 %y, 3
  %r2 = insertvalue [5 x i64] %r1, i64 %z, 4
  ret [5 x i64] %r2
}

@first = constant [3 x i64] [i64 1, i64 2, i64 3]
@second = constant [3 x i64] [i64 4, i64 5, i64 6]

define i32 @main() {
  %sum = call i64 (i32, ...) @thunk(i32 3, i32 1, double 2.0, i128 u0x10000000000000000, i32 3, double 4.0, i128 0, i32 -1, double 6.0, i128 u0x20000000000000000, i32 7, double 8.0, i128 u0x1000000000000000)
  %high = shl i256 9, 192
  %r = call [5 x i64] @swap(i64 3000001, ptr byval([3 x i64]) @first, ptr byval([3 x i64]) @second, i256 1, i256 %high)
  %x = extractvalue [5 x i64] %r, 0
  %y = extractvalue [5 x i64] %r, 3
  %z = extractvalue [5 x i64] %r, 4
  call i32 (ptr, ...) @printf(ptr @format, i64 %sum, i64 %x, i64 %y, double 0.0, i64 %z, i64 0, i64 0, i64 0)
  ret i32 0
}
