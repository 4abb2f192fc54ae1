; What optimized C is full of: intrinsics, vectorized loops and sparse switches.
define i32 @idioms(ptr %p, i32 %n, double %x, i64 %k) {
entry:
  %slot = alloca [64 x i8]
  call void @llvm.lifetime.start(ptr %slot)
  call void @llvm.memset(ptr %slot, i8 0, i64 40, i1 false)
  call void @llvm.memmove(ptr %p, ptr %slot, i64 %k, i1 false)
  call void @llvm.lifetime.end(ptr %slot)
  %fused = call double @llvm.fmuladd(double %x, double %x, double 1.0)
  %floor = call double @llvm.floor(double %fused)
  %whole = fptosi double %floor to i32
  %swapped = call i32 @llvm.bswap(i32 %whole)
  %rotated = call i32 @llvm.fshl(i32 %swapped, i32 %n, i32 3)
  %size = call i32 @llvm.abs(i32 %rotated, i1 false)
  %least = call i32 @llvm.umin(i32 %size, i32 %n)
  %left = call i32 @llvm.usub.sat(i32 %least, i32 9)
  %zeros = call i32 @llvm.ctlz(i32 %left, i1 false)
  %frozen = freeze i32 %zeros
  br label %loop
loop:
  %sums = phi <8 x i32> [ zeroinitializer, %entry ], [ %next, %loop ], [ %next, %loop ]
  %bytes = load <8 x i8>, ptr %p
  %mixed = shufflevector <8 x i8> %bytes, <8 x i8> poison, <8 x i32> <i32 3, i32 0, i32 7, i32 1, i32 6, i32 2, i32 5, i32 4>
  %wide = zext <8 x i8> %mixed to <8 x i32>
  %above = icmp ugt <8 x i32> %wide, %sums
  %chosen = select <8 x i1> %above, <8 x i32> %wide, <8 x i32> splat (i32 1)
  %shifted = shl <8 x i32> %chosen, splat (i32 2)
  %next = mul <8 x i32> %sums, %shifted
  %narrow = trunc <8 x i32> %next to <8 x i16>
  store <8 x i16> %narrow, ptr %p
  %total = call i32 @llvm.vector.reduce.add(<8 x i32> %next)
  switch i32 %total, label %loop [ i32 1, label %exit  i32 9, label %exit  i32 40, label %exit  i32 900, label %loop ]
exit:
  ret i32 %frozen
}
