declare void @llvm.experimental.stackmap(i64, i32, ...)
define i32 @f(i32 %a, i32 %b) {
  %p = alloca i32
  store volatile i32 %b, ptr %p
  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 7, i32 16, i32 %a, i32 -5, ptr %p)
  %x = load volatile i32, ptr %p
  %r = sub i32 %a, %x
  ret i32 %r
}

; for OP in 16 600000
declare void @llvm.experimental.patchpoint.void(i64, i32, ptr, i32, ...)
define i32 @f(i32 %a, i32 %b) {
  %p = alloca i32
  store volatile i32 %b, ptr %p
  %less = icmp ult i32 %a, %b
  br i1 %less, label %long, label %done
long:
2* call void (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.void(i64 7, i32 OP, ptr null, i32 0, i32 %a, i32 -5, ptr %p)
  store volatile i32 1, ptr %p
  br label %done
done:
  %x = load volatile i32, ptr %p
  %r = sub i32 %a, %x
  ret i32 %r
}
; as
define i32 @f(i32 %a, i32 %b) {
  %less = icmp ult i32 %a, %b
  %x = select i1 %less, i32 1, i32 %b
  %r = sub i32 %a, %x
  ret i32 %r
}
