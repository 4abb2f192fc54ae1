; The launcher compiles this folder once, to learn which classes belong in its class-data archive.
%pair = type { i64, double }

@text = private constant [4 x i8] c"%d\0A\00"
@table = global [2 x ptr] [ptr @mix, ptr getelementptr (i8, ptr @text, i64 1)]
@zero = internal global %pair zeroinitializer
@one = constant %pair { i64 1, double 1.0 }

declare i32 @printf(ptr, ...)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.va_start.p0(ptr)
declare i32 @llvm.smax.i32(i32, i32)
declare i32 @llvm.ctpop.i32(i32)
declare double @llvm.fabs.f64(double)

define { i128, i128 } @wide(i128 %a, i128 %b, ...) #0 {
  %list = alloca [24 x i8], align 16
  call void @llvm.va_start.p0(ptr %list)
  %product = mul i128 %a, %b
  %quotient = udiv i128 %a, %b
  %first = insertvalue { i128, i128 } poison, i128 %product, 0
  %both = insertvalue { i128, i128 } %first, i128 %quotient, 1
  ret { i128, i128 } %both
}

define double @mix(ptr %p, i32 %n, double %x, i8 signext %c) #0 {
entry:
  %copy = alloca %pair
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr @one, i64 16, i1 false)
  %lanes = load <2 x i32>, ptr %p, !tbaa !0
  %sums = add <2 x i32> %lanes, <i32 1, i32 2>
  store <2 x i32> %sums, ptr %copy
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi double [ %x, %entry ], [ %new, %latch ]
  switch i32 %i, label %latch [ i32 0, label %a  i32 1, label %b  i32 2, label %a  i32 3, label %b  i32 5, label %a ]
a:
  %index = sext i32 %i to i64
  %field = getelementptr inbounds %pair, ptr %p, i64 %index, i32 0
  %third = sdiv i8 %c, 3
  store i8 %third, ptr %field
  br label %latch
b:
  %bits = call i32 @llvm.ctpop.i32(i32 %i)
  %most = call i32 @llvm.smax.i32(i32 %bits, i32 %n)
  %printed = call i32 (ptr, ...) @printf(ptr @text, i32 %most)
  br label %latch
latch:
  %real = uitofp i32 %i to double
  %size = call double @llvm.fabs.f64(double %sum)
  %small = fcmp olt double %size, 2.5
  %step = select i1 %small, double %real, double 1.5
  %new = fadd double %sum, %step
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret double %new
}

attributes #0 = { nounwind uwtable "frame-pointer"="none" }

!llvm.module.flags = !{!1}
!0 = !{!2, !2, i64 0}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{!"char", !3, i64 0}
!3 = !{!"root"}
