; for OP in add sub and or xor mul
define i32 @f(i32 %a, i32 %b) {
  %r = OP i32 %a, %b
  ret i32 %r
}

; for OP in add and xor
define i32 @f(i32 %a, i32 %b) {
  %small = OP i32 %a, -7
  %r = OP i32 %small, 74565
  ret i32 %r
}

; for OP in shl lshr ashr
define i32 @f(i32 %a, i32 %b) {
  %count = and i32 %b, 15
  %some = OP i32 %a, %count
  %r = OP i32 %some, 3
  ret i32 %r
}

; for OP in udiv srem
define i32 @f(i32 %a, i32 %b) {
  %divisor = or i32 %b, 2
  %r = OP i32 %a, %divisor
  ret i32 %r
}

; for OP in sext zext
define i32 @f(i32 %a, i32 %b) {
  %byte = trunc i32 %a to i8
  %r = OP i8 %byte to i32
  ret i32 %r
}

; for OP in eq ne slt sge ugt ule
define i32 @f(i32 %a, i32 %b) {
  %holds = icmp OP i32 %a, %b
  %r = zext i1 %holds to i32
  ret i32 %r
}

; for OP in add sub
define i32 @f(i32 %a, i32 %b) {
  %x = sext i32 %a to i64
  %y = zext i32 %b to i64
  %wide = OP i64 %x, %y
  %high = lshr i64 %wide, 24
  %r = trunc i64 %high to i32
  ret i32 %r
}
