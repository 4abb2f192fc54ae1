; The source of the MIR beside it. The program prints "stored" if its results are right.

@text = private constant [7 x i8] c"stored\00"
@seed = global i32 3

declare i32 @puts(ptr)

define internal {i64, i64, i64, i64} @"choose one"(i32 %n) {
entry:
  switch i32 %n, label %done [i32 0, label %a  i32 1, label %b  i32 2, label %a  i32 3, label %c  i32 4, label %b]
a:
  br label %done
b:
  br label %done
c:
  %real = sitofp i32 %n to float
  %product = fmul float %real, 2.5
  %whole = fptosi float %product to i8
  br label %done
done:
  %value = phi i8 [0, %entry], [1, %a], [2, %b], [%whole, %c]
  %wide = zext i8 %value to i64
  %result = insertvalue {i64, i64, i64, i64} poison, i64 %wide, 3
  ret {i64, i64, i64, i64} %result
}

define i32 @main() {
  %n = load volatile i32, ptr @seed
  %result = call {i64, i64, i64, i64} @"choose one"(i32 %n)
  %last = extractvalue {i64, i64, i64, i64} %result, 3
  %low = trunc i64 %last to i8
  %right = icmp eq i8 %low, 7
  br i1 %right, label %print, label %wrong
print:
  %printed = call i32 @puts(ptr @text)
  ret i32 0
wrong:
  ret i32 1
}
