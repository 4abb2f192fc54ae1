; for OP in 2 3 20
define internal [OP x i32] @callee(i32 %x, i32 %y) {
  %all0 = freeze [OP x i32] zeroinitializer
OP* %t# = lshr i32 %x, #  %v# = xor i32 %t#, %y  %all#+ = insertvalue [OP x i32] %all#, i32 %v#, #
  ret [OP x i32] %allOP
}
define i32 @f(i32 %sum0, i32 %b) {
  %all = call [OP x i32] @callee(i32 %sum0, i32 %b)
OP* %v# = extractvalue [OP x i32] %all, #  %sum#+ = sub i32 %v#, %sum#
  ret i32 %sumOP
}
