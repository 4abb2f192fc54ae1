; Calls marked tail that become jumps, and ones that must not. Ten million nested calls would overflow the stack.
declare i64 @eight(i64, i64, i64, i64, i64, i64, i64, i64)
declare signext i8 @minus_one()
declare i64 @identity(i64)

define i64 @ping(i64 %n, i64 %a, i64 %b, ptr %next) {
entry:
  %last = icmp eq i64 %n, 0
  br i1 %last, label %done, label %on
done:
  ret i64 %a
on:
  %less = sub i64 %n, 1
  %r = tail call i64 %next(i64 %less, i64 %b, i64 %a, ptr @ping)
  ret i64 %r
}

define i64 @pong(i64 %n, i64 %a, i64 %b, ptr %next) {
  %same = call i64 @identity(i64 %a)
  %more = add i64 %same, 1
  %r = tail call i64 @ping(i64 %n, i64 %more, i64 %b, ptr @pong)
  ret i64 %r
}

define i64 @needs_more_stack(i64 %x) {
  %r = tail call i64 @eight(i64 1, i64 2, i64 3, i64 4, i64 5, i64 6, i64 %x, i64 8)
  ret i64 %r
}

define i64 @swaps_stack_arguments(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g, i64 %h) {
  %r = tail call i64 @eight(i64 %b, i64 %c, i64 %a, i64 %d, i64 %f, i64 %e, i64 %h, i64 %g)
  ret i64 %r
}

define zeroext i8 @extends_differently() {
  %r = tail call signext i8 @minus_one()
  ret i8 %r
}

define i64 @returns_something_else(i64 %x) {
  %r = tail call i64 @identity(i64 1)
  ret i64 %x
}
