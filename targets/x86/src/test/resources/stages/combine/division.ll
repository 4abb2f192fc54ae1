; A division by a constant becomes a multiplication.
define i32 @f(i32 %x) {
  %r = udiv i32 %x, 10
  ret i32 %r
}
