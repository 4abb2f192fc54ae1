; for OP in 40 1100 10000
define i32 @f(i32 %a, i32 %b) {
entry:
  %p = alloca i32
  store volatile i32 %b, ptr %p
  br label %loop
loop:
  %rest = phi i32 [ %a, %entry ], [ %next, %latch ]
  %bit = and i32 %rest, 1
  %even = icmp eq i32 %bit, 0
  br i1 %even, label %latch, label %long
long:
OP* store volatile i32 %rest, ptr %p
  br label %latch
latch:
  %next = lshr i32 %rest, 9
  %more = icmp ne i32 %next, 0
  br i1 %more, label %loop, label %done
done:
  %r = load volatile i32, ptr %p
  ret i32 %r
}
