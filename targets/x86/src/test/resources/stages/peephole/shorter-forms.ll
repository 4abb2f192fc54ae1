; A move and an addition become one lea.
define i64 @f(i64 %a, i64 %b) {
  %r = add i64 %a, %b
  ret i64 %r
}

define i32 @main() {
  %r = call i64 @f(i64 40, i64 2)
  %wrong = icmp ne i64 %r, 42
  %status = zext i1 %wrong to i32
  ret i32 %status
}
