; One multiplication gives both halves of a product.
define i64 @f(i64 %a, i64 %b) {
  %wideA = zext i64 %a to i128
  %wideB = zext i64 %b to i128
  %product = mul i128 %wideA, %wideB
  %upper = lshr i128 %product, 64
  %high = trunc i128 %upper to i64
  %low = trunc i128 %product to i64
  %sum = sub i64 %high, %low
  ret i64 %sum
}

define i32 @main() {
  %sum = call i64 @f(i64 -1, i64 3)
  %wrong = icmp ne i64 %sum, 5
  %status = zext i1 %wrong to i32
  ret i32 %status
}
