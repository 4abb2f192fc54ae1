; Variadic calls and definitions, with more integers and more floats than there are registers.
@format = private constant [53 x i8] c"%d %g %ld %g %d %g %d %g %d %g %g %g %g %g %Lg %d %g\00"

declare i32 @vsprintf(ptr, ptr, ptr)

define i32 @calls(ptr %out, ptr %print) {
  %n = call i32 (ptr, ptr, ...) %print(ptr %out, ptr @format, i32 1, double 2.0, i64 3, double 4.0, i32 5, double 6.0,
      i32 7, double 8.0, i32 9, double 10.0, double 11.0, double 12.0, double 13.0, double 14.0,
      x86_fp80 0xK4002F000000000000000, i32 16, double 17.0)
  ret i32 %n
}

; Prints twice, the second time from a copy of the list.
define i32 @forwards(ptr %out, ptr %format, ...) {
  %list = alloca [24 x i8], align 16
  %copy = alloca [24 x i8], align 16
  call void @llvm.va_start.p0(ptr %list)
  call void @llvm.va_copy.p0(ptr %copy, ptr %list)
  call i32 @vsprintf(ptr %out, ptr %format, ptr %list)
  %n = call i32 @vsprintf(ptr %out, ptr %format, ptr %copy)
  call void @llvm.va_end.p0(ptr %copy)
  call void @llvm.va_end.p0(ptr %list)
  ret i32 %n
}

define i32 @many_named(ptr %out, double, i64, i64, i64, i64, i64, ptr %format, ...) {
  %list = alloca [24 x i8], align 16
  call void @llvm.va_start.p0(ptr %list)
  %n = call i32 @vsprintf(ptr %out, ptr %format, ptr %list)
  ret i32 %n
}
