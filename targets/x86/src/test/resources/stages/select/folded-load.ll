; The address and the load fold into the addition.
define i32 @f(ptr %p, i64 %i, i32 %x) {
  %at = getelementptr [8 x i32], ptr %p, i64 1, i64 %i
  %y = load i32, ptr %at
  %r = add i32 %x, %y
  ret i32 %r
}

@numbers = internal global [10 x i32] [i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9]

define i32 @main() {
  %r = call i32 @f(ptr @numbers, i64 1, i32 30)
  %wrong = icmp ne i32 %r, 39
  %status = zext i1 %wrong to i32
  ret i32 %status
}
