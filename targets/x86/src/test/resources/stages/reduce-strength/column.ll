; The addresses get a pointer that steps by 24, which then ends the loop too.
define i64 @f(ptr %p, i64 %count) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %more, %loop ]
  %at = getelementptr [3 x i64], ptr %p, i64 %i
  %x = load i64, ptr %at
  %more = add i64 %sum, %x
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %count
  br i1 %done, label %out, label %loop
out:
  ret i64 %more
}

@rows = global [7 x i64] [i64 1, i64 2, i64 4, i64 8, i64 16, i64 32, i64 64]

define i32 @main() {
  %sum = call i64 @f(ptr @rows, i64 2)
  %wrong = icmp ne i64 %sum, 9
  %status = zext i1 %wrong to i32
  ret i32 %status
}
