; The jump to the next block goes.
define i32 @f(i1 %c, i32 %x) {
  br i1 %c, label %rare, label %usual, !prof !0
rare:
  %tripled = mul i32 %x, 3
  ret i32 %tripled
usual:
  ret i32 %x
}

define i32 @main() {
  %r = call i32 @f(i1 true, i32 5)
  %wrong = icmp ne i32 %r, 15
  %status = zext i1 %wrong to i32
  ret i32 %status
}

!0 = !{!"branch_weights", i32 1, i32 2000}
