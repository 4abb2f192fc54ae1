; The patch point gets its call, and is padded to its 16 bytes.
define internal i64 @g() {
  ret i64 6
}

define i64 @f() {
  %r = call i64 (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.i64(i64 1, i32 16, ptr @g, i32 0)
  ret i64 %r
}

define i32 @main() {
  %r = call i64 @f()
  %wrong = icmp ne i64 %r, 6
  %status = zext i1 %wrong to i32
  ret i32 %status
}
