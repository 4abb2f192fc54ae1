source_filename = "built"

define i64 @f(i64 %v0, i1 %v1, ptr %v2, double %v3) gc "statepoint-example" personality ptr @personality !dbg !4 {
entry:
  %v4 = alloca { i64, double }
  %v5 = add i64 %v0, 3
  %v6 = sub i64 %v0, 3
  %v7 = mul i64 %v0, 3
  %v8 = udiv i64 %v0, 3
  %v9 = sdiv i64 %v0, 3
  %v10 = urem i64 %v0, 3
  %v11 = srem i64 %v0, 3
  %v12 = shl i64 %v0, 3
  %v13 = lshr i64 %v0, 3
  %v14 = ashr i64 %v0, 3
  %v15 = and i64 %v0, 3
  %v16 = or i64 %v0, 3
  %v17 = xor i64 %v0, 3
  %v18 = fadd double %v3, 0x3FB999999999999A
  %v19 = fsub double %v3, 0x3FB999999999999A
  %v20 = fmul double %v3, 0x3FB999999999999A
  %v21 = fdiv double %v3, 0x3FB999999999999A
  %v22 = frem double %v3, 0x3FB999999999999A
  %v23 = add nsw i64 %v0, %v0
  %v24 = freeze i64 %v0
  %v25 = trunc i64 %v24 to i8
  %v26 = zext i8 %v25 to i32
  %v27 = sext i8 %v25 to i32
  %v28 = fneg double %v3
  %v29 = fptrunc double %v28 to float
  %v30 = fpext float %v29 to double
  %v31 = fptoui double %v3 to i64
  %v32 = fptosi double %v3 to i64
  %v33 = bitcast double %v3 to i64
  %v34 = uitofp i64 %v0 to float
  %v35 = sitofp i64 %v0 to float
  %v36 = ptrtoint ptr %v2 to i64
  %v37 = ptrtoaddr ptr %v2 to i64
  %v38 = inttoptr i64 %v0 to ptr
  %v39 = addrspacecast ptr %v38 to ptr addrspace(1)
  %v40 = fcmp olt double %v3, %v3
  %v41 = icmp ult i64 %v0, 9
  %v42 = select i1 %v40, i1 %v41, i1 %v1
  %v43 = insertvalue { i64, double } zeroinitializer, double %v3, 1
  %v44 = extractvalue { i64, double } %v43, 0
  %v45 = insertelement <2 x i64> poison, i64 %v0, i32 0
  %v46 = shufflevector <2 x i64> %v45, <2 x i64> %v45, <3 x i32> <i32 0, i32 poison, i32 2>
  %v47 = extractelement <3 x i64> %v46, i32 2
  %v48 = getelementptr { i64, double }, ptr %v4, i32 0, i32 1
  %v49 = load double, ptr %v48
  %v50 = alloca double, i64 %v0, align 32
  store double %v49, ptr %v50
  fence acquire
  %v53 = atomicrmw umax ptr %v2, i64 %v0 seq_cst
  %v54 = cmpxchg ptr %v2, i64 %v0, i64 %v53 seq_cst acquire
  %v55 = va_arg ptr %v2, i64
  %v56 = call i64 @llvm.ctpop.i64(i64 %v55), !dbg !DILocation(line: 0, scope: !4)
  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 1, i32 0, i64 %v0, double %v3), !dbg !DILocation(line: 3, scope: !4)
  %v58 = call i64 (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.i64(i64 2, i32 16, ptr @callee, i32 1, i64 %v0, i1 %v1), !dbg !DILocation(line: 3, scope: !4)
  %v59 = load ptr addrspace(1), ptr %v2, !dbg !DILocation(line: 3, scope: !4)
  %v60 = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 3, i32 0, ptr elementtype(i64 (i64)) @callee, i32 1, i32 0, i64 %v0, i32 0, i32 0) [ "deopt"(double %v3), "gc-live"(ptr addrspace(1) %v59) ], !dbg !DILocation(line: 3, scope: !4)
  %v61 = call i64 @llvm.experimental.gc.result.i64(token %v60), !dbg !DILocation(line: 3, scope: !4)
  %v62 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %v60, i32 0, i32 0), !dbg !DILocation(line: 3, scope: !4)
  store i64 %v61, ptr addrspace(1) %v62, !dbg !DILocation(line: 3, scope: !4)
  %v64 = call i64 @callee(i64 %v0), !dbg !DILocation(line: 40, column: 7, scope: !5)
  switch i64 %v64, label %next [i64 -1, label %block.3 i64 2, label %next.2], !dbg !DILocation(line: 40, column: 7, scope: !5)
next:
  %v66 = invoke i64 @callee(i64 %v0) to label %join unwind label %pad, !dbg !DILocation(line: 40, column: 7, scope: !5)
next.2:
  callbr void asm sideeffect "", "!i"() to label %jump [label %block.3], !dbg !DILocation(line: 40, column: 7, scope: !5)
block.3:
  %v68 = call i64 (...) @llvm.experimental.deoptimize.i64() "statepoint-id"="4" [ "deopt"(i64 %v0) ], !dbg !DILocation(line: 40, column: 7, scope: !5)
  ret i64 %v68, !dbg !DILocation(line: 40, column: 7, scope: !5)
pad:
  %v70 = landingpad { ptr, i32 } cleanup catch ptr @"n\C5\93ud", !dbg !DILocation(line: 40, column: 7, scope: !5)
  resume { ptr, i32 } %v70, !dbg !DILocation(line: 40, column: 7, scope: !5)
jump:
  indirectbr ptr blockaddress(@f, %join), [label %join], !dbg !DILocation(line: 40, column: 7, scope: !5)
join:
  %v73 = phi i64 [ %v66, %next ], [ 0, %jump ], !dbg !DILocation(line: 40, column: 7, scope: !5)
  br i1 %v1, label %block.3, label %never, !prof !{!"branch_weights", i32 100, i32 1}, !dbg !DILocation(line: 40, column: 7, scope: !5)
never:
  unreachable, !dbg !DILocation(line: 40, column: 7, scope: !5)
}
@"n\C5\93ud" = global [2 x ptr] [ptr getelementptr (ptr, ptr @"n\C5\93ud", i32 1), ptr @.str.3]
@.str.3 = private constant [3 x i8] c"\C3\A9\00"
@other = weak alias [2 x ptr], ptr @"n\C5\93ud"

declare i64 @callee(i64)

define void @start() {
entry:
  ret void
}

declare i32 @personality(...)
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 101, ptr @start, ptr null }]
!3 = !{i32 1, !"Debug Info Version", i32 3}
!llvm.module.flags = !{!3}
!llvm.dbg.cu = !{!6}
!4 = distinct !DISubprogram(scope: !7, name: "f", file: !7, line: 3, type: !8, scopeLine: 3, spFlags: 8, unit: !6)
!5 = !DILexicalBlockFile(scope: !4, file: !9, discriminator: 0)
!6 = distinct !DICompileUnit(language: DW_LANG_C99, file: !7, emissionKind: 1)
!7 = !DIFile(filename: "main.src", directory: "")
!8 = !DISubroutineType(types: !10)
!9 = !DIFile(filename: "included.src", directory: "")
!10 = !{}
