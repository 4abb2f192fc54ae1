; An over-aligned object needs a frame pointer and a realigned stack.
@seen = internal global i64 1

define void @g(ptr %p) {
  store ptr %p, ptr @seen
  ret void
}

define void @f() {
  %buffer = alloca [8 x i8], align 64
  call void @g(ptr %buffer)
  ret void
}

define i32 @main() {
  call void @f()
  %address = load i64, ptr @seen
  %low = and i64 %address, 63
  %wrong = icmp ne i64 %low, 0
  %status = zext i1 %wrong to i32
  ret i32 %status
}
