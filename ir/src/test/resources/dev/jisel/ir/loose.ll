; Spellings that the printer does not use. } " {
define hidden i32 @f(i32 noundef, ptr nocapture readonly %"größe", i32 range(i32 0, 9) %5) local_unnamed_addr #1 !dbg !7 {
    #dbg_value(i32 %0, !7, !DIExpression(DW_OP_plus_uconst, 1), !7) ; }
  call void @llvm.dbg.value(metadata i32 %later, metadata !7, metadata !DIExpression()), !dbg !7
  add i32 %0, u0xFF /* } */
  %later = icmp samesign ult i32 %7, %5
  call void @llvm.assume(i1 true) [ "align"(ptr %"gr\C3\B6\C3\9Fe", i64 8) ]
  br i1 %later, label %9, label %"}", !prof !2, !llvm.loop !7
9:
  br i1 %later, label %"}", label %"}", !prof !3
"}":
  %x = fadd fast <2 x float> splat (float 1.5), <float -0.0, float 2.5e+00>
  store ptr blockaddress(@f, %9), ptr getelementptr inbounds inrange(0, 8) (%late, ptr @0, i64 1)
  ret i32 s0x0F
}
@"" = global %late zeroinitializer, comdat($c), !type !7
$c = comdat nodeduplicate
%late = type { i8 }
declare void @llvm.dbg.value(metadata, metadata, metadata)
attributes #1 = { nounwind memory(argmem: read) uwtable(sync) alignstack=16 "a"="b" }
!2 = !{!"branch_weights", !"expected", i32 2000, i32 1}
!3 = !{!"branch_weights", i32 1}
!7 = distinct !DISubprogram(name: ")", flags: DIFlagA | DIFlagB, retainedNodes: !{!2})
