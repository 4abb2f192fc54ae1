; indirectbr: through a table, through label differences, and from two blocks that share destinations with phis.
@table = internal constant [3 x ptr] [ptr blockaddress(@interpret, %add), ptr blockaddress(@interpret, %swap), ptr blockaddress(@interpret, %done)]
@distance = internal constant i32 trunc (i64 sub (i64 ptrtoint (ptr blockaddress(@relative, %two) to i64), i64 ptrtoint (ptr blockaddress(@relative, %one) to i64)) to i32)

declare i64 @identity(i64)

define i64 @interpret(ptr %code, i64 %x, i64 %y) {
entry:
  %op0 = load i8, ptr %code
  %slot0 = getelementptr ptr, ptr @table, i8 %op0
  %to0 = load ptr, ptr %slot0
  indirectbr ptr %to0, [label %add, label %swap, label %done]
add:
  %pc1 = phi ptr [ %code, %entry ], [ %next1, %add ], [ %next2, %swap ]
  %a1 = phi i64 [ %x, %entry ], [ %sum, %add ], [ %b2, %swap ]
  %b1 = phi i64 [ %y, %entry ], [ %b1, %add ], [ %a2, %swap ]
  %called = call i64 @identity(i64 %a1)
  %sum = add i64 %called, %b1
  %next1 = getelementptr i8, ptr %pc1, i64 1
  %op1 = load i8, ptr %next1
  %slot1 = getelementptr ptr, ptr @table, i8 %op1
  %to1 = load ptr, ptr %slot1
  indirectbr ptr %to1, [label %add, label %swap, label %done]
swap:
  %pc2 = phi ptr [ %code, %entry ], [ %next1, %add ], [ %next2, %swap ]
  %a2 = phi i64 [ %x, %entry ], [ %sum, %add ], [ %b2, %swap ]
  %b2 = phi i64 [ %y, %entry ], [ %b1, %add ], [ %a2, %swap ]
  %next2 = getelementptr i8, ptr %pc2, i64 1
  %op2 = load i8, ptr %next2
  %slot2 = getelementptr ptr, ptr @table, i8 %op2
  %to2 = load ptr, ptr %slot2
  indirectbr ptr %to2, [label %add, label %swap, label %done]
done:
  %result = phi i64 [ -1, %entry ], [ %sum, %add ], [ %b2, %swap ]
  ret i64 %result
}

define i32 @relative(i32 %second) {
entry:
  %distance = load volatile i32, ptr @distance
  %offset = mul i32 %distance, %second
  %to = getelementptr i8, ptr blockaddress(@relative, %one), i32 %offset
  indirectbr ptr %to, [label %one, label %two, label %one]
one:
  ret i32 1
two:
  ret i32 2
}

; One destination is also reached by an ordinary branch.
define i32 @count_down(i32 %n) {
entry:
  br label %loop
loop:
  %left = phi i32 [ %n, %entry ], [ %less, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %less = sub i32 %left, 1
  %more = add i32 %sum, %left
  %last = icmp eq i32 %less, 0
  %to = select i1 %last, ptr blockaddress(@count_down, %done), ptr blockaddress(@count_down, %loop)
  indirectbr ptr %to, [label %loop, label %done]
done:
  ret i32 %sum
}
