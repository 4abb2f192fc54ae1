; A division by a constant becomes a multiplication.
define i32 @f(i32 %x) {
  %r = udiv i32 %x, 10
  ret i32 %r
}

define i32 @main() {
  %r = call i32 @f(i32 -1)
  %wrong = icmp ne i32 %r, 429496729
  %status = zext i1 %wrong to i32
  ret i32 %status
}
