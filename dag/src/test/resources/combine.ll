; Equal nodes are one, and a product with a power of two becomes a shift.
; f(3, 4) = 63
define i32 @f(i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  %again = add i32 %a, %b
  %scaled = mul i32 %sum, 8
  %r = or i32 %scaled, %again
  ret i32 %r
}
