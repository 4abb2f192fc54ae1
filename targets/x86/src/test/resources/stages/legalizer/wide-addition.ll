; An addition wider than a register becomes a carry chain.
define i128 @f(i128 %a, i128 %b) {
  %r = add i128 %a, %b
  ret i128 %r
}
