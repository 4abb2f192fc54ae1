; The type is legal and the operation is not, so a rotation becomes two shifts.
; f(-2147483647, 0) = 24
define i32 @f(i32 %a, i32 %unused) {
  %r = call i32 @llvm.fshl.i32(i32 %a, i32 %a, i32 4)
  ret i32 %r
}
