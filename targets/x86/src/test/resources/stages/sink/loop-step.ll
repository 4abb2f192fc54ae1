; The step of the counter moves below the last use of the old value, so that the two can share a register.
define i32 @f(i32 %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %next = add i32 %i, 1
  %more = xor i32 %sum, %i
  %again = icmp ult i32 %next, %count
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}

define i32 @main() {
  %r = call i32 @f(i32 7)
  %wrong = icmp ne i32 %r, 7
  %status = zext i1 %wrong to i32
  ret i32 %status
}
