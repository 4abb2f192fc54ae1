; byval arguments are private copies on the stack, rounded up to 8 bytes and placed at their stated alignment
; (19 bytes at 8, then 32 bytes at 32). Both call directions.

%odd = type { [19 x i8] }
%wide = type { [4 x i64] }

declare i64 @c_take(ptr byval(%odd) align 8, ptr byval(%wide) align 32, i64, ptr byval(%odd) align 8)

define i64 @ir_take(ptr byval(%odd) align 8 %a, ptr byval(%wide) align 32 %w, i64 %k, ptr byval(%odd) align 8 %b) {
  %pa = getelementptr i8, ptr %a, i64 18
  %pb = getelementptr i8, ptr %b, i64 17
  %pw = getelementptr i64, ptr %w, i64 3
  %va = load i8, ptr %pa
  store volatile i8 0, ptr %pa
  %vb = load i8, ptr %pb
  %vw = load i64, ptr %pw
  %za = zext i8 %va to i64
  %zb = zext i8 %vb to i64
  %s = add i64 %za, %zb
  %t = add i64 %s, %vw
  %u = add i64 %t, %k
  ret i64 %u
}

define i64 @ir_send(ptr %a, ptr %w) {
  %r = call i64 @c_take(ptr byval(%odd) align 8 %a, ptr byval(%wide) align 32 %w, i64 77, ptr byval(%odd) align 8 %a)
  ret i64 %r
}
