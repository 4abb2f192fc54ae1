$shared = comdat any
$shared_data = comdat any

@weak_data = global i32 20
@common = common global i64 0, align 8
@shared_data = linkonce_odr global i32 0, comdat
@hidden = internal global i32 99
@also_in_section = global i32 22, section "marked"

define i32 @weak_function() {
  ret i32 300
}

define linkonce_odr i32 @shared() comdat {
  %old = load i32, ptr @shared_data
  %new = add i32 %old, 1
  store i32 %new, ptr @shared_data
  ret i32 %new
}

define i32 @other() {
  store i64 9, ptr @common
  %count = call i32 @shared()
  ret i32 %count
}
