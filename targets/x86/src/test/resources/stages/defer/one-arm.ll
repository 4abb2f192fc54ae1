; The product is computed only in the arm that uses it.
define i32 @f(i32 %x, i32 %y) {
entry:
  %product = mul i32 %x, 1000
  %none = icmp eq i32 %y, 0
  br i1 %none, label %early, label %late
early:
  ret i32 %x
late:
  %sum = add i32 %product, %y
  ret i32 %sum
}

define i32 @main() {
  %early = call i32 @f(i32 2, i32 0)
  %late = call i32 @f(i32 %early, i32 1)
  %status = sub i32 %late, 2001
  ret i32 %status
}
