; The intrinsics that move the lanes of vectors, and masked accesses in their older spelling.
@format = constant [13 x i8] c"%d %d %d %d\0A\00"
@first = global <4 x i32> <i32 1, i32 2, i32 3, i32 4>
declare i32 @printf(ptr, ...)

define void @show(<4 x i32> %v) {
  %a = extractelement <4 x i32> %v, i32 0
  %b = extractelement <4 x i32> %v, i32 1
  %c = extractelement <4 x i32> %v, i32 2
  %d = extractelement <4 x i32> %v, i32 3
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b, i32 %c, i32 %d)
  ret void
}

define i32 @main(i32 %one) {
  %a = load <4 x i32>, ptr @first
  %b = mul <4 x i32> %a, splat (i32 10)
  %reversed = call <4 x i32> @llvm.vector.reverse.v4i32(<4 x i32> %a)
  call void @show(<4 x i32> %reversed)
  %high = call <2 x i32> @llvm.vector.extract.v2i32.v4i32(<4 x i32> %b, i64 2)
  %inserted = call <4 x i32> @llvm.vector.insert.v4i32.v2i32(<4 x i32> %a, <2 x i32> %high, i64 0)
  call void @show(<4 x i32> %inserted)
  %left = call <4 x i32> @llvm.vector.splice.left.v4i32(<4 x i32> %a, <4 x i32> %b, i32 1)
  call void @show(<4 x i32> %left)
  %right = call <4 x i32> @llvm.vector.splice.right.v4i32(<4 x i32> %a, <4 x i32> %b, i32 1)
  call void @show(<4 x i32> %right)
  %both = call <8 x i32> @llvm.vector.interleave2.v8i32(<4 x i32> %a, <4 x i32> %b)
  %rest = call <4 x i32> @llvm.vector.extract.v4i32.v8i32(<8 x i32> %both, i64 4)
  call void @show(<4 x i32> %rest)
  %parts = call {<4 x i32>, <4 x i32>} @llvm.vector.deinterleave2.v8i32(<8 x i32> %both)
  %odd = extractvalue {<4 x i32>, <4 x i32>} %parts, 1
  call void @show(<4 x i32> %odd)
  %active = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 %one, i32 4)
  %steps = call <4 x i32> @llvm.stepvector.v4i32()
  %loaded = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr @first, i32 4, <4 x i1> %active, <4 x i32> %steps)
  %idle = xor <4 x i1> %active, splat (i1 true)
  %count = call i32 @llvm.experimental.cttz.elts.i32.v4i1(<4 x i1> %idle, i1 false)
  %counted = insertelement <4 x i32> %loaded, i32 %count, i32 0
  %last = call i32 @llvm.experimental.vector.extract.last.active.v4i32(<4 x i32> %b, <4 x i1> %active, i32 0)
  %all = insertelement <4 x i32> %counted, i32 %last, i32 1
  call void @show(<4 x i32> %all)
  ret i32 0
}
