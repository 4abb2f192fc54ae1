; Dense cases share a jump table, and a far one is compared.
; f(0, 9) = 10
; f(3, 9) = 13
; f(5, 9) = 9
; f(1000, 9) = 11
; f(-1, 9) = 9
define i64 @f(i64 %x, i64 %otherwise) {
entry:
  switch i64 %x, label %end [ i64 0, label %a i64 1, label %b i64 2, label %c i64 3, label %d i64 4, label %a
                              i64 1000, label %b ]
a:
  br label %end
b:
  br label %end
c:
  br label %end
d:
  br label %end
end:
  %r = phi i64 [ %otherwise, %entry ], [ 10, %a ], [ 11, %b ], [ 12, %c ], [ 13, %d ]
  ret i64 %r
}
