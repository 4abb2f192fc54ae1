; for OP in eq ne slt sle sgt sge ult ule ugt uge
define i32 @f(i32 %a, i32 %b) {
  %holds = icmp OP i32 %a, %b
  br i1 %holds, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

define i32 @f(i32 %a, i32 %b) {
  %less = icmp slt i32 %a, %b
  %r = select i1 %less, i32 %a, i32 1000
  ret i32 %r
}

define i32 @f(i32 %a, i32 %b) {
entry:
  %none = icmp eq i32 %a, 0
  br i1 %none, label %done, label %loop
loop:
  %rest = phi i32 [ %a, %entry ], [ %next, %loop ]
  %sum = phi i32 [ %b, %entry ], [ %more, %loop ]
  %mixed = xor i32 %sum, 19088743
  %more = add i32 %mixed, %rest
  %next = lshr i32 %rest, 1
  %last = icmp eq i32 %next, 0
  br i1 %last, label %done, label %loop
done:
  %r = phi i32 [ 0, %entry ], [ %more, %loop ]
  ret i32 %r
}

define i32 @f(i32 %a, i32 %b) {
  %key = and i32 %a, 15
  switch i32 %key, label %other [
12*   i32 #, label %case#
  ]
12* case#: ret i32 #07
other:
  ret i32 %b
}
