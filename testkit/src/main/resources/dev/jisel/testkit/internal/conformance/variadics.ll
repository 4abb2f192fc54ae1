declare void @llvm.va_start.p0(ptr)
define internal i32 @callee(i32 %x, ...) {
  %list = alloca [64 x i8], align 16
  call void @llvm.va_start.p0(ptr %list)
  %y = va_arg ptr %list, i32
  %r = sub i32 %x, %y
  ret i32 %r
}
define i32 @f(i32 %a, i32 %b) {
  %r = call i32 (i32, ...) @callee(i32 %a, i32 %b)
  ret i32 %r
}
; as
define i32 @f(i32 %a, i32 %b) {
  %r = sub i32 %a, %b
  ret i32 %r
}

; for OP in i64 double
declare void @llvm.va_start.p0(ptr)
define internal i32 @callee(i32 %sum0, ...) {
  %list = alloca [64 x i8], align 16
  call void @llvm.va_start.p0(ptr %list)
10* %x# = va_arg ptr %list, i32  %y# = va_arg ptr %list, OP  %bits# = bitcast OP %y# to i64  %high# = lshr i64 %bits#, 20  %z# = trunc i64 %high# to i32  %t# = add i32 %x#, %z#  %sum#+ = sub i32 %t#, %sum#
  ret i32 %sum10
}
define i32 @f(i32 %a, i32 %b) {
10* %x# = lshr i32 %b, #  %wide# = zext i32 %x# to i64  %bits# = shl i64 %wide#, 20  %y# = bitcast i64 %bits# to OP
  %r = call i32 (i32, ...) @callee(i32 %a
10*   , i32 %x#, OP %y#
  )
  ret i32 %r
}
; as
define i32 @f(i32 %sum0, i32 %b) {
10* %x# = lshr i32 %b, #  %t# = add i32 %x#, %x#  %sum#+ = sub i32 %t#, %sum#
  ret i32 %sum10
}
