; A result too large for registers is stored through a hidden pointer.
define { i64, i64, i64, i64 } @f(i64 %x) {
  %r = insertvalue { i64, i64, i64, i64 } zeroinitializer, i64 %x, 3
  ret { i64, i64, i64, i64 } %r
}
