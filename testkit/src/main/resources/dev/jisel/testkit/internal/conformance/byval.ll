; for OP in 1 6 40
define internal i32 @callee(i32 %x, ptr byval([OP x i32]) align 4 %copy, i32 %y) {
  %end = getelementptr i32, ptr %copy, i32 OP
  %last = getelementptr i32, ptr %end, i32 -1
  %z = load volatile i32, ptr %last
  store volatile i32 0, ptr %copy
  %t = sub i32 %x, %y
  %r = xor i32 %t, %z
  ret i32 %r
}
define i32 @f(i32 %a, i32 %b) {
  %words = alloca [OP x i32], align 4
OP* %p# = getelementptr i32, ptr %words, i32 #  %v# = add i32 %a, #  store i32 %v#, ptr %p#
  %x = call i32 @callee(i32 %b, ptr byval([OP x i32]) align 4 %words, i32 99)
  %y = load volatile i32, ptr %words
  %r = add i32 %x, %y
  ret i32 %r
}
