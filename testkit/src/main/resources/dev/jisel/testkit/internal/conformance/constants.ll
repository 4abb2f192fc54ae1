define i32 @f(i32 %a, i32 %b) {
  ret i32 42
}

define i32 @f(i32 %a, i32 %b) {
  ret i32 -1
}

define i32 @f(i32 %a, i32 %b) {
  ret i32 305420287
}

define i32 @f(i32 %a, i32 %b) {
  ret i32 %b
}
