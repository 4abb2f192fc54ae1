; The type decides the bank.
define double @f(i64 %x, double %y) {
  %bits = bitcast i64 %x to double
  %r = fadd double %bits, %y
  ret double %r
}
