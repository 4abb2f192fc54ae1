; The loop carries the bits of a double. They stay in an XMM register, and cross before and after the loop.
define i64 @f(i64 %start, i32 %count) {
entry:
  br label %loop
loop:
  %bits = phi i64 [ %start, %entry ], [ %next, %loop ]
  %i = phi i32 [ %count, %entry ], [ %left, %loop ]
  %x = bitcast i64 %bits to double
  %y = fadd double %x, %x
  %next = bitcast double %y to i64
  %left = add i32 %i, -1
  %more = icmp ne i32 %left, 0
  br i1 %more, label %loop, label %done
done:
  ret i64 %next
}

define i32 @main() {
  %r = call i64 @f(i64 4607182418800017408, i32 3)
  %wrong = icmp ne i64 %r, 4620693217682128896
  %status = zext i1 %wrong to i32
  ret i32 %status
}
