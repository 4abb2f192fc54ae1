source_filename = "t.ll"
@count = global i32 1, !dbg !4

define i64 @f(i32 %v0, ptr %v1) !dbg !5 {
0:
  %v2 = alloca i32, !DIAssignID !6
    #dbg_assign(i1 poison, !7, !DIExpression(), !6, ptr %v2, !DIExpression(), !DILocation(line: 5, scope: !5))
    #dbg_value(!DIArgList(i32 %v0, i64 %v3), !8, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !DILocation(line: 5, scope: !5))
  %v3 = zext i32 %v0 to i64, !dbg !DILocation(line: 4, column: 7, scope: !5)
    #dbg_declare(ptr %v1, !7, !DIExpression(DW_OP_deref), !DILocation(line: 5, scope: !5))
    #dbg_value(!{}, !8, !DIExpression(), !DILocation(line: 5, scope: !5))
    #dbg_label(!9, !DILocation(line: 5, scope: !5))
  ret i64 %v3, !dbg !DILocation(line: 5, scope: !5)
}
!3 = !{i32 1, !"Debug Info Version", i32 3}
!llvm.module.flags = !{!3}
!llvm.dbg.cu = !{!10}
!4 = !DIGlobalVariableExpression(var: !11, expr: !DIExpression())
!5 = distinct !DISubprogram(scope: null, name: "f", file: !12, line: 3, type: !13, spFlags: 8, flags: 1048832, unit: !10)
!6 = distinct !DIAssignID()
!7 = !DILocalVariable(scope: !5, name: "cell", line: 0, type: !14)
!8 = !DILocalVariable(scope: !5, name: "n", line: 0, type: !14, arg: 1)
!9 = !DILabel(scope: !5, name: "out", file: !12, line: 9)
!10 = distinct !DICompileUnit(language: DW_LANG_C11, file: !12, emissionKind: 1, enums: !15, globals: !16, nameTableKind: 2)
!11 = distinct !DIGlobalVariable(scope: !10, name: "count", line: 0, type: !14, isDefinition: true)
!12 = !DIFile(filename: "gr\C3\BC\C3\9Fe \22.c", directory: "")
!13 = !DISubroutineType(types: !17)
!14 = !DIBasicType(tag: DW_TAG_base_type, name: "int", size: 32, encoding: DW_ATE_signed)
!15 = !{!18}
!16 = !{!4}
!17 = !{null, !14}
!18 = !DICompositeType(tag: DW_TAG_enumeration_type, line: 0, scope: null, baseType: !14, elements: !19)
!19 = !{!20, !21}
!20 = !DIEnumerator(name: "LOW", value: -2)
!21 = !DIEnumerator(isUnsigned: true, name: "HUGE", value: 170141183460469231731687303715884105728)
