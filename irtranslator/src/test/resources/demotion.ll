; Three words do not fit two registers, so both sides use a hidden pointer, and the second argument moves to the stack.
; f(5, 7) = 2
define { i64, i8, i64 } @triple(i64 %a, i64 %b) {
  %first = insertvalue { i64, i8, i64 } { i64 0, i8 1, i64 0 }, i64 %a, 0
  %all = insertvalue { i64, i8, i64 } %first, i64 %b, 2
  ret { i64, i8, i64 } %all
}

define i64 @f(i64 %a, i64 %b) {
  %r = call { i64, i8, i64 } @triple(i64 %a, i64 %b)
  %x = extractvalue { i64, i8, i64 } %r, 0
  %y = extractvalue { i64, i8, i64 } %r, 2
  %difference = sub i64 %y, %x
  ret i64 %difference
}
