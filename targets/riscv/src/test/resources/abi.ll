; Calls in both directions whose placement differs between the ABIs, and operations that go to libgcc without M, F or D.

declare double @c_mix(float, i64, double, i32, float, double, i64, double, float, double, double, double, float, i64)
declare double @c_sum(i32, ...)
declare void @c_fill(ptr, i32)

define double @ir_mix(float %a, i64 %b, double %c, i32 signext %d, float %e, double %f, i64 %g, double %h, float %i, double %j, double %k, double %l, float %m, i64 %n) {
  %product = fmul float %a, %e
  %quotient = sdiv i64 %g, %b
  %difference = fsub double %l, %c
  %wide = sext i32 %d to i64
  %scaled = mul i64 %n, %wide
  %r = call double @c_mix(float %m, i64 %scaled, double %k, i32 signext %d, float %i, double %j, i64 %quotient, double %h, float %product, double %f, double %difference, double %c, float %a, i64 %g)
  ret double %r
}

define double @ir_variadic(double %x, i64 %y) {
  %r = call double (i32, ...) @c_sum(i32 signext 3, double %x, i64 %y, double 0.25, i64 5, double %x, i64 -7)
  ret double %r
}

; On RV32 the result of this libcall is demoted, and its arguments go by reference.
define double @ir_quad(double %x, i32 signext %n) {
  %a = fpext double %x to fp128
  %b = uitofp i32 %n to fp128
  %c = fmul fp128 %a, %b
  %r = fptrunc fp128 %c to double
  ret double %r
}

; A frame beyond 12-bit offsets that is realigned and dynamic as well.
define signext i32 @ir_frame(i32 signext %n) {
  %near = alloca [5000 x i8], align 64
  %far = alloca [70000 x i8], align 4
  %dynamic = alloca i8, i32 %n
  call void @c_fill(ptr %near, i32 signext 5000)
  call void @c_fill(ptr %far, i32 signext 70000)
  call void @c_fill(ptr %dynamic, i32 signext %n)
  %pa = getelementptr i8, ptr %near, i32 4999
  %a = load i8, ptr %pa
  %b = load i8, ptr %far
  %c = load i8, ptr %dynamic
  %ab = add i8 %a, %b
  %abc = add i8 %ab, %c
  %sum = zext i8 %abc to i32
  %address = ptrtoint ptr %near to i32
  %misalignment = and i32 %address, 63
  %r = add i32 %sum, %misalignment
  ret i32 %r
}
