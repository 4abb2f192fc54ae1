; The first load must stay above the second store. The last one folds into the addition.
; f(64, 5) = 14
define i32 @f(ptr %p, i32 %x) {
  store volatile i32 %x, ptr %p
  %old = load volatile i32, ptr %p
  store volatile i32 9, ptr %p
  %new = load i32, ptr %p
  %r = add i32 %old, %new
  ret i32 %r
}
