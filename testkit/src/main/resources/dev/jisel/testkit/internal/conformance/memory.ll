define i32 @f(i32 %a, i32 %b) {
  %p = alloca i32
  store volatile i32 %a, ptr %p
  %r = load volatile i32, ptr %p
  ret i32 %r
}

@g = internal global i32 77
define i32 @f(i32 %a, i32 %b) {
  %r = load volatile i32, ptr @g
  store volatile i32 %a, ptr @g
  ret i32 %r
}

; for OP in i8 i16
define i32 @f(i32 %a, i32 %b) {
  %p = alloca i32
  store volatile i32 %a, ptr %p
  %second = getelementptr OP, ptr %p, i32 1
  %part = trunc i32 %b to OP
  store volatile OP %part, ptr %second
  %r = load volatile i32, ptr %p
  ret i32 %r
}

; for OP in sext zext
define i32 @f(i32 %a, i32 %b) {
  %p = alloca i32
  store volatile i32 %a, ptr %p
  %byte = load volatile i8, ptr %p
  %half = load volatile i16, ptr %p
  %x = OP i8 %byte to i32
  %y = OP i16 %half to i32
  %r = add i32 %x, %y
  ret i32 %r
}

@table = internal constant [4 x i32] [i32 11, i32 -22, i32 3300, i32 440000]
define i32 @f(i32 %a, i32 %b) {
  %index = and i32 %a, 3
  %p = getelementptr i32, ptr @table, i32 %index
  %r = load i32, ptr %p
  ret i32 %r
}

@g = internal global [2 x i32] [i32 5, i32 6]
@pointer = internal global ptr getelementptr (i32, ptr @g, i32 1)
define i32 @f(i32 %a, i32 %b) {
  %p = load volatile ptr, ptr @pointer
  %r = load i32, ptr %p
  ret i32 %r
}
