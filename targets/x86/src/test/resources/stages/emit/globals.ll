; Data, a direct and an indirect reference to it, and a sibling call.
@local = internal global [2 x i32] [i32 1, i32 2]
@elsewhere = external global i32

declare i32 @g(ptr, i32)

define i32 @f() {
  %x = load i32, ptr @elsewhere
  %r = tail call i32 @g(ptr @local, i32 %x)
  ret i32 %r
}
