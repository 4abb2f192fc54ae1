; A 64-bit sum is expanded into words with a carry.
; f(-1, 1) = 1
; f(5, 6) = 0
define i32 @f(i32 %a, i32 %b) {
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %sum = add i64 %x, %y
  %high = lshr i64 %sum, 32
  %r = trunc i64 %high to i32
  ret i32 %r
}
