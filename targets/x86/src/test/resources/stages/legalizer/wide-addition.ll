; An addition wider than a register becomes a carry chain.
define i128 @f(i128 %a, i128 %b) {
  %r = add i128 %a, %b
  ret i128 %r
}

define i32 @main() {
  %r = call i128 @f(i128 18446744073709551615, i128 1)
  %wrong = icmp ne i128 %r, 18446744073709551616
  %status = zext i1 %wrong to i32
  ret i32 %status
}
