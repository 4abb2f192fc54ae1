; Inline copies and fills of a length that is not constant, and traps that call a function.
@text = global [12 x i8] c"...........\00"
@word = constant [6 x i8] c"abcdef"
@format = constant [7 x i8] c"%s %d\0A\00"

declare i32 @printf(ptr, ...)

define void @change(i32 %copied, i64 %filled) {
  call void @llvm.memset.inline.p0.i64(ptr getelementptr (i8, ptr @text, i64 1), i8 42, i64 %filled, i1 false)
  call void @llvm.memcpy.inline.p0.p0.i32(ptr getelementptr (i8, ptr @text, i64 6), ptr @word, i32 %copied, i1 true)
  ret void
}

define void @report(i32 %kind) {
  call i32 (ptr, ...) @printf(ptr @format, ptr @text, i32 %kind)
  ret void
}

define i32 @main() {
  call void @change(i32 0, i64 0)
  call void @llvm.ubsantrap(i8 1) "trap-func-name"="report"
  call void @change(i32 4, i64 3)
  call void @llvm.ubsantrap(i8 200) "trap-func-name"="report"
  ret i32 0
}
