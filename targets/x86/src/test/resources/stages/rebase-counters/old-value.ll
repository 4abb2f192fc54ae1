; The test and the exit read the new value of the counter, so that the old one dies at the step.
define i32 @f(ptr %p, i32 %count) {
entry:
  br label %loop
loop:
  %left = phi i32 [ %count, %entry ], [ %next, %loop ]
  %next = add i32 %left, -1
  store volatile i32 %next, ptr %p
  %done = icmp eq i32 %left, 3
  br i1 %done, label %out, label %loop
out:
  %twice = shl i32 %left, 1
  ret i32 %twice
}

define i32 @main() {
  %last = alloca i32
  %twice = call i32 @f(ptr %last, i32 7)
  %stored = load i32, ptr %last
  %sum = add i32 %twice, %stored
  %status = sub i32 %sum, 8
  ret i32 %status
}
