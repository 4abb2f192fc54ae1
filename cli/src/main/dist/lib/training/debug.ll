; A function with debug info.
@count = global i32 1, !dbg !20

define i64 @f(i32 %n, ptr %p) !dbg !5 {
  %cell = alloca i32, !DIAssignID !30
    #dbg_assign(i1 poison, !9, !DIExpression(), !30, ptr %cell, !DIExpression(), !12)
    #dbg_value(!DIArgList(i32 %n, i64 %later), !8, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !12)
  %later = zext i32 %n to i64, !dbg !DILocation(line: 4, column: 7, scope: !5)
    #dbg_value(!{}, !8, !DIExpression(), !12)
    #dbg_label(!10, !12)
  ret i64 %later, !dbg !12
}


!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug, enums: !{!15}, globals: !{!20}, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "unit.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!5 = distinct !DISubprogram(name: "f", file: !1, line: 3, type: !DISubroutineType(types: !{null, !7}), flags: DIFlagPrototyped | DIFlagNoReturn, spFlags: DISPFlagDefinition, unit: !0)
!7 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!8 = !DILocalVariable(name: "n", arg: 1, scope: !5, type: !7)
!9 = !DILocalVariable(name: "cell", scope: !5, type: !7)
!10 = !DILabel(scope: !5, name: "out", file: !1, line: 9, column: 1)
!12 = !DILocation(line: 5, scope: !5)
!15 = !DICompositeType(tag: DW_TAG_enumeration_type, baseType: !7, elements: !{!16, !17})
!16 = !DIEnumerator(name: "LOW", value: -2)
!17 = !DIEnumerator(name: "HUGE", value: 170141183460469231731687303715884105728, isUnsigned: true)
!20 = !DIGlobalVariableExpression(var: !21, expr: !DIExpression())
!21 = distinct !DIGlobalVariable(name: "count", scope: !0, type: !7, isLocal: false, isDefinition: true)
!30 = distinct !DIAssignID()
