; An integer outlives a call in a callee-saved register, and a float in a stack slot.
define void @g() {
  ret void
}

define { i64, double } @f(i64 %x, double %y) {
  call void @g()
  %first = insertvalue { i64, double } poison, i64 %x, 0
  %both = insertvalue { i64, double } %first, double %y, 1
  ret { i64, double } %both
}

define i32 @main() {
  %r = call { i64, double } @f(i64 5, double 2.5)
  %real = extractvalue { i64, double } %r, 1
  %wrong = fcmp une double %real, 2.5
  %status = zext i1 %wrong to i32
  ret i32 %status
}
