; The address and the load fold into the addition.
define i32 @f(ptr %p, i64 %i, i32 %x) {
  %at = getelementptr [8 x i32], ptr %p, i64 1, i64 %i
  %y = load i32, ptr %at
  %r = add i32 %x, %y
  ret i32 %r
}
