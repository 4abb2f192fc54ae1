; A function with an explicit or demoted sret pointer returns that pointer in rax on every path, also after a call
; marked tail to a function that does not. The C side passes the pointer itself and reads rax.

%five = type { i64, i64, i64, i64, i64 }

declare void @c_fill(ptr, i64)

define void @ir_explicit(ptr sret(%five) %out, i64 %x) {
entry:
  %zero = icmp eq i64 %x, 0
  br i1 %zero, label %early, label %fill
early:
  ret void
fill:
  tail call void @c_fill(ptr %out, i64 %x)
  ret void
}

define %five @ir_demoted(i64 %x) {
entry:
  %zero = icmp eq i64 %x, 0
  br i1 %zero, label %early, label %fill
early:
  ret %five zeroinitializer
fill:
  %tmp = alloca %five
  call void @c_fill(ptr %tmp, i64 %x)
  %r = load %five, ptr %tmp
  ret %five %r
}
