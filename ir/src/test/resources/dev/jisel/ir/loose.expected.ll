source_filename = "t.ll"
%late = type { i8 }
$"c" = comdat nodeduplicate

define dso_local hidden i32 @f(i32 %v0, ptr %v1, i32 %v2) nounwind uwtable(sync) alignstack(16) "a"="b" {
6:
  %v3 = add i32 %v0, 255
  %v4 = icmp ult i32 %v3, %v2
  call void @llvm.assume(i1 true)
  br i1 %v4, label %9, label %"}", !prof !{!"branch_weights", i32 2000, i32 1}
9:
  br i1 %v4, label %"}", label %"}"
"}":
  %v8 = fadd <2 x float> <float 0x3FF8000000000000, float 0x3FF8000000000000>, <float 0x8000000000000000, float 0x4004000000000000>
  store ptr blockaddress(@f, %9), ptr getelementptr inbounds (%late, ptr @0, i64 1)
  ret i32 -1
}
@0 = global %late zeroinitializer, comdat($"c")
