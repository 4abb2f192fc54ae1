source_filename = "canonical.c"
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
module asm ".globl marker"
%pair = type { i32, %"in ner" }
%"in ner" = type <{ i8, [2 x i16] }>
%hidden = type opaque
$"group" = comdat any
@0 = private unnamed_addr constant [4 x i8] c"a\22\FF\00", align 1
@pair = dso_local global %pair { i32 -1, %"in ner" <{ i8 1, [2 x i16] [i16 2, i16 undef] }> }, section ".mine", comdat($"group"), align 8
@outside = external global %hidden
@tls = internal thread_local(initialexec) global i128 -170141183460469231731687303715884105728
@reals = weak_odr dso_local hidden constant { half, bfloat, float, x86_fp80, fp128 } { half 0xH3C00, bfloat 0xR3F80, float 0x7FF4000000000000, x86_fp80 0xK3FFF8000000000000000, fp128 0xL00000000000000013FFF000000000000 }
@offset = global i64 sub (i64 ptrtoint (ptr getelementptr inbounds (%pair, ptr @pair, i64 0, i32 1) to i64), i64 ptrtoint (ptr @0 to i64))
@target = global ptr blockaddress(@flow, %last)
@far = common addrspace(3) global <2 x ptr> zeroinitializer
@second = alias i8, getelementptr (i8, ptr @pair, i64 4)
@chosen = ifunc void (), ptr @resolver

declare extern_weak i32 @printf(ptr, ...) nounwind

define internal ptr @resolver() {
0:
  ret ptr null
}

define fastcc signext i8 @arithmetic(i32 zeroext %v0, double %v1, <2 x i32> %v2) noinline optnone "frame-pointer"="all" align 32 {
entry:
  %v3 = add nuw nsw i32 %v0, 7
  %v4 = ashr exact i32 %v3, 1
  %v5 = or disjoint i32 %v4, %v0
  %v6 = zext nneg i32 %v5 to i65
  %v7 = fneg double %v1
  %v8 = frem double %v7, 0x3FF8000000000000
  %v9 = fcmp uno double %v8, %v1
  %v10 = icmp sle <2 x i32> %v2, <i32 1, i32 poison>
  %v11 = select <2 x i1> %v10, <2 x i32> %v2, <2 x i32> zeroinitializer
  %v12 = shufflevector <2 x i32> %v11, <2 x i32> poison, <3 x i32> <i32 3, i32 0, i32 poison>
  %v13 = insertelement <3 x i32> %v12, i32 %v0, i64 2
  %v14 = extractelement <3 x i32> %v13, i32 %v0
  %v15 = freeze i32 %v14
  %v16 = insertvalue %pair poison, i16 3, 1, 1, 0
  %v17 = extractvalue %pair %v16, 1, 0
  %v18 = bitcast <2 x i32> %v2 to double
  ret i8 %v17
}

define void @memory(ptr byval(%pair) align 8 %v0, i64 %v1, ...) {
entry:
  %v2 = alloca %pair, align 16
  %v3 = alloca i8, i64 %v1, align 1
  %v4 = getelementptr inbounds %pair, ptr %v2, i64 0, i32 1, i32 1, i64 %v1
  %v5 = load volatile i16, ptr %v4, align 1
  store atomic i16 %v5, ptr %v0 release, align 2
  %v7 = cmpxchg volatile ptr %v0, i32 0, i32 1 acq_rel monotonic, align 4
  %v8 = atomicrmw umax ptr %v0, i64 %v1 syncscope("singlethread") seq_cst, align 8
  fence acquire
  %v10 = va_arg ptr %v3, double
  call void asm sideeffect "", "*m"(ptr elementtype(i8) %v3)
  musttail call void (ptr, i64, ...) @memory(ptr byval(%pair) align 8 %v0, i64 %v1, ...)
  ret void
}

define i32 @flow(i32 %vv0, ptr %vv1) personality ptr @printf {
v0:
  switch i32 %vv0, label %call [i32 1, label %last i32 -2, label %last], !prof !{!"branch_weights", i32 1, i32 4000000000, i32 3}
call:
  %vv3 = invoke i32 (ptr, ...) @printf(ptr @0, double 0x0000000000000000) to label %loop unwind label %pad
loop:
  %vv4 = phi i32 [ %vv3, %call ], [ %vv5, %loop ]
  %vv5 = tail call i32 @llvm.smax.i32(i32 %vv4, i32 %vv3)
  br i1 true, label %loop, label %jump
jump:
  indirectbr ptr %vv1, [label %last]
pad:
  %vv8 = landingpad { ptr, i32 } cleanup catch ptr null filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %vv8
dead:
  %vv10 = add i32 %vv11, %vv4
  %vv11 = add i32 %vv10, 1
  unreachable
last:
  %vv13 = phi i32 [ 5, %v0 ], [ 5, %v0 ], [ %vv5, %jump ]
  ret i32 %vv13
}

define i32 @jumps(i32 %v0) !func_sanitize !{i32 -1056584962, i32 7} {
entry:
  %v1 = callbr i32 asm "", "=r,r,!i,!i"(i32 %v0) to label %on [label %off, label %on]
on:
  ret i32 %v1
off:
  ret i32 %v1
}
!3 = !{i32 1, !"PIC Level", i32 2}
!4 = !{i32 1, !"target-abi", !"lp64d"}
!llvm.module.flags = !{!3, !4}
