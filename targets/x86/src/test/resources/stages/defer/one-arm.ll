; The product is computed only in the arm that uses it.
define i32 @f(ptr %p, i32 %count) {
entry:
  br label %loop
loop:
  %left = phi i32 [ %count, %entry ], [ %next, %latch ]
  %product = mul i32 %left, 1000
  %wanted = icmp eq i32 %left, 2
  br i1 %wanted, label %arm, label %latch
arm:
  store i32 %product, ptr %p
  br label %latch
latch:
  %next = add i32 %left, -1
  %done = icmp eq i32 %next, 0
  br i1 %done, label %out, label %loop
out:
  %stored = load i32, ptr %p
  ret i32 %stored
}

define i32 @main() {
  %place = alloca i32
  %stored = call i32 @f(ptr %place, i32 5)
  %status = sub i32 %stored, 2000
  ret i32 %status
}
