; A result too large for registers is stored through a hidden pointer.
define { i64, i64, i64, i64 } @f(i64 %x) {
  %r = insertvalue { i64, i64, i64, i64 } zeroinitializer, i64 %x, 3
  ret { i64, i64, i64, i64 } %r
}

define i32 @main() {
  %r = call { i64, i64, i64, i64 } @f(i64 7)
  %last = extractvalue { i64, i64, i64, i64 } %r, 3
  %wrong = icmp ne i64 %last, 7
  %status = zext i1 %wrong to i32
  ret i32 %status
}
