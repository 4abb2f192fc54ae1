; An integer outlives a call in a callee-saved register, and a float in a stack slot.
declare void @g()

define { i64, double } @f(i64 %x, double %y) {
  call void @g()
  %first = insertvalue { i64, double } poison, i64 %x, 0
  %both = insertvalue { i64, double } %first, double %y, 1
  ret { i64, double } %both
}
