; x86_fp80 arguments take 16-byte aligned stack slots, a pair returns in st0 and st1, and unused results are popped
; so that the x87 stack never overflows.

declare x86_fp80 @c_take(i64, i64, i64, i64, i64, i64, i64, x86_fp80, i64)

define { x86_fp80, x86_fp80 } @ir_pair(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g, x86_fp80 %x, x86_fp80 %y) {
  %s = fadd x86_fp80 %x, %y
  %t = fsub x86_fp80 %x, %y
  %r0 = insertvalue { x86_fp80, x86_fp80 } poison, x86_fp80 %s, 0
  %r1 = insertvalue { x86_fp80, x86_fp80 } %r0, x86_fp80 %t, 1
  ret { x86_fp80, x86_fp80 } %r1
}

define x86_fp80 @ir_ignore(x86_fp80 %x) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %unused = call x86_fp80 @c_take(i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 7, x86_fp80 %x, i64 %i)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 12
  br i1 %more, label %loop, label %exit
exit:
  %r = fadd x86_fp80 %x, %x
  ret x86_fp80 %r
}
