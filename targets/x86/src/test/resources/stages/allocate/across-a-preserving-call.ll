; The callee preserves nearly all, so both values stay in the registers that they came in.
define preserve_allcc void @g() {
  ret void
}

define double @f(i64 %x, double %y) {
  call preserve_allcc void @g()
  %real = sitofp i64 %x to double
  %r = fadd double %real, %y
  ret double %r
}

define i32 @main() {
  %r = call double @f(i64 5, double 2.5)
  %wrong = fcmp une double %r, 7.5
  %status = zext i1 %wrong to i32
  ret i32 %status
}
