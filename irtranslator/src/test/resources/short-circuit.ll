; A branch on the conjunction of two comparisons becomes two branches, and a call before a return a jump.
; f(3, 4) = 4
; f(3, 2) = 0
; f(-3, 4) = 0
define i64 @larger(i64 %a, i64 %b) {
  %r = call i64 @llvm.smax.i64(i64 %a, i64 %b)
  ret i64 %r
}

define i64 @f(i64 %a, i64 %b) {
  %positive = icmp sgt i64 %a, 0
  %ordered = icmp slt i64 %a, %b
  %both = and i1 %positive, %ordered
  br i1 %both, label %yes, label %no
yes:
  %r = tail call i64 @larger(i64 %a, i64 %b)
  ret i64 %r
no:
  ret i64 0
}
