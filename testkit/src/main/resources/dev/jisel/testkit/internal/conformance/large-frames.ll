; for OP in 75 1300 10000 300000
define internal i32 @callee(ptr %p) {
  %own = alloca i32
  store volatile i32 -1, ptr %own
  %r = load volatile i32, ptr %p
  ret i32 %r
}
define i32 @f(i32 %a, i32 %b) {
  %words = alloca [OP x i32]
  %end = getelementptr i32, ptr %words, i32 OP
  %last = getelementptr i32, ptr %end, i32 -1
  store volatile i32 %a, ptr %words
  store volatile i32 %b, ptr %last
  %x = call i32 @callee(ptr %last)
  %y = load volatile i32, ptr %words
  %r = sub i32 %x, %y
  ret i32 %r
}

define i32 @f(i32 %a, i32 %b) {
  %p = alloca i32, align 64
  store volatile i32 %a, ptr %p, align 64
  %address = ptrtoint ptr %p to i32
  %excess = and i32 %address, 63
  %x = load volatile i32, ptr %p
  %r = add i32 %x, %excess
  ret i32 %r
}
; as
define i32 @f(i32 %a, i32 %b) {
  ret i32 %a
}

define internal i32 @callee(ptr %p) {
  %own = alloca i32
  store volatile i32 -1, ptr %own
  %r = load volatile i32, ptr %p
  ret i32 %r
}
define i32 @f(i32 %a, i32 %b) {
  %fixed = alloca i32
  store volatile i32 %b, ptr %fixed
  %some = and i32 %a, 63
  %count = add i32 %some, 1
  %words = alloca i32, i32 %count
  store volatile i32 %a, ptr %words
  %x = call i32 @callee(ptr %words)
  %y = load volatile i32, ptr %fixed
  %r = sub i32 %x, %y
  ret i32 %r
}
