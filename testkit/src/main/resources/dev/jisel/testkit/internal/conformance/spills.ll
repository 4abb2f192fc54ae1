@g = internal global i32 3
define i32 @f(i32 %sum0, i32 %b) {
40* %v# = load volatile i32, ptr @g  %w# = add i32 %v#, %b  store volatile i32 %w#, ptr @g
40* store volatile i32 %v#, ptr @g  %sum#+ = sub i32 %v#, %sum#
  ret i32 %sum40
}

@g = internal global i32 3
define internal void @callee(i32 %x) {
16* %v# = load volatile i32, ptr @g  %w# = add i32 %v#, %x  store volatile i32 %w#, ptr @g
16* store volatile i32 %v#, ptr @g
  ret void
}
define i32 @f(i32 %sum0, i32 %b) {
16* %v# = load volatile i32, ptr @g  call void @callee(i32 %b)
16* %sum#+ = sub i32 %v#, %sum#
  ret i32 %sum16
}

@g = internal global i32 3
define i32 @f(i32 %sum0, i32 %b) {
40* %v# = load volatile i32, ptr @g  %w# = add i32 %v#, %b  store volatile i32 %w#, ptr @g
40* store volatile i32 %v#, ptr @g  %less# = icmp ult i32 %sum#, %v#  %k# = select i1 %less#, i32 7#, i32 %w#  %sum#+ = add i32 %sum#, %k#
  ret i32 %sum40
}
