; A constant that no instruction can hold is built once, in front of the loop.
define i64 @f(i64 %count) {
entry:
  br label %loop
loop:
  %i = phi i64 [ %count, %entry ], [ %left, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %more, %loop ]
  %more = add i64 %sum, 4294967297
  %left = add i64 %i, -1
  %again = icmp ne i64 %left, 0
  br i1 %again, label %loop, label %done
done:
  ret i64 %more
}

define i32 @main() {
  %r = call i64 @f(i64 2)
  %wrong = icmp ne i64 %r, 8589934594
  %status = zext i1 %wrong to i32
  ret i32 %status
}
