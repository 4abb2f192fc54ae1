; Frames of every kind, each calling the next. The last one unwinds through all of them, which must also restore
; the callee-saved registers that the driver set.
declare i64 @unwind()
declare void @fill(ptr, i64, i64, i64, i64, i64, i64, i64)
declare i64 @identity(i64)

define i64 @saves_registers(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f) {
entry:
  %early = icmp eq i64 %a, 0
  br i1 %early, label %out, label %on
out:
  ret i64 0
on:
  %r = call i64 @realigned(i64 %a, i64 0, i64 0, i64 0, i64 0, i64 0, i64 70, i64 800)
  %s1 = add i64 %r, %a
  %s2 = add i64 %s1, %b
  %s3 = add i64 %s2, %c
  %s4 = add i64 %s3, %d
  %s5 = add i64 %s4, %e
  %s6 = add i64 %s5, %f
  ret i64 %s6
}

; An over-aligned object, dynamic ones, and stack arguments both incoming and outgoing.
define i64 @realigned(i64 %n, i64, i64, i64, i64, i64, i64 %g, i64 %h) {
  %fixed = alloca [24 x i8], align 128
  %first = alloca i8, i64 %n, align 64
  call void @fill(ptr %fixed, i64 0, i64 0, i64 0, i64 0, i64 128, i64 24, i64 1)
  call void @fill(ptr %first, i64 0, i64 0, i64 0, i64 0, i64 64, i64 %n, i64 2)
  %second = alloca i32, i64 %n
  %bytes = shl i64 %n, 2
  call void @fill(ptr %second, i64 0, i64 0, i64 0, i64 0, i64 4, i64 %bytes, i64 4)
  %r = call i64 @large()
  %x = load i8, ptr %fixed
  %y = load i8, ptr %first
  %z = load i8, ptr %second
  %xy = add i8 %x, %y
  %xyz = add i8 %xy, %z
  %marks = zext i8 %xyz to i64
  %gh = add i64 %g, %h
  %sum = add i64 %gh, %marks
  %all = add i64 %sum, %r
  ret i64 %all
}

define i64 @large() {
  %buffer = alloca [100000 x i8], align 32
  call void @fill(ptr %buffer, i64 0, i64 0, i64 0, i64 0, i64 32, i64 100000, i64 9)
  %r = call i64 @with_frame_pointer()
  ret i64 %r
}

define i64 @with_frame_pointer() "frame-pointer"="all" {
  %r = call i64 @unwind()
  %s = call i64 @identity(i64 %r)
  ret i64 %s
}

; Without the restore, this would take 4 GB of stack.
define void @restores(i64 %size) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %mark = call ptr @llvm.stacksave.p0()
  %buffer = alloca i8, i64 %size, align 16
  call void @fill(ptr %buffer, i64 0, i64 0, i64 0, i64 0, i64 16, i64 8, i64 0)
  call void @llvm.stackrestore.p0(ptr %mark)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 100000
  br i1 %more, label %loop, label %done
done:
  ret void
}
