; Both arms end alike, and share those instructions.
define i32 @f(i1 %c, ptr %p) {
  br i1 %c, label %left, label %right
left:
  store volatile i32 1, ptr %p
  store volatile i32 3, ptr %p
  ret i32 4
right:
  store volatile i32 2, ptr %p
  store volatile i32 3, ptr %p
  ret i32 4
}

@cell = internal global i32 0

define i32 @main() {
  %r = call i32 @f(i1 true, ptr @cell)
  %wrong = icmp ne i32 %r, 4
  %status = zext i1 %wrong to i32
  ret i32 %status
}
