; Microsoft's convention preserves registers that the call in System V's overwrites.
define void @g() {
  ret void
}

define win64cc i64 @f(i64 %x) {
  call void @g()
  ret i64 %x
}

define i32 @main() {
  %r = call win64cc i64 @f(i64 9)
  %wrong = icmp ne i64 %r, 9
  %status = zext i1 %wrong to i32
  ret i32 %status
}
