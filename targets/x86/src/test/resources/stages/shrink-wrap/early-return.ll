; The early way out gets a return of its own, and only the copy of %n has to survive the call.
define i32 @f(i32 %n) {
entry:
  %small = icmp slt i32 %n, 2
  br i1 %small, label %out, label %more
more:
  %less = add i32 %n, -1
  %rest = call i32 @f(i32 %less)
  %product = mul i32 %rest, %n
  br label %out
out:
  %result = phi i32 [ 1, %entry ], [ %product, %more ]
  ret i32 %result
}

define i32 @main() {
  %factorial = call i32 @f(i32 5)
  %status = sub i32 %factorial, 120
  ret i32 %status
}
