; An over-aligned object needs a frame pointer and a realigned stack.
declare void @g(ptr)

define void @f() {
  %buffer = alloca [8 x i8], align 64
  call void @g(ptr %buffer)
  ret void
}
