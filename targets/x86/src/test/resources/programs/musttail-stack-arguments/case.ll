; musttail calls that rotate ten arguments through registers and incoming stack slots: no slot is overwritten
; before it is read, and two million rounds use no stack.

declare i64 @c_finish(i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64)

define i64 @ir_rotate(i64 %n, i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g, i64 %h, i64 %i, i64 %j) {
entry:
  %done = icmp eq i64 %n, 0
  br i1 %done, label %finish, label %again
again:
  %m = sub i64 %n, 1
  %r = musttail call i64 @ir_rotate(i64 %m, i64 %j, i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g, i64 %h, i64 %i)
  ret i64 %r
finish:
  %s = musttail call i64 @c_finish(i64 10, i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g, i64 %h, i64 %j, i64 %i)
  ret i64 %s
}
