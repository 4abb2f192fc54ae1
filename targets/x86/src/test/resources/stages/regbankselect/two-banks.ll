; The type decides the bank.
define double @f(i64 %x, double %y) {
  %bits = bitcast i64 %x to double
  %r = fadd double %bits, %y
  ret double %r
}

define i32 @main() {
  %r = call double @f(i64 4607182418800017408, double 2.0)
  %wrong = fcmp une double %r, 3.0
  %status = zext i1 %wrong to i32
  ret i32 %status
}
