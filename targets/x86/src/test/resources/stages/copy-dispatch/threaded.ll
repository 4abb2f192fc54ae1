; Each case gets its own indirect branch.
define i32 @f(ptr %start) {
entry:
  br label %dispatch
dispatch:
  %at = phi ptr [ %start, %entry ], [ %next, %add ], [ %next, %double ], [ %next, %flip ]
  %x = phi i32 [ 1, %entry ], [ %sum, %add ], [ %twice, %double ], [ %flipped, %flip ]
  %case = load ptr, ptr %at
  %next = getelementptr ptr, ptr %at, i64 1
  indirectbr ptr %case, [label %add, label %double, label %flip, label %stop]
add:
  %sum = add i32 %x, 5
  br label %dispatch
double:
  %twice = shl i32 %x, 1
  br label %dispatch
flip:
  %flipped = xor i32 %x, 3
  br label %dispatch
stop:
  ret i32 %x
}

@code = constant [4 x ptr] [ptr blockaddress(@f, %add), ptr blockaddress(@f, %double), ptr blockaddress(@f, %flip), ptr blockaddress(@f, %stop)]

define i32 @main() {
  %x = call i32 @f(ptr @code)
  %status = sub i32 %x, 15
  ret i32 %status
}
