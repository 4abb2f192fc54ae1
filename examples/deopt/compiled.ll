; Stands for code from a JIT. At the stack map, an i128, a struct and a vector are live.

define i64 @compiled(i64 %x) {
  %wide = zext i64 %x to i128
  %square = mul i128 %wide, %wide
  %first = insertvalue { i8, double } { i8 7, double 0.0 }, double 2.5, 1
  %low = trunc i64 %x to i32
  %vector = insertelement <4 x i32> <i32 1, i32 2, i32 3, i32 4>, i32 %low, i32 3
  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 1, i32 2, i128 %square, { i8, double } %first, <4 x i32> %vector)
  ret i64 %x
}

declare void @llvm.experimental.stackmap(i64, i32, ...)
