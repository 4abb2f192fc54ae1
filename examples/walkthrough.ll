declare i64 @step()

define { i128, i128 } @advance(i128 %x, i1 %stay) {
entry:
  br i1 %stay, label %done, label %move
move:
  %n = call i64 @step()
  %bytes = mul i64 %n, 8
  %wide = zext i64 %bytes to i128
  %sum = add i128 %x, %wide
  br label %done
done:
  %first = phi i128 [ %x, %entry ], [ %sum, %move ]
  %pair = insertvalue { i128, i128 } poison, i128 %first, 0
  %both = insertvalue { i128, i128 } %pair, i128 %x, 1
  ret { i128, i128 } %both
}
