; An aggregate is a register for each member, in phis too. This steps through Fibonacci's numbers.
; f(1, 10) = 89
define i64 @f(i64 %start, i64 %count) {
entry:
  %first = insertvalue { i64, i64 } zeroinitializer, i64 %start, 1
  br label %loop
loop:
  %pair = phi { i64, i64 } [ %first, %entry ], [ %next, %loop ]
  %i = phi i64 [ %count, %entry ], [ %left, %loop ]
  %a = extractvalue { i64, i64 } %pair, 0
  %b = extractvalue { i64, i64 } %pair, 1
  %sum = add i64 %a, %b
  %half = insertvalue { i64, i64 } poison, i64 %b, 0
  %next = insertvalue { i64, i64 } %half, i64 %sum, 1
  %left = sub i64 %i, 1
  %more = icmp ne i64 %left, 0
  br i1 %more, label %loop, label %done
done:
  ret i64 %sum
}
