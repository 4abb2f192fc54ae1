define internal i32 @callee(i32 %x, i32 %y) {
  %r = sub i32 %x, %y
  ret i32 %r
}
define i32 @f(i32 %a, i32 %b) {
  %r = call i32 @callee(i32 %b, i32 %a)
  ret i32 %r
}

define internal i32 @callee(i32 %x) {
  %r = xor i32 %x, 255
  ret i32 %r
}
define i32 @f(i32 %a, i32 %b) {
  %r = tail call i32 @callee(i32 %b)
  ret i32 %r
}

@pointer = internal global ptr CODE @callee
define internal i32 @callee(i32 %x) CODE {
  %r = xor i32 %x, 255
  ret i32 %r
}
define i32 @f(i32 %a, i32 %b) {
  %callee = load volatile ptr CODE, ptr @pointer
  %x = call CODE i32 %callee(i32 %a)
  %r = add i32 %x, %b
  ret i32 %r
}

define i32 @f(i32 %a, i32 %b) {
  %last = icmp eq i32 %a, 0
  br i1 %last, label %done, label %again
again:
  %rest = lshr i32 %a, 4
  %x = call i32 @f(i32 %rest, i32 %b)
  %r = sub i32 %a, %x
  ret i32 %r
done:
  ret i32 %b
}

define internal i32 @callee(
12*   i32 %x#,
  i32 %sum0) {
12* %sum#+ = sub i32 %x#, %sum#
  ret i32 %sum12
}
define i32 @f(i32 %a, i32 %b) {
12* %x# = lshr i32 %a, #
  %r = call i32 @callee(
12*   i32 %x#,
    i32 %b)
  ret i32 %r
}
