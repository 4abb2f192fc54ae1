; Five words do not fit the return registers, so the result is demoted: the caller passes a hidden pointer, and the
; callee stores through it. The program exits with 42.

%five = type { i64, i64, i64, i64, i64 }

define %five @make(i64 %x) {
  %twice = shl i64 %x, 1
  %a = insertvalue %five { i64 0, i64 1, i64 2, i64 3, i64 0 }, i64 %x, 0
  %b = insertvalue %five %a, i64 %twice, 4
  ret %five %b
}

define i32 @main() {
  %r = call %five @make(i64 14)
  %first = extractvalue %five %r, 0
  %last = extractvalue %five %r, 4
  %sum = add i64 %first, %last
  %status = trunc i64 %sum to i32
  ret i32 %status
}
