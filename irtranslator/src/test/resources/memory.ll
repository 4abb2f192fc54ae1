; A short fill becomes stores, and getelementptr a sum of offsets.
; f(1, 0) = 72340172838076673
; f(1, 1) = 258
define i64 @f(i64 %byte, i64 %index) {
  %object = alloca { i8, [2 x i64] }
  %value = trunc i64 %byte to i8
  call void @llvm.memset.p0.i64(ptr %object, i8 %value, i64 24, i1 false)
  %last = getelementptr i8, ptr %object, i64 16
  store i64 258, ptr %last
  %at = getelementptr { i8, [2 x i64] }, ptr %object, i64 0, i32 1, i64 %index
  %r = load i64, ptr %at
  ret i64 %r
}
